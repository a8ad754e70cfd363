"""A printed formula, read as ordinary mathematics, is what runs."""

import ast
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgp
import pushgp
from cgp.learn.model import loads
from cgp.learn.searches import TreeTableRun
from push import PushError
from pushgp.learn.examples import Examples, Rows
from pushgp.tables import Column
from tests.cgp_tests import oracle
from tests.cgp_tests.test_evaluation import NUMERIC, SEEDS
from tests.your_data.conftest import call, evolved, predicted, written

MATHEMATICS = vars(math) | {
    "neg": lambda a: -a,
    "less": lambda a, b: float(a < b),
    "where": lambda c, a, b: a if c > 0 else b,
}
FORMAT_1 = oracle.MEANINGS | {
    "div": lambda a, b: 1.0 if abs(b) <= 1e-9 else a / b,
    "log": lambda a: 0.0 if abs(a) <= 1e-9 else math.log(abs(a)),
    "exp": lambda a: math.exp(min(a, 100)),
}
ROWS = [(2.0, 1e-10), (-3.5, 0.0), (0.0, 0.0), (0.25, -7.0), (150.0, 3.0), (1e-9, 1.1e-9)]
PROBLEM = cgp.Problem(ROWS, range(len(ROWS)), "x y", NUMERIC)
QUICK = "--population", 200, "--generations", 20


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def in_python(formula, **row):
    """What Python makes of the text, or NaN where it is undefined."""
    try:
        return eval(str(formula), MATHEMATICS | row)
    except (ArithmeticError, ValueError):
        return math.nan


def random_tree(seed):
    return cgp.Operators(PROBLEM, initial_depth=(1, 3)).random_tree(np.random.default_rng(seed))


@given(SEEDS)
def test_formulas_mean_what_python_means_by_them(seed):
    grown = random_tree(seed)
    for tree in grown, PROBLEM.fitted(grown):
        wanted = [in_python(tree, x=x, y=y) for x, y in ROWS]
        np.testing.assert_allclose(tree.predict(ROWS), wanted, rtol=1e-12)
        assert cgp.parse(str(tree), "xy") == tree
    assert cgp.parse(str(grown), "xy").in_language(PROBLEM.language).prefix == grown.prefix
    defined = np.isfinite(before := grown.predict(ROWS))
    if "exp" not in grown.prefix:
        assert (PROBLEM.fitted(grown).predict(ROWS) == before)[defined].all()


@pytest.mark.parametrize(
    "text",
    ["min(1/x, 5)", "max(5, log(x))", "where(1, 2, sqrt(x - 1))", "less(x/x, 1)", "1/exp(1e3 + x)"],
)
def test_nothing_hides_an_undefined_value_or_an_overflow(text):
    assert np.isnan(cgp.parse(text, "x").predict([0.0])).all()


@pytest.mark.parametrize(
    ("inputs", "reported"),
    [
        ([1, 4], "sqrt(x) + log(x)/x"),
        ([-1, 4], "sqrt(abs(x)) + log(abs(x))/x"),
        ([0, 4], "sqrt(x) + where(abs(x), log(where(abs(x), abs(x), 1)), 1)/where(abs(x), x, 1)"),
    ],
)
def test_a_result_has_only_the_protection_that_its_cases_need(inputs, reported):
    problem = cgp.Problem(inputs, [1, 2], "x", "+ / sqrt log")
    tree = cgp.parse("sqrt(x) + log(x)/x", "x").in_language(problem.language)
    assert str(tree) == "sqrt(abs(x)) + log(abs(x))/x"
    assert str(problem.fitted(tree)) == reported


@given(SEEDS, st.sampled_from(["float", "integer", "boolean"]))
def test_a_format_1_formula_keeps_its_meaning(seed, kind):
    def old_value(node, row):
        head, *children = node
        arguments = [old_value(child, row) for child in children]
        return FORMAT_1[head](*arguments) if children else row.get(head, head)

    def old_text(node):
        head, *children = node
        return f"{head}({', '.join(map(old_text, children))})" if children else str(head)

    tree = oracle.nested(random_tree(seed).prefix)
    header = f'; inputs: {{"x": "float", "y": "float"}}\n; targets: {{"z": "{kind}"}}\n'
    model = loads(f"; cgp formula 1\n{header}{old_text(tree)}\n")
    (saved,) = model.files().values()
    assert saved.startswith("; cgp formula 2\n")
    assert loads(saved).program == model.program
    for x, y in ROWS:
        wanted = old_value(tree, {"x": x, "y": y})
        if kind == "float":
            assert model(x, y) == pytest.approx(wanted, rel=1e-12, abs=0)
        elif kind == "boolean":
            assert model(x, y) == (wanted > 0.5)
        else:
            assert model(x, y) == (math.floor(wanted + 0.5) if abs(wanted) < 2**63 else None)


def test_a_root_of_negative_inputs_prints_its_abs():
    table = written("t.csv", "x y", [(x / 3, math.sqrt(abs(x / 3))) for x in range(-12, 12)])
    assert evolved("cgp", table, *QUICK)["program"] == "sqrt(abs(x))"
    table = written("t.csv", "x y", [(x / 3, math.sqrt(x / 3)) for x in range(24)])
    assert evolved("cgp", table, *QUICK, "--out", "run")["program"] == "sqrt(x)"
    assert pushgp.load("run")(-4.0) is None


@pytest.mark.parametrize("kind", [round, lambda y: y > 9])
def test_rounding_and_thresholds_are_printed(kind):
    table = written("t.csv", "x y", [(x / 2, kind(x * 0.77 + math.sin(x))) for x in range(25)])
    program = evolved("cgp", table, *QUICK, "--out", "run")["program"]
    for x in 0.3, 4.1, 9.9:
        assert pushgp.load("run")(x) == in_python(program, x=x)


@pytest.mark.parametrize("command", ["cgp", "pushgp"])
def test_an_exact_fit_that_needed_no_rounding_gets_none(command):
    table = written("t.csv", "c f", [(c, c * 9 // 5 + 32) for c in (0, 5, 10, 20, 25, 30, 40, 100)])
    assert evolved(command, table, *QUICK, "--out", "run")["solved"]
    assert pushgp.load("run")(37) == pytest.approx(98.6)


@pytest.mark.parametrize("command", ["cgp", "pushgp"])
def test_large_offsets_and_outliers_hide_no_error(command):
    rng = np.random.default_rng(0)
    stamps = zip(
        1.7e9 + rng.uniform(0, 1e6, 12).round(3), rng.uniform(0, 2, 12).round(3), strict=True
    )
    table = written("stamps.csv", "start lag end", [(a, b, f"{a + b:.3f}") for a, b in stamps])
    assert evolved(command, table, *QUICK, "--out", "stamps")["solved"]
    assert pushgp.load("stamps")(1.8e9, 50.0) == 1.8e9 + 50
    table = written("offset.csv", "n end", [(n, 1.7e12 + 25.5 * n) for n in range(20)])
    assert evolved(command, table, *QUICK, "--out", "offset")["solved"]
    assert pushgp.load("offset")(1000) == 1.7e12 + 25_500
    rows = [*enumerate(rng.uniform(0, 8, 24).round(2)), (10**6, 1e10)]
    assert not evolved(command, written("outlier.csv", "x y", rows), *QUICK)["solved"]


def test_a_tolerance_that_rows_needed_is_shown():
    table = written("t.csv", "r y", [(r, round(math.pi * r, 2)) for r in range(1, 29)])
    shown = call("cgp", "evolve", table, "--seed", 1, *QUICK).output
    assert "28 of 28 rows right, to within 0.01" in shown


def test_a_tiny_divisor_is_not_zero():
    inputs = np.random.default_rng(0).uniform(1, 5, (50, 2))
    fitted = cgp.CGPRegressor(random_state=1).fit(inputs, inputs[:, 0] / inputs[:, 1])
    assert fitted.predict([[2, 1e-10]]) == pytest.approx(2e10)


def test_columns_named_as_functions_match_by_name():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["max", "min"])
    wanted = (frame["max"] - frame["min"]).to_numpy()
    tree = cgp.CGPRegressor(population=50, random_state=1).fit(frame, wanted).program_
    swapped = frame[["min", "max"]]
    for other in swapped, swapped.rename(columns=str.upper), swapped.add_suffix("_"):
        assert tree.predict(other) == pytest.approx(wanted)
    assert cgp.parse(str(tree), frame.columns) == tree


def test_a_column_may_be_called_floor():
    table = written("t.csv", "floor y", [(n, round(n * 2.37)) for n in range(25)])
    program = evolved("cgp", table, *QUICK, "--out", "run")["program"]
    assert ast.parse(program).body[0].value.func.id == "floor"
    assert pushgp.load("run")(10) == 24


def test_categories_are_inputs_that_print_and_read_back():
    fees = {"a b": 5, 'say "=x"\\': 11, "é": 2}
    rows = [(name, x / 4, fee + x / 2) for name, fee in fees.items() for x in range(15)]
    result = cgp.evolve(written("t.csv", "kind x y", rows), population=50, seed=1, out="run")
    assert result.solved
    assert cgp.parse(str(result.program), ["kind", "x"]) == result.program
    assert [in_python(result.program, kind=name, x=10) for name in fees] == [25, 31, 22]
    new = written("new.csv", "x kind", [(10, "é"), (10, " A B"), (10, "other")])
    assert predicted("run", new)[1:] == ["22.0", "25.0", ""]
    again = cgp.evolve("t.csv", constraints=Path("run/constraints.cgp"), generations=0, seed=1)
    assert 'kind == "é"' in again.weights["root"]


@settings(max_examples=25)
@given(st.integers(-20, 20), st.sampled_from(["rescale", "shift the input", "shift the target"]))
def test_at_any_scale_or_offset_a_prediction_is_right_or_absent(power, change):
    size = 10.0**power

    def table(seed, high):
        a, b = np.random.default_rng(seed).uniform(1, high, (2, 25))
        if change == "rescale":
            return a * size, b * size, a * size * (b * size)
        if change == "shift the input":
            return a + size, b, (a + size) - 2 * b
        return a, b, a * b + size

    *inputs, target = map(Column, "aby", ["float"] * 3, table(0, 5))
    examples = Examples("data", Rows(inputs, [target]), functions="+ - * /")
    learner = TreeTableRun(examples, population=300, generations=30, seed=1, workers=1)
    list(learner)
    assert learner.result().solved
    *inputs, wanted = table(1, 8)
    found = learner.result().predict(np.array(inputs).T)
    allowed = 1e-9 * np.ptp(wanted) + 1e-14 * abs(wanted)
    assert (abs(found - wanted) <= allowed).filled(True).all()


def test_subtrees_can_be_taken_and_replaced():
    tree = cgp.parse("sin(x + 2)*y", "xy")
    assert [str(tree.subtree(point)) for point in (1, 2, 5)] == ["sin(x + 2)", "x + 2", "y"]
    changed = tree.replace(2, cgp.parse("max(y, x)/4", "yx"))
    assert changed.predict([[1, 2]]).tolist() == [math.sin(0.5) * 2]
    with pytest.raises(PushError, match="no point 6"):
        tree.subtree(6)
    with pytest.raises(PushError, match="unknown input 'z'"):
        tree.replace(0, cgp.parse("z", "z"))


def test_typed_trees_keep_their_types_when_joined():
    operators, rng = cgp.Operators("kinematics", initial_depth=2), np.random.default_rng(0)
    tree, other = operators.random_tree(rng), operators.random_tree(rng)
    for point in range(tree.size):
        same = tree.replace(point, tree.subtree(point))
        assert (same, same.instances.tolist()) == (tree, tree.instances.tolist())
    assert operators.mutation(tree.replace(0, other), rng).instances is not None
