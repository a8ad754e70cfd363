import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgp
from cgp.problems import problem_named
from cgp.trees.functions import Function
from push import PushError
from tests.cgp_tests import oracle

BOOLEAN = "and or not if nand nor xor"
NUMERIC = " ".join(name for name in oracle.MEANINGS if name not in BOOLEAN.split())
SEEDS = st.integers(0, 2**32)


def scored_trees(problem, seed):
    """Trees of generation 1, with their errors and the oracle's answers."""
    run = cgp.Run(problem, population=6, generations=1, seed=seed, initial_depth=(0, 3))
    list(run)
    rows = [dict(zip(problem.names, row, strict=True)) for row in problem.inputs.tolist()]
    for program, error in zip(run.programs(), run.population.total_errors, strict=True):
        tree = oracle.nested(program.prefix)
        yield program, error, np.array([oracle.value(tree, row) for row in rows])


@settings(max_examples=25)
@given(SEEDS, st.sampled_from([1, 63, 64, 65, 300, 2048, 2049]))
def test_boolean_evaluation_matches_the_oracle(seed, cases):
    table = np.random.default_rng(seed).random((cases, 5)) < 0.5
    problem = cgp.Problem(table[:, 1:], table[:, 0], functions=BOOLEAN)
    for program, error, answers in scored_trees(problem, seed):
        assert program.predict(problem.inputs).tolist() == answers.tolist()
        assert error == (answers != problem.outputs).sum()


def test_boolean_evaluation_spans_blocks():
    table = np.random.default_rng(0).random((40_001, 3)) < 0.5
    for program, error, answers in scored_trees(cgp.Problem(table[:, 1:], table[:, 0]), 1):
        assert (program.predict(table[:, 1:]) == answers).all()
        assert error == (answers != table[:, 0]).sum()


@settings(max_examples=80)
@given(SEEDS, st.sampled_from([1, 31, 33, 256, 600]), st.sampled_from(["absolute", "squared"]))
def test_numeric_evaluation_matches_the_oracle(seed, cases, metric):
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(cases, 3)) * rng.choice([0, 1e-10, 1, 1, 1, 1e3, 1e200], (cases, 3))
    problem = cgp.Problem(inputs, rng.normal(size=cases), functions=NUMERIC, error=metric)
    for program, error, answers in scored_trees(problem, seed):
        np.testing.assert_allclose(program.predict(inputs), answers, rtol=1e-12)
        with np.errstate(all="ignore"):
            distances = abs(answers - problem.outputs)
            wanted = distances.sum() if metric == "absolute" else (distances**2).mean()
        assert error == (pytest.approx(wanted) if np.isfinite(wanted) else math.inf)
        assert cgp.parse(str(program), problem.names) == program


@settings(max_examples=20)
@given(SEEDS)
def test_the_scaled_error_is_that_of_the_best_line(seed):
    rng = np.random.default_rng(seed)
    problem = cgp.Problem(rng.normal(size=(300, 2)), 1e4 + rng.normal(size=300), error="scaled")
    for program, error, answers in scored_trees(problem, seed):
        if np.isnan(answers).any():
            assert error == math.inf
            continue
        line = problem.outputs.mean()
        if answers.std() > 1e-8:
            line = np.polynomial.Polynomial.fit(answers, problem.outputs, 1)(answers)
        assert error == pytest.approx(np.mean((line - problem.outputs) ** 2))
        assert problem.fitted(program).predict(problem.inputs) == pytest.approx(line)


def test_odd_names_print_and_read_back():
    names = ["price ($)", 'say "x"', "größe", "1", "\x1b[31m"]
    problem = cgp.Problem(np.eye(5), np.arange(5), names)
    result = cgp.evolve(problem, seed=0, population=50, generations=2)
    for tree in cgp.Tree.of(["add"] * 4 + names, problem.language), result.program:
        assert cgp.parse(str(tree), names) == tree
        assert str(tree).isprintable()
    cgp.Run(problem, constraints=result.constraints)


def test_a_very_deep_formula_reads_and_runs():
    tree = cgp.parse("neg(" * 5000 + "x" + " + 1)" * 5000, ["x"])
    assert tree.predict([2.0]).tolist() == [2.0]


@pytest.mark.parametrize(
    ("text", "message"),
    [("x + w", "column 5: unknown input 'w'"), ("sin(x, x)", "takes 1"), ("(x", "never closed")],
)
def test_bad_formulas_are_refused(text, message):
    with pytest.raises(PushError, match=message):
        cgp.parse(text, ["x"])


def test_the_known_solutions_solve_the_built_in_problems():
    solutions = {
        "6-multiplexer": "if(a1, if(a0, d3, d2), if(a0, d1, d0))",
        "even-2-parity": "or(and(d0, d1), nor(d0, d1))",
        "sextic": "x*x*(x*x - 1)*(x*x - 1)",
        "kinematics": "s + v*t + a*t*t/2",
    }
    for name, text in solutions.items():
        problem = problem_named(name)
        assert problem.hits(cgp.parse(text, problem.names)) == problem.cases
    problem = problem_named("11-multiplexer")
    assert problem.hits(cgp.parse("d5", problem.names, boolean=True)) == 1152


def majority(a, b, c):
    return a + b + c >= 2


def hypot(a, b):
    return math.hypot(a, b)


def exact_half(a):
    return float(Fraction(a) / 2)


def inverse(a):
    return 1 / a


def test_users_functions():
    rows = problem_named("even-3-parity").inputs
    tree = cgp.parse("majority(a, not(b), c)", "abc", [majority])
    assert tree.predict(rows).tolist() == [majority(a, not b, c) for a, b, c in rows.tolist()]
    with pytest.warns(UserWarning, match="plain Python"):
        found = cgp.parse("exact_half(hypot(a, 4))", "a", [hypot, exact_half]).predict([3])
    assert found.tolist() == [2.5]
    with pytest.raises(PushError, match=r"inverse\(0.0\) failed: ZeroDivisionError"):
        cgp.parse("inverse(a)", "a", [inverse]).predict([1, 0])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"outputs": [1]}, "an output for each row"),
        ({"inputs": [1, math.nan]}, "x0 is nan in row 2"),
        ({"inputs": ["a", "b"]}, "table of numbers"),
        ({"names": ["add"]}, "two labels are named 'add'"),
        ({"names": ["a", "b"]}, "2 name"),
        ({"functions": "sine"}, "did you mean 'sin'"),
        ({"functions": [lambda a: a]}, "with `def`"),
        ({"constants": (2, 1)}, "constants must be"),
        ({"constants": 3}, "constants must be"),
        ({"error": "cubed"}, "unknown error"),
    ],
)
def test_bad_problems_are_refused(given, message):
    with pytest.raises(PushError, match=message):
        cgp.Problem(**{"inputs": [1, 2], "outputs": [1, 2]} | given)


@pytest.mark.parametrize("value", [float("nan"), 2, 0.5])
def test_a_boolean_tree_refuses_other_values(value):
    with pytest.raises(PushError, match="b in row 1"):
        cgp.parse("and(a, b)", "ab").predict([[1, 0], [1, value]])


@pytest.mark.parametrize(
    ("arity", "tables"), [(1, range(4)), (2, range(16)), (3, [0xCA, 0x35, 0x3A, 0xAC, 0x96])]
)
def test_any_truth_table_is_computed_whether_or_not_one_gate_can(arity, tables):
    rows = np.random.default_rng(0).random((5000, arity)) < 0.5
    for table in tables:

        def body(*bits, table=table):
            return table >> sum(bit << place for place, bit in enumerate(bits[::-1])) & 1

        names = "abc"[:arity]
        tree = cgp.parse(f"f({','.join(names)})", names, [Function("f", arity, body)], True)
        assert tree.predict(rows).tolist() == [bool(body(*row)) for row in rows.tolist()]
