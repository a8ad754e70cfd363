"""Results, commands, run folders and reports carry a program's readable form."""

import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import sympy
from typer.testing import CliRunner

import cgp
import push
import pushgp
from push.cli import app
from push.errors import PushError
from push.repl.commands import respond
from push.repl.session import Console, Session
from pushgp.studies.report import report

from ..processes import ROOT, command, python
from .common import computed, function_in

LAWNS = ROOT / "examples" / "lawns.csv"
CUBES = [([x], x**3 + x) for x in range(-4, 8)]
SMALL = {"population": 300, "atoms": "in1 integer.+ integer.*", "workers": 1}


@pytest.fixture(scope="module", params=["pushgp", "cgp"])
def lawns(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lawns") / "run"
    done = command(request.param, "evolve", LAWNS, "--seed", 1, "--out", folder)
    assert done.returncode == 0, done.stderr
    return request.param, folder, done.stdout


def exported(lawns, *flags):
    done = command(lawns[0], "export", lawns[1], *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_evolve_shows_the_formula_and_the_folder_keeps_it(lawns):
    system, folder, printed = lawns
    formula = "12.5*length*width + 80*trees + 150"
    assert (folder / "best.formula.txt").read_text() == f"{formula}\n"
    assert system == "cgp" or f"As a formula: {formula}\n" in printed
    assert function_in((folder / "best.py").read_text())(length=10, width=5, trees=1) == 855
    assert pushgp.load(folder).to_sympy().free_symbols == {*sympy.symbols("length width trees")}
    assert system == "cgp" or formula in report(folder).read_text()


def test_export_writes_every_format(lawns):
    assert exported(lawns) == (lawns[1] / "best.py").read_text()
    assert exported(lawns, "--to", "spreadsheet") == "=12.5*A2*B2+80*C2+150\n"
    assert ElementTree.fromstring(exported(lawns, "--to", "svg")).tag.endswith("svg")
    assert exported(lawns, "--to", "html").startswith("<!doctype html>")


def test_export_refuses_what_it_cannot_do(tmp_path):
    assert "did you mean 'latex'" in command("cgp", "export", tmp_path, "--to", "latx").stderr
    assert "is not a run folder" in command("pushgp", "export", tmp_path).stderr


def test_a_result_exports_and_shows_itself():
    result = pushgp.evolve(CUBES, seed=1, **SMALL)
    assert result.solved
    assert result.to_formula() == "in1**3 + in1"
    assert function_in(result.to_python())(100) == 1_000_100
    shown = result._repr_html_()
    assert all(part in shown for part in ("Solved", str(result.program), "in1**3 + in1"))
    assert shown.count("<svg") == 3


def test_a_result_without_cases_says_what_it_lacks_and_still_shows_itself():
    result = pushgp.evolve(error=lambda program: program.size, population=10, generations=1)
    with pytest.raises(PushError, match="has no cases"):
        result.to_python()
    assert "<svg" in result._repr_html_()


def test_json_and_studies_load_no_exporter():
    code = """
import sys, pushgp
from pushgp.cli.app import app
app("evolve sextic --generations 1 --population 20 --json".split(), standalone_mode=False)
pushgp.Study(["sextic"], runs=3, settings={'generations': 1, 'population': 20}).run()
print([name for name in ("sympy", "push.export.exporting") if name in sys.modules])
"""
    done = python(code)
    assert done.stdout.endswith("[]\n"), done.stderr


def test_a_folder_keeps_edits_and_never_an_earlier_programs_export(tmp_path):
    first = pushgp.evolve(
        CUBES, **SMALL | {"population": 4}, seed=1, generations=0, out=tmp_path / "a"
    )
    assert (tmp_path / "a/best.py").read_text() == first.to_python()
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    (tmp_path / "b/best.py").write_text("# mine\n")
    later = pushgp.resume(tmp_path / "a", generations=200)
    pushgp.resume(tmp_path / "b", generations=200)
    assert later.to_python() != first.to_python()
    assert (tmp_path / "a/best.py").read_text() == later.to_python()
    assert (tmp_path / "a/best.formula.txt").read_text() == f"{later.to_formula()}\n"
    assert (tmp_path / "b/best.py").read_text() == "# mine\n"
    assert (tmp_path / "b/best.new.py").read_text() == later.to_python()


def test_a_studys_report_has_each_rows_form(tmp_path):
    study = pushgp.Study(
        [pushgp.Problem.from_cases(CUBES)],
        runs=2,
        vary={"max_size": [20, 30]},
        seed=1,
        settings=SMALL,
    )
    study.run(out=tmp_path)
    assert report(tmp_path).read_text().count("in1**3 + in1") == 2


def test_a_boolean_result_is_simplified(tmp_path):
    result = cgp.evolve("3-multiplexer", seed=1, population=200, out=tmp_path)
    assert result.solved
    assert result.to_formula() == "d1 if a0 else d0"
    assert (tmp_path / "best.formula.txt").read_text() == "d1 if a0 else d0\n"


@pytest.mark.parametrize("kind", [pushgp.PushRegressor, cgp.CGPRegressor])
@pytest.mark.parametrize("names", [None, ["mass (kg)", "lambda"]])
def test_an_estimators_formula_predicts_as_it_does(kind, names):
    rows = np.random.default_rng(0).uniform(1, 3, (60, 2))
    table = rows if names is None else pd.DataFrame(rows, columns=names)
    estimator = kind(population=100, generations=3, random_state=0)
    estimator.fit(table, np.exp(rows[:, 0]) / rows[:, 1])
    symbols = [*map(sympy.Symbol, names or ["x0", "x1"])]
    function = sympy.lambdify(symbols, estimator.to_sympy(), "math", dummify=True)
    assert [function(*row) for row in rows] == pytest.approx(estimator.predict(table))
    if names is None:
        found = [computed(estimator.to_formula(), x0=a, x1=b) for a, b in rows.tolist()]
        assert found == pytest.approx(estimator.predict(table))


def push_export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("form", "flag", "wanted"),
    [
        ("formula", "x=integer", "x**2 + 1\n"),
        ("latex", "x=integer", "x^{2} + 1\n"),
        ("spreadsheet", "integer", "=A2^2+1\n"),
        ("svg", "integer", ">dup</text>"),
        ("html", "7", '"50"'),
    ],
)
def test_push_export_writes_every_format(form, flag, wanted):
    assert wanted in push_export("-e", "(dup * 1 +)", "--input", flag, "--to", form)


def test_push_export_honours_a_saved_models_categories(tmp_path):
    header = {
        "inputs": {"day": "string"},
        "outputs": ["boolean"],
        "labels": {"day": ["Sun", "Mon"]},
    }
    push.save(tmp_path / "best.push", '(in1 "Sun" string_eq)', {}, header)
    program = function_in(push_export(tmp_path / "best.push"))
    assert [*map(program, (" SUN", "mon", "Tue"))] == [True, False, None]


def test_the_repl_writes_python_and_leaves_its_stacks_alone(capsys):
    session = Session.empty()
    for line in (":inputs 3", "in1 in1 integer_mult", ":python", ":python in1 integer_inc true"):
        session = respond(session, line, Console())
    printed = capsys.readouterr().out
    assert "def program(in1):\n    return in1 ** 2\n" in printed
    assert "return in1 + 1, True\nnote: the function returns integer, boolean\n" in printed
    assert session.state.stacks["integer"] == [9]
    with pytest.raises(PushError, match="leaves no value"):
        respond(session, ":python integer_add", Console())
