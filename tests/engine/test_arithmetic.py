"""Plain and strict arithmetic, against Python's own."""

import math
import operator

import pytest

import push
from push import PushError

FLOATS = [0.0, 1.0, -1.0, 0.5, -2.5, 41.0, 3e-11, -7e-160, 4e13, 1e200, -1.5e308]
INTEGERS = [0, 1, -1, 2, -3, 62, 63, 4 * 10**9, -(2**62), 2**63 - 1024]


def whole_power(base, exponent):
    if (exponent < 0 and base != 1) or base == exponent == 0 or (abs(base) > 1 and exponent > 64):
        raise ValueError
    return base**exponent


def float_power(base, exponent):
    return math.nan if base == exponent == 0 else math.pow(base, exponent)


def true_answer(function, row, output):
    try:
        value = function(*row)
    except (ArithmeticError, ValueError):
        return None
    fits = math.isfinite(value) if output == "float" else -(2**63) <= value < 2**63
    return value if fits else None


def nearly(values):
    return [value and pytest.approx(value, rel=1e-14, abs=0) for value in values]


def answers(code, rows, output, arithmetic):
    found = push.run_cases(f"({code})", rows, output, dialect="clojush", arithmetic=arithmetic)
    return found[0].tolist()


@pytest.mark.parametrize(
    ("code", "function"),
    [
        ("in1 in2 float_mult", operator.mul),
        ("in1 in2 float_add", operator.add),
        ("in1 in2 float_div", operator.truediv),
        ("in1 in2 float_mod", operator.mod),
        ("in1 in2 float_pow", float_power),
        ("in1 float_square", lambda a, _: a * a),
        ("in1 float_sqrt", lambda a, _: math.sqrt(a)),
        ("in1 float_log2", lambda a, _: math.log2(a)),
        ("in1 float_arcsin", lambda a, _: math.asin(a)),
        ("in1 in2 integer_mult", operator.mul),
        ("in1 in2 integer_mod", operator.mod),
        ("in1 in2 integer_pow", whole_power),
    ],
)
def test_a_strict_answer_is_pythons_or_absent_where_python_has_none(code, function):
    output = "float" if "float" in code else "integer"
    values = FLOATS if output == "float" else INTEGERS
    rows = [(a, b) for a in values for b in values]
    wanted = [true_answer(function, row, output) for row in rows]
    if output == "float":
        wanted = nearly(wanted)
    assert answers(code, rows, output, "strict") == wanted


def test_text_is_read_as_a_64_bit_float():
    texts = ["0.1", "2.5e-305", "1e305", "1e400", "NaN", "a"]
    found = answers("in1 float_fromstring", [[text] for text in texts], "float", "strict")
    assert found == nearly([0.1, 2.5e-305, 1e305, None, None, None])


def test_a_float_that_lacks_its_last_digits_is_no_integer():
    rows = [[1e15], [1e17]]
    assert answers("in1 integer_fromfloat", rows, "integer", "strict") == [10**15, None]


def test_undefined_operations_on_sequences_and_loops_are_noticed():
    assert answers("in1 in1 string_first", [["a"], [""]], "string", "strict") == ["a", None]
    assert answers("in1 exec_do*times (7)", [[2], [0]], "integer", "strict") == [7, None]


def test_plain_arithmetic_keeps_protection_and_the_dialect_keeps_its_own_rules():
    code, rows = "in1 in1 float_mult in2 float_sqrt float_add", [(1e-6, -1.0), (1e7, 0.0)]
    assert answers(code, rows, "float", "plain") == [1e-6 * 1e-6, 1e14]
    assert answers(code, rows, "float", "strict") == [None, 1e14]
    assert answers(code, rows, "float", None) == [0.0, 1e12]


def test_an_unknown_arithmetic_is_refused():
    with pytest.raises(PushError, match="arithmetic"):
        push.run("1", arithmetic="exact")
