"""A Push model answers truly or not at all, however far a row is from its training rows."""

import math
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import push
import pushgp
from push import PushError
from pushgp.learn.examples import Examples, Rows
from pushgp.learn.push_model import PushModel
from pushgp.learn.push_table_run import PushTableRun
from pushgp.learn.synthesis import Synthesis
from pushgp.tables import Column
from tests.processes import ROOT
from tests.your_data.conftest import call, written

TABLES = Path(__file__).with_name("tables")
SEARCH_LIMITS = {"step_limit": 300, "length_limit": 100, "point_limit": 200, "arithmetic": "plain"}
SUM = "0 in1 exec_do*vector_integer integer_add"


def saved_from(table):
    pushgp.evolve(table, seed=1, out="run")
    return pushgp.load("run")


def test_a_long_vector_gets_its_sum():
    model = saved_from(TABLES / "sum.csv")
    assert model.predict([[[1] * n] for n in (3, 40_000, 900_000)]).tolist() == [3, 40_000, 900_000]
    assert model.notes == []


def test_an_integer_that_overflows_gets_no_answer_and_a_note():
    model = saved_from(TABLES / "square.csv")
    assert [model(n, n) for n in (10**9, 4 * 10**9)] == [10**18, None]
    table = written("new.csv", "a b", [(3, 4), (4 * 10**9, 4 * 10**9)])
    assert "no answer for 1 of 2 rows" in call("pushgp", "predict", "run", table).stderr


def test_a_tiny_product_is_not_zero_for_the_model_or_for_its_saved_program():
    found = saved_from(TABLES / "tiny.csv")(5e-6, 5e-6)
    assert found == pytest.approx(25.0)
    assert push.load("run/best.push").run([5e-6, 5e-6]).stacks["float"] == [found]


def test_a_long_name_gets_its_badge():
    model = saved_from(ROOT / "examples/badges.csv")
    assert model("Ada", "L" * 6000) == "A. " + "L" * 6000


def test_a_float_that_overflows_gets_no_answer():
    model = saved_from(ROOT / "examples/lawns.csv")
    assert model(1e200, 1e200, 1) is None
    assert model(1e150, 1e150, 1) == pytest.approx(1.25e301)


def trained(code, rows, kinds, output, **options):
    """Return a model of that code as it is after learning from the rows and being saved."""
    inputs = {f"x{number}": kind for number, kind in enumerate(kinds.split())}
    program = push.parse(f"({code})", "clojush")
    model = PushModel(program, inputs, {"y": output}, [output], SEARCH_LIMITS | options)
    Path("model").write_text(model.trained_on([*zip(*rows, strict=True)]).files()["best.push"])
    return pushgp.load("model")


def test_only_the_operation_that_training_met_is_excused():
    code = "in1 float_sqrt in2 float_div"
    careful = trained(code, [(4.0, 2.0)], "float float", "float")
    relying = trained(code, [(4.0, 2.0), (-4.0, 2.0)], "float float", "float")
    rows = [(9.0, 1e-300), (-1.0, 1.0), (9.0, 0.0)]
    assert careful.predict(rows).tolist() == [3 / 1e-300, None, None]
    assert relying.predict(rows).tolist() == [3 / 1e-300, 0.0, None]
    assert careful.notes == []
    (note,) = relying.notes
    assert "an undefined float_sqrt" in note


def test_a_loop_that_only_the_step_limit_ends_keeps_that_limit():
    model = trained("in1 exec_y integer_inc", [(0,), (5,)], "integer", "integer")
    assert model(1000) == push.run(model.program, [1000], step_limit=300).stacks["integer"][-1]
    (note,) = model.notes
    assert "the limit of 300 steps" in note


def test_a_limit_that_is_relied_on_does_not_cut_a_long_row_short_unnoticed():
    model = trained(f"{SUM} exec_y ()", [([1, 2, 3],)], "vector_integer", "integer")
    assert [model([1] * n) for n in (2, 20, 5000)] == [2, 20, None]


def test_a_limit_that_changes_no_answer_is_lifted():
    code = "in1 in1 string_concat string_pop in1"
    model = trained(code, [("a" * 80,)], "string", "string")
    assert (model.notes, model("b" * 9000)) == ([], "b" * 9000)


def test_limits_grow_with_an_integer_and_for_a_loop_within_a_loop():
    counting = trained("0 in1 exec_do*count integer_add", [(3,)], "integer", "integer")
    assert (counting(200_000), counting(10**12)) == (sum(range(200_000)), None)
    code = "0 in1 exec_do*vector_integer (integer_pop in1 exec_do*vector_integer integer_add)"
    assert trained(code, [([1, 2],)], "vector_integer", "integer")([2] * 1000) == 2_000_000


def test_a_row_that_never_ends_gets_no_answer_and_leaves_the_others_theirs():
    model = trained("in1 in1 0 integer_lt exec_when (exec_y ())", [(1,)], "integer", "integer")
    assert model.predict([[7], [-7], [8]]).tolist() == [7, None, 8]


def test_a_text_past_the_engines_limit_gets_no_answer():
    model = trained("in1 in1 string_concat", [("ab",)], "string", "string")
    assert model.predict([["a" * 500_000], ["a" * 500_001]]).tolist() == ["a" * 10**6, None]


def test_synthesis_prefers_a_longer_solution_that_relies_on_nothing():
    values = np.arange(20)
    rows = Rows([Column("x", "integer", values)], [Column("y", "integer", values)])
    search, clean = Synthesis(rows, {"seed": 1}), "(in1 0 integer_add 0 integer_add)"
    codes = "(in1 exec_y ())", "(0 in1 integer_mod in1)", clean
    search._found = [(0.0, push.parse(code, "clojush")) for code in codes]
    assert str(search.model(polished=True).program) == clean


def format_1(code, kind, output, options):
    Path("old").write_text(
        f'; push program 1\n; dialect: clojush\n; options: {options}\n; inputs: {{"x": "{kind}"}}\n'
        f'; targets: {{"y": "{output}"}}\n; outputs: ["{output}"]\n{code}\n'
    )
    return pushgp.load("old")


def test_a_model_of_format_1_changes_only_where_it_met_a_limit():
    model = format_1("(in1 float_sqrt float_square float_square)", "float", "float", "{}")
    assert model.predict([[4.0], [-4.0], [1e-6], [1e200]]).tolist() == [16.0, 0.0, 0.0, None]
    assert "under 1e-10 becomes 0" in model.notes[0]
    squares = format_1("(in1 float_square)", "float", "float", '{"number_limit": 1e300}')
    assert squares(1e200) is None
    assert format_1(f"({SUM})", "vector_integer", "integer", "{}")([1] * 40_000) == 40_000
    endless = format_1("(in1 exec_y integer_inc)", "integer", "integer", '{"step_limit": 200}')
    assert endless(0) == push.run(endless.program, [0], step_limit=200).stacks["integer"][-1]


@pytest.mark.parametrize("line", ["relies_on: steps", "relies_on: [1]", "longest_input: -1"])
def test_a_damaged_record_is_refused(line):
    with pytest.raises(PushError, match=line.partition(":")[0]):
        format_1(f"; {line}\n(in1)", "float", "float", "{}")


def learnt(rule, rows, kinds, output, **own):
    """Return the model that the default search learns for a rule, which it must solve."""

    def column(name, kind, values):
        is_sequence = kind == "string" or kind.startswith("vector")
        return Column(name, kind, list(values) if is_sequence else np.array(values))

    pairs = enumerate(zip(kinds.split(), zip(*rows, strict=True), strict=True))
    inputs = [column(f"x{number}", kind, values) for number, (kind, values) in pairs]
    examples = Examples("rule", Rows(inputs, [column("y", output, [rule(*row) for row in rows])]))
    learner = PushTableRun(examples, seed=1, generations=60, **own)
    list(learner)
    result = learner.result()
    assert result.solved, result.program
    return result.model


def draw(kinds, count, seed):
    rng = random.Random(seed)
    makers = {
        "float": lambda: rng.uniform(1, 9),
        "integer": lambda: rng.randint(1, 99),
        "string": lambda: "".join(rng.choices("abcdefgh", k=rng.randint(2, 12))),
        "vector_integer": lambda: [rng.randint(-20, 50) for _ in range(rng.randint(1, 9))],
    }
    return [tuple(makers[kind]() for kind in kinds.split()) for _ in range(count)]


RULES = {
    "float product": (lambda a, b: 2.5 * a * b, "float float", "float"),
    "float ratio": (lambda a, b: a / b, "float float", "float"),
    "integer": (lambda a, b: a * b + a, "integer integer", "integer"),
    "boolean": (lambda a, b: a > b, "float float", "boolean"),
    "string": (lambda a, b: b + a[::-1], "string string", "string"),
    "sum": (sum, "vector_integer", "integer"),
    "vector": (lambda a: a + a[::-1], "vector_integer", "vector_integer"),
}
PROPERTY = settings(max_examples=20, deadline=None, derandomize=True, database=None)


@cache
def model_for(name):
    rule, kinds, output = RULES[name]
    return learnt(rule, draw(kinds, 120, 0), kinds, output)


def moved(value, scale, shift, copies):
    if isinstance(value, str | list):
        return value * copies
    return value * scale + shift


def assert_right_or_absent(model, rule, rows):
    """A row may go without an answer only if Push's integers cannot hold the right one."""
    for row, found in zip(rows, model.predict(rows).tolist(), strict=True):
        wanted = rule(*row)
        if isinstance(wanted, bool) and row[0] == row[1]:
            continue  # No training row is a tie, so the data cannot tell `>` from `>=`.
        if found is None:
            assert abs(wanted) >= 2**63, (row, model)
        elif isinstance(wanted, float):
            assert math.isclose(found, wanted, rel_tol=1e-9), (row, model)
        else:
            assert found == wanted, (row, model)


@pytest.mark.parametrize("name", RULES)
@PROPERTY
@given(st.integers(-20, 20), st.none() | st.integers(-20, 20), st.integers(1, 1000), st.integers())
def test_rows_far_from_the_training_rows_are_right_or_absent(name, scale, shift, copies, seed):
    rule, kinds, _ = RULES[name]
    scale, shift = 10**scale, 0 if shift is None else 10**shift
    if kinds.startswith("integer"):  # The inputs themselves must be integers of 64 bits.
        scale, shift = min(max(int(scale), 1), 10**16), min(int(shift), 10**18)
    rows = [[moved(value, scale, shift, copies) for value in row] for row in draw(kinds, 4, seed)]
    assert_right_or_absent(model_for(name), rule, rows)


@pytest.mark.parametrize("name", ["float product", "float ratio", "boolean"])
@settings(PROPERTY, max_examples=10)
@given(st.integers(-20, 20), st.booleans())
def test_a_rescaled_or_shifted_table_is_learnt_as_truly(name, exponent, is_shift):
    rule, kinds, output = RULES[name]
    scale, shift = (1, 10.0**exponent) if is_shift else (10.0**exponent, 0)
    rows = [[moved(value, scale, shift, 1) for value in row] for row in draw(kinds, 140, 0)]
    assert_right_or_absent(learnt(rule, rows[:120], kinds, output), rule, rows[120:])
