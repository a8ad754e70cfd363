"""What exports look like, and when they take the exact form."""

import ast
import textwrap

import pytest

import push
from push.export.exporting import export

DEMO = "((do* (not)) ((length (position * nth)) - dup dup null) ((dup) length) * get do*)"


def function(source):
    scope = {}
    exec(source, scope)
    return scope["program"]


def body(*arguments, **keywords):
    source = push.to_python(*arguments, **keywords)
    return textwrap.dedent(source.partition("def program")[2].partition("\n")[2]).strip()


@pytest.mark.parametrize(
    ("program", "inputs", "wanted"),
    [
        (DEMO, ["integer"], "return (in1 - in1 ** 3) ** 2"),
        (
            "(2 3 integer_add in1 integer_swap integer_mult float_sin)",
            ["integer"],
            "return 5 * in1",
        ),
        ("(in1 in1 integer_div integer_flush in1)", ["integer"], "return in1"),
        (
            "(in1 code_quote (1 integer_add) code_dup code_append code_do)",
            ["integer"],
            "return in1 + 2",
        ),
        (
            "(in1 integer_abs integer_inc 7 integer_swap integer_mod)",
            ["integer"],
            "return 7 % (abs(in1) + 1)",
        ),
        ("(1 10 exec_do*range integer_add)", [], "return 55"),
        ("(in1 integer_rand integer_pop)", ["integer"], "return in1"),
        ("(float_add)", [], "return None"),
        (
            "(in1 in2 integer_sub integer_dup integer_abs integer_add)",
            ["integer", "integer"],
            "n = in1 - in2\nreturn n + abs(n)",
        ),
        (
            "(in1 0 integer_lt exec_if 1 in1 5 integer_add)",
            ["integer"],
            "return (1 if in1 < 0 else in1) + 5",
        ),
        (
            "(0 in1 exec_do*vector_integer (2 integer_mod 1 integer_eq exec_when integer_inc))",
            ["vector_integer"],
            "n = 0\nfor item in in1:\n    if item % 2 == 1:\n        n += 1\nreturn n",
        ),
        (
            "(in1 exec_y (3 integer_sub integer_dup 0 integer_lt exec_if exec_pop ()))",
            ["integer"],
            "n = in1\nwhile True:\n    n -= 3\n    if n < 0:\n        return n",
        ),
        ("(in1 vector_integer_pushall integer_stackdepth)", ["vector_integer"], "return len(in1)"),
    ],
)
def test_readable_form(program, inputs, wanted):
    assert body(program, inputs) == wanted


def test_the_first_pieces_of_a_sequence_are_read_by_index():
    program = '(in1 string_parse_to_chars "." string_concat in2 string_concat)'
    wanted = 'return (in1[0] + "." if in1 else ".") + in2'
    assert body(program, ["string", "string"], "string") == wanted


def test_columns_name_the_inputs():
    program = "(12.5 in1 float_mult in2 float_mult 80.0 in3 float_mult float_add 150.0 float_add)"
    inputs = dict.fromkeys(["length", "width", "trees"], "float")
    assert push.to_python(program, inputs, "float", arithmetic="plain") == (
        "def program(length, width, trees):\n"
        "    return 12.5 * length * width + 80.0 * trees + 150.0\n"
    )


def test_only_the_stack_that_depends_on_the_data_is_a_list():
    program = "(in1 vector_integer_pushall in2 integer_yank float_frominteger 2.0 float_mult)"
    done = export(program, ["vector_integer", "integer"], "float")
    assert (done.stacks, done.reason) == (("integer",), None)
    assert function(done.source)([5, 6, 7], 2) == 14.0


def test_a_zero_divisor_is_a_no_op_or_under_strict_arithmetic_no_answer():
    program, inputs = "(in1 in2 in3 float_div float_add)", ["float"] * 3
    plain = body(program, inputs, "float", arithmetic="plain")
    assert plain == "if in3 == 0:\n    return in2 + in3\nreturn in1 + in2 / in3"
    strict = body(program, inputs, "float", arithmetic="strict")
    assert strict == "if in3 == 0:\n    return None\nreturn in1 + in2 / in3"
    assert body(program, inputs, "float", arithmetic="strict", relies_on=["float_div"]) == plain


@pytest.mark.parametrize(
    ("program", "keywords", "reason"),
    [
        ("(in1)", {"exact": True}, "it was asked for"),
        ("(in1)", {"relies_on": ["steps"]}, "rely on a limit"),
        ("(in1 exec_y integer_inc)", {}, "only the step limit ends"),
        ("(in1 integer_rand integer_add)", {}, "random values"),
        ("(1 2 in1 exec_dup_times integer_inc)", {}, "code that depends on its inputs"),
        ("(in1 code_quote (code_dup integer_inc code_do) code_dup code_do)", {}, "too long"),
    ],
)
def test_the_exact_form_says_why(program, keywords, reason):
    done = export(program, ["integer"], dialect="clojush", seed=3, **keywords)
    comment = " ".join(line[2:] for line in done.source.splitlines() if line.startswith("# "))
    assert reason in done.reason and done.reason in comment and done.uses_stack
    state = push.run(program, [4], dialect="clojush", seed=3)
    assert function(done.source)(4) == state.stacks["integer"][-1]


def test_a_program_that_would_blow_up_still_exports():
    repeated = "(0 " + "exec_dup (" * 40 + "in1 integer_add" + ")" * 41
    done = export(repeated, ["integer"], step_limit=20_000)
    assert "too long" in done.reason
    assert (
        function(done.source)(3) == push.run(repeated, [3], step_limit=20_000).stacks["integer"][-1]
    )
    doubling = "(in1 " + "float_dup float_sin float_add " * 200 + ")"
    done = export(doubling, ["float"], "float", arithmetic="plain")
    assert done.reason is None and done.expression() is None
    assert function(done.source)(1.0) == push.run(doubling, [1.0]).stacks["float"][-1]
    deep = "(" * 3000 + "in1" + ")" * 3000
    for exact in (False, True):
        assert function(push.to_python(deep, ["integer"], dialect="push3", exact=exact))(5) == 5


def test_expression():
    program = "(in1 in2 float_sub float_dup float_mult in2 float_div float_sin)"
    done = export(program, {"a": "float", "b c": "float"}, "float", arithmetic="strict")
    assert done.parameters == ("a", "b_c")
    assert (
        ast.unparse(done.expression())
        == "math.sin((a - b_c) * (a - b_c) / b_c) if b_c != 0 else None"
    )
    assert export("(0 in1 exec_do*count integer_add)", ["integer"]).expression() is None
    assert export("(in1)", ["integer"], dialect="clojush", exact=True).expression() is None
