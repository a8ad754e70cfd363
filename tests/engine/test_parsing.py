import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import grammar
import push


@pytest.mark.parametrize(
    ("text", "printed", "size"),
    [
        ("", "()", 1),
        ("5", "5", 1),
        ("2 3 +", "(2 3 +)", 4),
        ("((integer)(2(3))+)", "((integer) (2 (3)) +)", 8),
        ("(1 ; a comment (\r\n 2)", "(1 2)", 3),
        ("(DUP T Nil Foo IN2)", "(dup true false foo in2)", 6),
        ("(+7 007 -0 .5 5. 1E3 -0.0)", "(7 7 0 0.5 5.0 1000.0 0.0)", 8),
        ("(-9223372036854775808 1-1 1.2.3 inf)", "(-9223372036854775808 1-1 1.2.3 inf)", 5),
        ("(x integer.dup t ())", "( X INTEGER.DUP T ( ) )", 5),
    ],
)
def test_reading_and_printing(text, printed, size):
    program = push.parse(text)
    assert (str(program), program.size) == (printed, size)
    assert push.parse(printed) == program


@pytest.mark.parametrize(
    ("text", "line", "column", "problem"),
    [
        ("(1 2", 1, 1, "never closed"),
        ("(1 (2)", 1, 1, "never closed"),
        ("(1\n  (2 (3)", 2, 3, "never closed"),
        ("(1 2))", 1, 6, "closes nothing"),
        (")", 1, 1, "closes nothing"),
        ("(1\n\t9223372036854775808)", 2, 2, "does not fit"),
        ("9" * 5000, 1, 1, "does not fit"),
        ("(a1e999 1e999x\n 1e999 (1e999))", 2, 2, "too large"),
        ("((1e999) 1e999)", 1, 3, "too large"),
        ("(1 1e999)", 1, 4, "too large"),
        ("(1 \x00)", 1, 4, "unexpected character"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_syntax_error_shows_its_place(text, line, column, problem):
    with pytest.raises(push.ParseError, match=problem) as raised:
        push.parse(text)
    message, _, caret = str(raised.value).split("\n")
    assert message.startswith(f"line {line}, column {column}:")
    assert caret == "  " + " " * (column - 1) + "^"


@given(st.text(st.sampled_from('()  \n;.-+e019aTß"[]\\') | st.characters(), max_size=30))
def test_any_text_is_a_program_that_reads_back_or_a_clear_error(text):
    try:
        program = push.parse(text)
    except push.PushError:
        return
    assert push.parse(str(program), program.dialect) == program


def test_a_long_run_of_zeros_is_read_at_once():
    zeros = "0" * 500_000  # a pattern that backtracks would take half an hour
    assert str(push.parse(f"({zeros}7 {zeros}x)")) == f"(7 {zeros}x)"


def test_deep_nesting_needs_no_recursion():
    text = "(" * 5000 + "7" + ")" * 5000
    state = push.run(text)
    assert state.stacks["integer"] == [7]
    assert str(state.stacks["code"][0]) == text


def test_a_million_points_are_accepted():
    program = push.parse("(" + "noop " * 999_998 + "7)")
    state = push.run(program, step_limit=10**6)
    assert (program.size, state.stacks["integer"], state.limits_hit) == (10**6, [7], set())


def test_more_points_are_refused_before_parsing(monkeypatch):
    monkeypatch.delattr(grammar, "parse")
    with pytest.raises(push.PushError, match="more than 1,000,000 points"):
        push.parse("(" + "1 " * 10**6 + ")")


def test_programs_are_immutable_values():
    program = push.parse("(1 (a 2.5) +)")
    with pytest.raises(ValueError, match="read-only"):
        program.nodes["value"][1] = 2
    assert len({program, push.parse("(1 (A 2.5) +)"), copy.deepcopy(program)}) == 1
    assert pickle.loads(pickle.dumps(program)) == program  # how processes pass them
    assert program != push.parse("(1.0 (a 2.5) +)")


def test_taking_programs_apart():
    program = push.parse("(1 (a b) +)")
    assert [str(member) for member in program.members] == ["1", "(a b)", "+"]
    assert program.replace(3, push.parse("(x (y))")) == push.parse("(1 ((x (y)) b) +)")
    with pytest.raises(push.PushError, match="no point 6"):
        program.subtree(6)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("'(in1 dup *)", "punctuation"),
        ("(1, 2, +)", "`1,` has punctuation"),
        ("(1,2 INTEGER.+)", "`1,2` has punctuation"),
        ("('in1', 'integer_inc')", "punctuation"),
        ("({:instruction integer_add, :close 0})", "punctuation|unknown clojush"),
        ("`(2 3 +)`", "punctuation"),
        ("(2\u200b 3 +)", "punctuation"),
        ("(\u22123 2 +)", "write `-3`"),
        ("(3 2 \u2013)", "write `-`"),
        ("(\u201chello\u201d)", "curly"),
        ("(2 3 +) # dup", "a comment starts with `;`"),
        ("(input_0 input_0 int_mult)", "Clojush spells it `integer_mult`"),
    ],
)
def test_code_pasted_from_elsewhere_does_not_become_names(text, problem):
    with pytest.raises(push.ParseError, match=problem):
        push.parse(text)


def test_other_odd_symbols_are_names_and_so_are_all_when_the_dialect_is_given():
    names = ["x'", ":foo", "a,b", "größe", "int_total", "#1"]
    assert push.run(" ".join(names)).stacks["name"] == [name.casefold() for name in names]
    assert push.run("(:in1 2,)", dialect="push1").stacks["name"] == [":in1", "2,"]
