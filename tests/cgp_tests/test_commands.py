import dataclasses
import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from cgp.cli.app import app
from cgp.settings import Settings
from cgp.studies import STUDIES
from push import PushError

SMALL = "--population 40 --generations 3 --seed 1"


def cgp(line):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def lines(line):
    return [json.loads(text) for text in cgp(f"{line} --json").splitlines()]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_resumed_run_needs_no_constraints_file(tmp_path):
    file = tmp_path / "if.cgp"
    file.write_text("FTSPEC\nT_ROOT = if\nT_(if)[*] = *\nENDSECTION\nENDFILE\n")
    command = f"evolve 11-multiplexer --constraints if.cgp --adapt ams {SMALL}"
    [whole] = lines(f"{command} --generations 6")
    cgp(f"{command} --out run")
    file.unlink()
    [resumed] = lines("resume run --generations 6")
    assert resumed | {"seconds": 0} == whole | {"seconds": 0}
    assert (tmp_path / "run/best.txt").read_text().strip() == whole["program"]
    assert "and" not in whole["program"]


def test_ace_prints_iterations_and_saves_weights_that_check_reads():
    found = lines(f"ace 6-multiplexer --iterations 2 --runs 3 --out ace {SMALL}")
    assert [(line["iteration"], line["runs"]) for line in found] == [(1, 3), (2, 3)]
    [checked] = lines("check ace/constraints.cgp --problem 6-multiplexer")
    for slot, weights in found[-1]["weights"].items():
        assert sum(weights.values()) == pytest.approx(1)
        assert checked["sets"][slot] == pytest.approx(weights)


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_gives_rows(name):
    more = "--iterations 2" if name == "ace" else ""
    rows = lines(f"study {name} --problem 6-multiplexer --runs 2 {SMALL} {more}")
    assert len(rows) > 1
    for row in rows:
        assert row["runs"] == 2 and 32 <= row["best_hits"] <= 64
        assert {"successes", "effort"} <= row.keys()


@pytest.mark.parametrize(
    ("name", "figure"), [("ams", "Figure 2b"), ("ace --iterations 2", "Figure 4")]
)
def test_reports_have_the_papers_figures(name, figure, tmp_path):
    pytest.importorskip("matplotlib")
    cgp(f"study {name} --runs 1 --out study {SMALL}")
    cgp("report study")
    assert figure in (tmp_path / "study/report.html").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evolve 12-multiplexer", "3, 6, 11 or 20"),
        ("evolve sextic --adapt ace", "unknown adapt"),
        ("evolve sextic --initial-depth 6-2", "range of depths"),
        ("evolve sextic --constraints missing.cgp", "cannot read missing.cgp"),
        ("evolve sextic --mutation fair --max-size 9000", "at most 2,000"),
        ("ace sextic --keep 2", "keep must be"),
        ("study constraints --problem sextic", "a multiplexer"),
    ],
)
def test_bad_input_is_refused(line, message):
    with pytest.raises(PushError, match=message):
        cgp(line)


def test_help_does_not_load_numba():
    code = "import sys, cgp.cli.app; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_ace_learns_weights_for_a_table_that_evolve_then_takes(tmp_path):
    rows = [f"{a},{b},{a * 7 % 5},{3 * a * b + 1}" for a in range(1, 9) for b in range(1, 9)]
    (tmp_path / "t.csv").write_text("\n".join(["a,min,noise,y", *rows]))
    table = "t.csv --functions +,* --seed 1 --population 100"
    found = lines(f"ace {table} --iterations 2 --runs 3 --objective mix --out ace")
    assert found[-1]["successes"] == 3
    assert {"a", "min_", "noise"} <= found[-1]["weights"]["mul[0]"].keys()
    assert lines("resume ace")[0]["solved"]
    [run] = lines(f"evolve {table} --constraints ace/constraints.cgp")
    assert run["solved"] and "noise" not in run["program"]


def test_help_names_every_operator():
    helps = {field.name: field.metadata["help"] for field in dataclasses.fields(Settings)}
    for kind in "crossover", "mutation":
        assert re.split(", | or ", helps[kind].partition(": ")[2].rstrip(".")) == [
            *Settings.operator_table().styles(kind)
        ]
