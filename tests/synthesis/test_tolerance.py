"""What counts as a right answer, and the lines that are fitted to it, at any scale."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgp
import push
import pushgp
from cgp.trees.evaluation import answer_cases, score, score_cases
from push.dialects import CLOJUSH
from pushgp import Problem
from pushgp.evaluation.evaluator import Evaluator
from pushgp.learn.linear import Fitter
from pushgp.problems.tolerance import Precision
from pushgp.trees.forest import Forest
from tests.synthesis.test_errors import errors

POWERS = st.integers(-20, 20).map(lambda power: 10.0**power)
X = np.random.default_rng(0).uniform(1, 9, 40)


def tolerances(values):
    values = np.array(values, float)
    return Precision.of(values).tolerances(values)


def tree_error(text, problem):
    tree = cgp.parse(text, problem.names)
    labels = np.array([problem.language.labels.index(name) for name in tree.language.labels])
    total = np.empty(1)
    score(problem.evaluator(labels, 50), tree.nodes, np.zeros(1, int), total)
    return total[0]


@pytest.mark.parametrize("power", [-20, 0, 20])
def test_rounded_values_may_be_off_by_less_than_a_unit_of_their_last_digit(power):
    places = [float(f"{x:.4f}e{power}") for x in X]
    assert tolerances(places) / 10.0**power == pytest.approx(1e-4, rel=0.01)
    digits = np.array([float(f"{x**9 * 10.0**power:.7g}") for x in X])
    assert (tolerances(digits) / digits > 1e-7 * 0.99).all()
    assert (tolerances(digits) / digits)[digits > np.median(digits)].max() < 1e-6


@pytest.mark.parametrize("values", [X, np.arange(500) ** 2, np.arange(500) ** 2 / 4, X.round(1)])
def test_full_exact_or_coarse_values_allow_only_for_arithmetic(values):
    assert tolerances(values).max() < 1e-10 * values.max()


def test_an_outlier_or_an_offset_loosens_no_other_row():
    assert tolerances([*X.round(2), 1e10])[:-1].max() < 1e-9
    assert tolerances(1.7e12 + X).max() < 1e-3


@pytest.mark.parametrize("error", ["absolute", "squared"])
@pytest.mark.parametrize("factor", [6.67e-12, 1e-200])
def test_zero_does_not_solve_a_tiny_law(error, factor):
    wanted = factor * X**2
    assert all(errors("(in1 in1 float_sub)", Problem(X, wanted, error=error)))
    problem = cgp.Problem(X, wanted, error=error)
    assert tree_error("x0 - x0", problem) > 0
    assert problem.hits(cgp.parse("x0 - x0", ["x0"])) == 0
    assert problem.hits(cgp.parse(f"x0*{factor}*x0", ["x0"])) == len(X)


def test_each_item_of_a_vector_has_its_own_tolerance():
    wanted = [[1e-12 * x, 1e9 * x] for x in X]
    near = Problem([[[a * (1 + 1e-14), b * (1 + 1e-14)]] for a, b in wanted], wanted)
    assert not any(errors("in1", near))
    assert all(errors("in1", Problem([[[0.0, b]] for _, b in wanted], wanted)))


def test_a_declared_tolerance_replaces_that_of_the_digits():
    wanted = (1000 * X).round(2)
    assert not any(errors("in1", Problem(wanted + 0.004, wanted)))
    assert all(errors("in1", Problem(wanted + 0.004, wanted, tolerance=0.001)))


def test_test_cases_are_judged_as_the_training_cases_are():
    wanted, case = (1000 * X).round(2), [(2.504, 2.5)]
    assert errors("in1", Problem(wanted, wanted).with_test(case).test) == [0]
    assert tree_error("x0", cgp.Problem(wanted, wanted).with_test(case).test) == 0
    with pytest.raises(push.PushError, match="in the test cases"):
        cgp.Problem(X, X, test_inputs=[[1, 2]], test_outputs=[1])


@settings(max_examples=60)
@given(POWERS, POWERS, st.sampled_from([0, 1e3, 1e9]))
def test_an_exact_line_is_found_at_any_scale_and_offset(size, slope, offset):
    terms = np.array([X**2, X, np.sin(X)]) * size
    wanted = 2.5 * slope * terms[1] + offset * slope * size
    line = Fitter(wanted, tolerances(wanted)).fit(terms, [4, 4, 4])
    assert line.exact
    assert line.slopes == {1: pytest.approx(2.5 * slope, rel=1e-7, abs=0)}
    assert tree_error("x0", cgp.Problem(terms[1], wanted, error="scaled")) == 0
    assert tree_error("x0", cgp.Problem(terms[0], wanted, error="scaled")) > 0


def test_small_rows_count_beside_huge_ones():
    x = np.geomspace(1e-3, 1e9, 40)
    wanted = 0.7 * x + 0.003
    line = Fitter(wanted, tolerances(wanted)).fit(x[None], [4])
    assert (line.exact, line.slopes, line.intercept) == (True, {0: 0.7}, 0.003)
    assert tree_error("x0", cgp.Problem(x, wanted, error="scaled")) == 0
    wanted[5] *= 1.001
    assert not Fitter(wanted, tolerances(wanted)).fit(x[None], [4]).exact
    assert tree_error("x0", cgp.Problem(x, wanted, error="scaled")) > 0


@pytest.mark.parametrize("wanted", [np.sin(X), (X**3).astype(int)])
def test_the_scaled_errors_of_programs_are_those_of_numpys_line(wanted):
    evaluator = Evaluator(Problem(X, wanted), CLOJUSH, CLOJUSH.options(), scaled=True)
    whole = wanted.dtype == int
    programs = ["(in1 integer_fromfloat)" if whole else "(in1)", "(true)"]
    forest = Forest.of([push.parse(text, "clojush").nodes for text in programs])
    rows = np.arange(3, 30)
    scores = evaluator.score(forest, rows, 0, by_case=True)
    x = X[rows].astype(wanted.dtype)
    misses = np.polynomial.Polynomial.fit(x, wanted[rows], 1)(x) - wanted[rows]
    assert scores.by_case[0] == pytest.approx(misses**2)
    assert scores.by_case[1].min() >= 1e12
    assert scores.totals == pytest.approx(scores.by_case.sum(axis=1))


@pytest.mark.parametrize("metric", ["absolute", "squared", "scaled", "misses"])
@pytest.mark.parametrize("rows", [None, np.array([299, 3, 3, 70, 150])])
def test_the_errors_of_trees_by_case_add_up_to_their_totals(metric, rows):
    table = np.random.default_rng(0).normal(size=(300, 3))
    fields = {} if metric == "misses" else {"error": metric}
    table = table if fields else table > 0
    problem = cgp.Problem(table[:, 1:], table[:, 0], **fields)
    operators, rng = cgp.Operators(problem, initial_depth=(1, 3)), np.random.default_rng(0)
    trees = [operators.random_tree(rng) for _ in range(20)]
    nodes = np.concatenate([tree.nodes for tree in trees])
    roots = np.cumsum([0, *(tree.size for tree in trees[:-1])])
    evaluator = problem.evaluator(np.arange(len(problem.language.labels)), 100, rows)
    table = table if rows is None else table[rows]
    totals, (by_case, answers) = np.empty(20), np.empty((2, 20, len(table)))
    score(evaluator, nodes, roots, totals)
    score_cases(evaluator, nodes, roots, by_case, same_totals := np.empty(20))
    answer_cases(evaluator, nodes, roots, answers)
    assert same_totals.tolist() == totals.tolist()
    assert by_case.sum(axis=1) == pytest.approx(totals)
    np.testing.assert_array_equal(answers, [tree.predict(table[:, 1:]) for tree in trees])
    if metric in ("absolute", "misses"):
        distances = np.nan_to_num(abs(answers - table[:, 0]), nan=np.inf)
        assert by_case == pytest.approx(distances)


def test_long_texts_get_an_upper_bound_that_is_0_only_if_they_are_equal():
    text = "".join(np.random.default_rng(0).choice([*"abcdef"], 4500))
    answers = [text, text[:2000] + "xyz" + text[2001:], "x" + text[:-1] + "yz", text.upper()]
    found = errors("in1", Problem(answers, [text] * 4))
    assert (found[0], found[1], found[3]) == (0, 3, 4500)
    assert 3 <= found[2] < 150


def test_floats_beside_strings_are_ordinary_floats_unless_clojush_is_asked_for():
    cases = [([x * 1e-6, "m"], x * x * 1e-12) for x in range(1, 6)]
    given = {"initial": ["(in1 in1 float_mult)"], "population": 2, "generations": 0, "seed": 1}
    assert pushgp.evolve(cases, **given).solved
    assert not pushgp.score(given["initial"], cases).any()
    run = pushgp.Run(cases, **given)
    run.update(tournament_size=2)
    assert run.step().best_error == 0
    assert not pushgp.evolve(cases, dialect="clojush", **given).solved


@pytest.mark.parametrize(("package", "seed"), [(pushgp, "(in1 3.0 float_div)"), (cgp, "x0/3.0")])
def test_a_result_says_when_it_is_right_only_to_the_written_digits(package, seed):
    given = {"initial": [seed], "population": 1, "generations": 0}
    x = np.arange(1.0, 40.0)
    rounded = package.evolve(package.Problem(x, (x / 3).round(4)), **given)
    assert rounded.solved
    assert rounded.summary()["tolerance"] == pytest.approx(1e-4, rel=0.02)
    assert "to within" in rounded._repr_html_()
    assert "tolerance" not in package.evolve(package.Problem(x, x / 3), **given).summary()


def test_a_result_runs_past_the_searchs_limits_unless_it_relies_on_them():
    given = {"population": 1, "generations": 0, "number_limit": 1000}
    squares = [(x, x * x) for x in range(10)]
    result = pushgp.evolve(squares, initial=["(in1 in1 integer_mult)"], **given)
    assert result.run([4_000_000]).stacks["integer"][-1] == 16 * 10**12
    capped = [(x, min(x * x, 1000)) for x in range(50)]
    result = pushgp.evolve(capped, initial=["(in1 in1 integer_mult)"], **given)
    assert result.solved
    assert result.run([4_000_000]).stacks["integer"][-1] == 1000
