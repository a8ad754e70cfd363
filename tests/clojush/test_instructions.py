import random
import re
import struct
from decimal import Decimal

import pytest

import push
from push.dialects import CLOJUSH
from push.language.literals import read_literal

from .rows import ROWS, WORDS


def expected(text):
    left = {}
    for part in filter(None, re.split(r"; (?=\w+: )", text)):
        name, items = part.split(": ", 1)
        members = list(push.parse(f"({items})", "clojush").members)
        values = members if name == "code" else [read_literal(str(item)) for item in members]
        left[name] = left.get(name, []) + values
    return left


@pytest.mark.parametrize(("text", "left"), ROWS, ids=[text[:60] for text, _ in ROWS])
def test_row(text, left):
    state = push.run(f"({text})", dialect="clojush")
    outputs = state.outputs | ({"printed": state.printed} if state.printed else {})
    actual = {name: items for name, items in state.stacks.items() if items}
    actual |= {name: [value] for name, value in outputs.items()}
    assert repr(sorted(actual.items())) == repr(sorted(expected(left).items()))


def test_every_instruction_has_a_row():
    used = {word for text, _ in ROWS for word in re.split(r"[ ()]", text)}
    used |= {re.sub(r"_\d+$", "_0", word) for word in used}
    assert [word for word in WORDS if word not in used and not CLOJUSH.words[word].random] == []


def test_random_instructions_cover_their_ranges():
    program = (
        "(integer_rand float_rand boolean_rand char_rand string_rand code_rand_atom 9 code_rand)"
    )
    states = [state.stacks for state in push.run_each(program, [[]] * 1500, seed=1)]
    assert {s["integer"][0] for s in states} == set(range(-10, 11))
    assert all(-1 <= s["float"][0] <= 1 for s in states)
    assert {s["boolean"][0] for s in states} == {True, False}
    characters = {"\t", "\n", *map(chr, range(32, 127))}
    assert {s["char"][0] for s in states} == characters
    assert set("".join(s["string"][0] for s in states)) == characters
    assert {len(s["string"][0]) for s in states} == set(range(1, 10))
    assert {s["code"][0].size for s in states} == {1}
    assert {s["code"][1].size for s in states} == set(range(1, 10))
    assert all(push.parse(str(s["code"][1]), "clojush") == s["code"][1] for s in states)


def test_floats_are_written_with_the_digits_that_python_finds():
    draw = random.Random(1)
    bits = [draw.randrange(1, 0x7FF << 52) for _ in range(3000)]
    floats = [struct.unpack("d", struct.pack("q", word))[0] for word in bits]
    floats += [2.0**power for power in range(-1074, 1024)] + [n / 1000 for n in range(-999, 999)]
    texts = push.run_cases("(in1 string_fromfloat)", [[x] for x in floats], "string")[0]
    assert list(map(Decimal, texts)) == [Decimal(repr(x)) for x in floats]
    assert all(re.fullmatch(r"-?\d+\.\d+(E-?\d+)?", text) for text in texts)


def test_blocks_are_those_of_plushy():
    opening = {name: CLOJUSH.words[name].blocks for name in WORDS if CLOJUSH.words[name].blocks}
    ones = "dup dup_times pop shove when while do*while do*range do*count do*times y string_iterate"
    vectors = [f"do*vector_{kind}" for kind in ("integer", "float", "boolean", "string")]
    assert opening == (
        {"exec_rot": 3, "exec_s": 3, "exec_if": 2, "exec_swap": 2, "exec_k": 2}
        | {f"exec_{name}": 1 for name in (*ones.split(), *vectors)}
        | {"code_quote": 1, "print_exec": 1, "noop_open_paren": 1}
        | {"tag_exec_0": 1, "environment_new": 1, "return_fromexec": 1}
    )


def test_words_know_their_stacks():
    word = CLOJUSH.words["exec_do*vector_string"]
    assert (word.reads, word.writes) == ({"vector_string", "exec"}, {"string", "exec"})
    assert CLOJUSH.words["print_newline"].stacks == {"printed"}
    assert CLOJUSH.words["float_yank"].stacks == {"float", "integer"}
