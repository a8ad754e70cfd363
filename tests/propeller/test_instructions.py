import random
import re

import pytest

import push
from push.dialects import PROPELLER
from push.language.literals import read_literal
from pushgp.variation.plushy import translate

from .rows import ROWS, written_out

WORDS = [spelling for spelling, word in PROPELLER.words.items() if not word.foreign]


def expected(text):
    left = {}
    for part in re.split(r"; (?=\w+: )", written_out(text)):
        name, items = part.split(": ", 1)
        left[name] = [
            read_literal(str(item)) for item in push.parse(f"({items})", "propeller").members
        ]
    return left


def left_by(state):
    printed = {"printed": [state.printed]} if state.printed else {}
    return {name: items for name, items in state.stacks.items() if items} | printed


@pytest.mark.parametrize(("text", "left"), ROWS, ids=[text[:60] for text, _ in ROWS])
def test_row(text, left):
    state = push.run(f"({written_out(text)})", dialect="propeller")
    assert repr(sorted(left_by(state).items())) == repr(sorted(expected(left).items()))


def test_every_instruction_has_a_row():
    used = {word for text, _ in ROWS for word in re.split(r"[ ()]", text)}
    assert len(WORDS) == 343
    assert [word for word in WORDS if word not in used] == []


def test_blocks_are_those_of_propeller():
    opening = {name: PROPELLER.words[name].blocks for name in WORDS if PROPELLER.words[name].blocks}
    ones = "dup dup_times pop shove print when while do_while do_range do_count do_times y"
    sequences = "string vector_integer vector_float vector_boolean vector_string"
    assert opening == (
        {":exec_rot": 3, ":exec_s": 3, ":exec_if": 2, ":exec_swap": 2, ":exec_k": 2}
        | {f":exec_{name}": 1 for name in ones.split()}
        | {f":{name}_iterate": 1 for name in sequences.split()}
    )


@pytest.mark.parametrize(
    ("given", "left"),
    [
        (-5_000_000, {"integer": [-1_000_000]}),
        (2.5e6, {"float": [1e6]}),
        (9e-7, {"float": [0.0]}),
        (True, {"boolean": [True]}),
        (push.Char("a"), {"char": ["a"]}),
        ("a" * 1001, {"string": ["a" * 1000]}),
        ([3, *[2_000_000] * 1000], {"vector_integer": [[3, *[1_000_000] * 999]]}),
        ([1e-7, 0.5], {"vector_float": [[0.0, 0.5]]}),
        (["b", "a" * 1001], {"vector_string": [["b", "a" * 1000]]}),
        ([], {f"vector_{name}": [[]] for name in ("integer", "float", "boolean", "string")}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_input_takes_two_steps_and_obeys_the_limits(given, left):
    state = push.run("(:in1)", [given])
    assert (left_by(state), state.steps) == (left, 3)


def test_an_input_is_lost_while_exec_is_full():
    assert push.run(written_out("(:in1 <99 ()>)"), [4]).stacks["integer"] == [4]
    full = push.run(written_out("(:in1 <100 ()>)"), [4])
    assert (full.stacks["integer"], full.limits_hit) == ([], {"depth"})


def test_printing_leaves_the_length_limit_as_it_was():
    state = push.run('("abc" :string_dup :string_print :string_dup :string_concat)', length_limit=4)
    assert left_by(state) == {"string": ["abca"], "printed": ["abc"]}


def test_cases_that_run_together_end_as_they_do_alone():
    draw = random.Random(1)
    kinds = ":exec_", ":integer_", ":string_", ":char_", ":vector_integer_"
    pool = [word for word in WORDS if word.startswith(kinds)] + [
        ":in1",
        ":in2",
        ":in3",
        "close",
    ] * 25
    cases = [[n * 30 - 30, "a bc " * n * 15, list(range(n * n * 7))] for n in range(5)]
    for _ in range(150):
        program = translate(draw.choices(pool, k=60), "propeller")
        alone = [push.run(program, case, step_limit=300) for case in cases]
        assert list(push.run_each(program, cases, step_limit=300)) == alone, program
