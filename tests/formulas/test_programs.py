"""Push programs and models as formulas, and the check against the engine."""

import datetime
from random import Random

import numpy as np
import pytest
import sympy

import push
from push.errors import PushError
from push.formulas.budget import OutOfTime, within
from push.formulas.programs import translated, translated_for_rows
from pushgp.learn.push_model import PushModel

from .common import computed, function_in

WORDS = {
    "float": "in1 in2 in1 in2 0.5 -2.25 float_add float_sub float_mult float_div float_min "
    "float_max float_abs float_sqrt float_sin float_log2 float_square float_dup float_swap "
    "float_lt float_fromboolean float_floor float_negate float_arctan",
    "integer": "in1 in2 in1 in2 3 -2 integer_add integer_sub integer_mult integer_div integer_mod "
    "integer_min integer_abs integer_dup integer_rot integer_gt integer_eq exec_if boolean_not "
    "boolean_and integer_fromboolean",
}


def translation_of(text, kind, rows, output=None, **options):
    inputs = [(name, kind) for name in "xy"[: len(rows[0])]]
    return translated_for_rows(push.parse(text), inputs, {"z": output or kind}, options, rows)


@pytest.mark.parametrize("arithmetic", [None, "strict"])
@pytest.mark.parametrize("kind", WORDS)
def test_formulas_equal_the_engine_on_rows_that_they_were_not_checked_on(kind, arithmetic):
    rng = Random(0)
    rows = np.random.default_rng(0).uniform(-6, 9, (30, 2)).astype(kind[:5].replace("integ", "int"))
    refused = 0
    for _ in range(30):
        text = f"(in1 in2 {' '.join(rng.choices(WORDS[kind].split(), k=14))})"
        try:
            found = translation_of(text, kind, rows[:15].tolist(), arithmetic=arithmetic)
            formula = found.formula()
        except PushError:
            refused += 1
            continue
        answers = push.run_cases(text, rows[15:], kind, arithmetic=arithmetic)[0].tolist()
        for (x, y), wanted in zip(rows[15:].tolist(), answers, strict=True):
            if wanted is not None:
                assert computed(formula, x=x, y=y) == pytest.approx(wanted, abs=1e-9), text
    assert refused <= 2


def test_code_that_only_handles_code_leaves_the_polynomial():
    text = "((do* (not)) ((length (position * nth)) - dup dup null) ((dup) length) * get do*)"
    found = translation_of(text, "integer", [[number] for number in range(10)])
    x = sympy.Symbol("x")
    assert found.sympy() == x**6 - 2 * x**4 + x**2
    assert found.latex() == "x^{6} - 2 x^{4} + x^{2}"
    assert found.spreadsheet() == "=A2^6-2*A2^4+A2^2"


def test_a_whole_truth_table_gives_a_formula_whatever_the_program_does():
    text = "(in1 integer_fromboolean integer_inc in2 exec_do*count boolean_not)"
    rows = [[False, False], [False, True], [True, False], [True, True]]
    assert translation_of(text, "boolean", rows).formula() == "not (x ^ y)"


def test_integer_division_rounds_toward_zero_in_every_form():
    found = translation_of("(in1 2 integer_div)", "integer", [[-7], [7]])
    x = sympy.Symbol("x")
    assert (found.formula(), found.spreadsheet()) == ("trunc(x/2)", "=TRUNC(A2/2)")
    assert int(found.sympy().subs(x, -7)) == sympy.lambdify(x, found.sympy())(-7) == -3


def test_only_a_test_that_the_formula_implies_is_left_out():
    rows = [[4.0, 2.0], [1.0, 0.0]]
    found = translation_of("(in1 in2 float_div)", "float", rows, arithmetic="strict")
    assert found.formula() == "x/y"
    found = translation_of("(in1 in2 float_gt exec_if 1 ())", "float", rows, "integer")
    assert found.formula() == "(1 if x > y else nan)"


def test_a_program_whose_cases_meet_a_limit_is_exported_exactly():
    found = translation_of("(dup *)", "integer", [[3], [50]], number_limit=1000)
    assert [*map(function_in(found.python()), (3, 50))] == [9, 1000]
    assert "its cases meet a limit" in found.python()
    assert found.short_formula() is found.short_python() is None


def test_a_loop_that_only_the_step_limit_ends_is_never_run_without_it():
    text = "(in1 true exec_while (integer_inc integer_dup 0 integer_gt))"
    found = translation_of(text, "integer", [[1]], step_limit=100)
    assert (
        function_in(found.python())(1) == push.run(text, [1], step_limit=100).stacks["integer"][-1]
    )


def test_an_export_that_differs_from_the_engine_is_refused():
    with pytest.raises(PushError, match="it gives 4, and not 5"):
        translated(push.parse("(dup *)"), [("x", "integer")], {"y": "integer"}, {}, [([2], 5)])


@pytest.mark.parametrize(
    ("text", "output", "reason"),
    [
        ("(0 in1 exec_do*count integer_add)", "integer", "needs a loop"),
        ("(in1 print_integer)", "printed", "not a number"),
    ],
)
def test_a_program_without_a_formula_says_why(text, output, reason):
    found = translation_of(text, "integer", [[3]], output)
    with pytest.raises(PushError, match=reason):
        found.sympy()
    assert "def program(x):" in found.short_python()


def test_a_tower_of_powers_is_refused_and_not_computed():
    program = push.parse(f"(3 * {'dup * ' * 60})")
    with pytest.raises(PushError, match="no formula"):
        translated(program, [("x", "integer")], {"y": "integer"}, {}).sympy()


def test_the_budget_stops_sympy():
    with pytest.raises(OutOfTime):
        within(0.05, lambda: sympy.expand(sum(sympy.symbols("a:n")) ** 10))


def model_of(text, inputs, targets, outputs, **columns):
    options = {"arithmetic": "plain"}
    return PushModel(push.parse(text), inputs, targets, outputs, options, (), **columns)


def test_exported_categories_match_as_the_models_do():
    model = model_of(
        '(in1 "Straße A" string_eq float_fromboolean in2 float_mult)',
        {"category": "string", "compute": "float"},
        {"y": "float"},
        ["float"],
        labels={"category": ["Straße A", "b", "B"]},
    )
    program = function_in(model.to_python())
    texts = ["Straße A", " STRASSE  a", "b", " b", "c", "", None]
    assert [program(text, 2.0) for text in texts] == [model(text, 2.0) for text in texts]
    assert [program(text, 2.0) for text in texts] == [2.0, 2.0, 0.0, None, None, None, None]
    assert model.to_formula() == '(category == "Straße A")*compute'


@pytest.mark.parametrize(
    ("kind", "stack", "values"),
    [
        ("date", "integer", [datetime.date(2024, 2, 28), "1969-12-30", "9999-12-31", None]),
        ("date_dmy", "integer", ["3/2/2024", "28.02.2024", datetime.date(2024, 2, 3)]),
        ("date_mdy", "integer", ["3/2/2024"]),
        ("timestamp", "float", [datetime.datetime(2024, 2, 28, 6, 30, 5), "2024-01-01 12:00"]),
        ("time", "float", [datetime.timedelta(hours=3), "06:30", "23:59:01"]),
    ],
)
def test_exported_dates_are_read_and_given_as_the_models_are(kind, stack, values):
    text = "(in1 2 integer_add)" if stack == "integer" else "(in1 0.25 float_add)"
    dates = {"start": kind.replace("timestamp", "date"), "end": kind}
    model = model_of(text, {"start": stack}, {"end": stack}, [stack], dates=dates)
    assert [*map(function_in(model.to_python()), values)] == [*map(model, values)]


def test_several_targets_give_tuples():
    model = model_of(
        "(in1 integer_inc output_integer1 in1 in1 integer_mult output_integer2)",
        {"n": "integer"},
        {"day": "integer", "square": "integer"},
        ["output_integer1", "output_integer2"],
        dates={"day": "date"},
    )
    assert function_in(model.to_python())(3) == model(3) == (datetime.date(1970, 1, 5), 9)
    assert model.to_formula() == "n + 1\nn**2"
