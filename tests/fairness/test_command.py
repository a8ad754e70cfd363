import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from push import PushError
from pushgp.cli.app import app
from pushgp.operators import OPERATORS

PLANTED = "tests.fairness.planted"


def fairness(*arguments):
    return CliRunner().invoke(app, ["fairness", *arguments], catch_exceptions=False).stdout


def test_json_has_a_line_for_each_built_in_operator():
    lines = [*map(json.loads, fairness("--json", "--max-calls", "2000").splitlines())]
    assert {line["operator"] for line in lines} == OPERATORS.keys() - {"reproduction"}
    naive = lines[0]
    assert (naive["fair"], naive["verdict"], naive["calls"]) == (False, "unfair", 2000)
    assert 1 < naive["interval"][0] < naive["mean_change"] < naive["interval"][1]


def test_an_operators_printing_stays_out_of_the_json():
    assert json.loads(fairness(f"{PLANTED}:chatty", "--json", "--max-calls=100"))["calls"] == 100


def test_a_users_operator_with_a_bound_and_a_plot(tmp_path):
    plot = tmp_path / "fairness.SVG"
    text = fairness(f"{PLANTED}:prune", "--max-calls=999", "--bound=0.5", f"--plot={plot}")
    assert f"{PLANTED}:prune: unfair" in text and "random push1 code of 1 to 50 points" in text
    assert "broken: (0 0) became 1" in text
    assert "subtree size" in plot.read_text() and "prune: unfair" in plot.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fair-mutaton"], "did you mean 'fair-mutation'"),
        ([f"{PLANTED}:missing"], "has no `missing`"),
        ([f"{PLANTED}:ONE"], "an operator is a function"),
        ([f"{PLANTED}:crash"], "crash raised ZeroDivisionError"),
        (["--parents", "sextik"], "did you mean 'sextic'"),
        (["--dialect", "push2"], "unknown dialect"),
        (["--max-size", "0"], "max_size must be"),
        (["--bound", "-1"], "bound must be"),
        (["--plot", "plot.txt"], "unknown plot format"),
        (["--plot", "missing/plot.png"], "there is no folder missing"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(PushError, match=message):
        fairness(*arguments)


@pytest.mark.parametrize(
    ("library", "option", "extra"),
    [("matplotlib", "--plot=plot.png", "plot"), ("hypothesis", "--bound=1", "testing")],
)
def test_a_missing_extra_is_named(library, option, extra):
    script = f"import sys; sys.modules[{library!r}] = None; from pushgp.cli.app import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "fairness", option], capture_output=True, text=True
    )
    assert done.returncode == 2 and f'pip install ".[{extra}]"' in done.stderr
    assert "Traceback" not in done.stderr
