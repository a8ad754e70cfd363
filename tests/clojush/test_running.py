"""Groups, outputs, limits and memory."""

import dataclasses
import random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import push
from push.dialects import CLOJUSH
from push.engine.answers import Answers
from push.engine.cases import lay_out_columns
from push.engine.layout import NO_ANSWER
from push.language.literals import literal_text
from push.language.opcodes import (
    CHAR,
    DATA,
    FLOAT,
    PRINTED,
    STACK_NAMES,
    STRING,
    VECTOR_FLOAT,
    register,
)
from push.runtime.runner import borrowed

from .rows import WORDS

TYPES = [STACK_NAMES[stack] for stack in DATA]
FORTY_DOUBLINGS = "40 exec_do*times (string_dup string_concat)"


def value(draw, kind):
    if kind.startswith("vector_"):
        return [value(draw, kind.removeprefix("vector_")) for _ in range(draw.randrange(4))]
    return {
        "integer": draw.randrange(-1, 5),
        "float": draw.randrange(-4, 5) / 2,
        "boolean": draw.random() < 0.5,
        "char": push.Char(draw.choice("a1 ")),
        "string": "".join(draw.choices("a1 ", k=draw.randrange(5))),
    }[kind]


def random_job(seed):
    draw = random.Random(seed)
    kinds = ["integer", "boolean", draw.choice(TYPES[4:])]
    kinds.append("char" if kinds[2] == "string" else kinds[2].removeprefix("vector_"))
    stacks = {*kinds, "exec", "printed", *draw.choice([[], ["code"], ["string", "float"]])}
    words = [w for w in WORDS if CLOJUSH.words[w].stacks <= stacks and not CLOJUSH.words[w].random]
    words += ["in1", "in2", "in3", "in4", literal_text(value(draw, kinds[2]))] * 8
    words += [f"output_{kind}1" for kind in kinds]
    parts = [draw.choices(words, k=draw.choice([1, 1, 4])) for _ in range(15)]
    text = " ".join(part[0] if len(part) == 1 else f"({' '.join(part)})" for part in parts)
    rows = [[value(draw, kind) for kind in kinds] for _ in range(12)]
    limits = {"step_limit": 150, "point_limit": 60, "length_limit": draw.choice([3, 50])}
    limits["depth_limit"] = draw.choice([4, 100])
    return push.parse(f"(in1 in2 in3 in3 in4 {text})", "clojush"), rows, limits, kinds[2]


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_results_do_not_depend_on_grouping(first):
    for seed in range(first, first + 100):
        program, rows, limits, kind = random_job(seed)
        alone = [push.run(program, row, **limits) for row in rows]
        assert push.run_each(program, rows, **limits) == alone, program
        wanted = {
            kind: [(state.stacks[kind] or [None])[-1] for state in alone],
            "printed": [state.printed for state in alone],
            f"output_{kind}1": [state.outputs.get(f"output_{kind}1") for state in alone],
        }
        for output, values in wanted.items():
            answers, hit = push.run_cases(program, rows * 6, output, return_limits=True, **limits)
            assert answers[0].tolist() == values * 6, program
            assert hit["length"][0].tolist() == ["length" in s.limits_hit for s in alone] * 6


def test_one_run_fills_several_answers():
    program = push.parse('(in1 print_char in2 vector_float_first output_float2 "x" print_string)')
    (cases,) = lay_out_columns(np.arange(2), [CHAR, VECTOR_FLOAT], [["a", "b"], [[1, 2], []]])
    outs = [Answers.empty(out, 1, cases) for out in (PRINTED, register(FLOAT, 2), STRING)]
    with borrowed() as runner:
        runner.load(cases, CLOJUSH, CLOJUSH.options(), 0)
        runner.answer(program.nodes.copy(), np.zeros(1, np.int64), range(1), *outs)
    assert outs[0].values.tolist() == [["ax", "bx"]]
    assert outs[1].values[0, 0] == 1.0
    assert [out.marked(NO_ANSWER)[0].tolist() for out in outs] == [[0, 0], [0, 1], [1, 1]]


def test_workers_do_not_change_strings():
    programs = [f"(in1 {n} string_take string_dup string_concat)" for n in range(300)]
    rows = [["ab" * n] for n in range(70)]
    wanted = [[text[:n] * 2 for (text,) in rows] for n in range(300)]
    assert push.run_cases(programs, rows, "string", workers=2).tolist() == wanted


def test_defaults_differ_from_the_other_dialects():
    state = push.run("(999999999999 integer_dup integer_add)", [5])
    assert (state.stacks["integer"], state.stacks["code"]) == ([10**12], [])
    assert push.run("integer_inc", [5], push_inputs=True).stacks["integer"] == [6]


def test_an_empty_input_goes_on_every_vector_stack():
    empty, filled = push.run_each("(in1 vector_float_empty)", [[[]], [[1]]])
    assert (empty.stacks["vector_string"], filled.stacks["vector_string"]) == ([[]], [])


def test_a_run_can_stop_and_go_on_at_any_step():
    program = '(["ab" "c" "d"] exec_do*vector_string (output_string1 print_string) \\x [true])'
    whole = push.run(program)
    for steps in range(whole.steps):
        rest = push.run("()", state=push.run(program, step_limit=steps))
        assert dataclasses.replace(rest, steps=whole.steps, limits_hit=set()) == whole


@pytest.mark.parametrize(
    ("program", "stack", "size", "limit"),
    [
        ("7 1000000000000 integer_dup_times", "integer", 10_000, "depth"),
        ("7 exec_y (1000000 integer_dup_items)", "integer", 10_001, "depth"),  # and a count
        (f'"ab" {FORTY_DOUBLINGS} char_allfromstring', "char", 4096, "length"),
        (f'"ab" {FORTY_DOUBLINGS} exec_y (string_dup char_allfromstring)', "char", 98304, "depth"),
        (f'"a" {FORTY_DOUBLINGS} "" 1 string_yankdup string_replace', "string", 31, "length"),
        ("[1] 40 exec_do*times (vector_integer_dup vector_integer_concat)", "code", 0, "length"),
        ("code_quote 1 exec_y (code_dup code_list code_dup print_code)", "integer", 0, "points"),
    ],
)
def test_hostile_programs_obey_the_limits(program, stack, size, limit):
    state = push.run(f"({program})", step_limit=3000)
    assert limit in state.limits_hit
    assert len(state.stacks[stack]) == size
    sequences = [state.printed, *state.stacks["string"], *state.stacks["vector_integer"]]
    assert max(map(len, sequences)) <= 5000


@pytest.mark.parametrize("limit", [3, 4])
def test_the_length_limit_from_both_sides(limit):
    state = push.run('("ab" "cd" string_concat [1 2 3 4] 1234 print_integer)', length_limit=limit)
    left = state.stacks["string"], state.stacks["vector_integer"], state.printed, state.limits_hit
    fitting, refused = (["abcd"], [[1, 2, 3, 4]], "1234", set()), (["ab", "cd"], [], "", {"length"})
    assert left == (fitting if limit == 4 else refused)


def test_a_million_characters_can_be_printed_one_at_a_time():
    limits = {"length_limit": 10**6, "step_limit": 10**7}
    state = push.run(r"(true exec_while (true \a print_char))", **limits)
    assert state.printed == "a" * 10**6


def test_sequences_survive_a_full_heap():
    litter = "500 exec_do*times (in2 string_reverse string_pop)"  # each round fills half the heap
    program = f"""(
        in1 vector_string_reverse "new" vector_string_conj vector_string_dup vector_string_pushall
        string_reverse output_string1 vector_string_dup vector_string_rest vector_string_dup
        exec_do*vector_string (print_string {litter} 1 print_integer))"""
    rows = [[["ab", str(n), "", "cde"], "x" * 5000] for n in range(3)]
    for n, state in enumerate(push.run_each(program, rows)):
        pieces = ["cde", "", str(n), "ab", "new"]
        assert state.stacks["vector_string"] == [pieces, pieces[1:]]
        assert state.stacks["string"] == ["new", "ab", str(n), "", "edc"]
        assert (state.printed, state.outputs) == (f"1{n}1ab1new1", {"output_string1": "edc"})


def test_long_strings_in_many_cases_do_not_overrun_the_heap():
    rows = [[f"{n:02}"] for n in range(64)]
    program = f"(in1 {FORTY_DOUBLINGS} string_dup string_length string_last integer_fromchar)"
    answers = push.run_cases(program, rows, length_limit=10**6)
    assert answers[0].tolist() == [ord(text[-1]) for (text,) in rows]


def test_users_instructions_take_characters_strings_and_vectors():
    @push.instruction(when=lambda text, char: char in text)
    def cut_at(text: str, char: push.Char) -> tuple[list[str], int]:
        return text.split(char), text.index(char)

    @push.instruction
    def last_of(text: push.String) -> push.Char:
        return text[-1]

    found, missing = push.run_each(r"(in1 \, cut_at)", [["a,bc"], ["abc"]])
    assert (found.stacks["vector_string"], found.stacks["integer"]) == ([["a", "bc"]], [1])
    assert missing.stacks["string"] == ["abc"]
    assert push.run(r"(in1 \, cut_at)", ["a,b,c"], length_limit=2).limits_hit == {"length"}
    assert push.run('("xy" last_of)').stacks["char"] == ["y"]
    with pytest.raises(push.InstructionError, match=r"last_of\(''\)"):
        push.run('("" last_of)')


def test_a_remembered_result_is_not_given_for_another_string_in_the_same_place():
    programs = [push.parse(f'("{word}" string_reverse)', "clojush") for word in ("ab", "cd")]
    assert push.run_cases(programs, [[0]], "string", workers=1)[:, 0].tolist() == ["ba", "dc"]
    loop = "(0 50 exec_do*count (string_frominteger string_reverse integer_fromstring integer_add))"
    for room in range(20, 60, 2):
        with patch("push.engine.memory.ROOM", room):
            total = push.run(loop, dialect="clojush", step_limit=1000).stacks["integer"]
        assert total == [sum(int(str(n)[::-1]) for n in range(50))]


@given(*[st.text("ab", max_size=size) for size in (40, 9)], st.integers(0, 30))
def test_searching_agrees_with_python_among_near_misses(text, wanted, run):
    text, wanted = "a" * 3 * run + text, "a" * run + wanted + "a" * (run // 2)
    found = push.run("(-1 in1 in2 string_indexof)", [text, wanted], dialect="clojush")
    assert found.stacks["integer"][-1] == text.find(wanted)


def test_the_words_between_overlapping_strings_are_not_read_as_text():
    state = push.run('("a" 7.62 in1 in1 string_butlast)', ["xy" * 400])
    assert state.stacks["string"] == ["a", "xy" * 400, ("xy" * 400)[:-1]]
