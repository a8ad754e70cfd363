"""A string or vector stays in the pool for as long as anything can refer to it, and no longer."""

import gc
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import push
from push.dialects import CLOJUSH
from push.dialects.atoms import Atoms
from push.engine import pool
from push.language.literals import literal_text
from push.language.program import Program, borrow_nodes
from push.saving.portable import from_portable, to_portable

_numbers = itertools.count()


def new_text(length=40):
    return f"{next(_numbers)} ".ljust(length, "x")


def overwrite_what_was_freed():
    gc.collect(0)
    return [push.parse(f'"{new_text(length)}"') for length in (10, 20, 40) * 10]


@pytest.fixture
def small_pool(monkeypatch):
    """Leave room for only ten more literals of 4,000 characters."""
    push.run('"warm"')
    monkeypatch.setattr(pool, "SIZE", pool._space._top + 40_000)


def test_room_follows_the_programs_still_alive(small_pool):
    for _ in range(200):
        text = new_text(4000)
        assert str(push.parse(f'("{text}" ["{text}"])').subtree(1)) == f'"{text}"'


def test_running_keeps_no_literal(small_pool):
    for _ in range(50):
        text = new_text(4000)
        assert push.run_cases(f'"{text}"', [[]], "string").tolist() == [[text]]
        # The run stops with a string that it built waiting on EXEC, and a second run goes on.
        program = f'("{text}" string_reverse exec_string_iterate char_pop)'
        state = push.run(program, step_limit=4)
        assert push.run("()", state=state).stacks["char"] == []


def test_a_full_pool_refuses_and_then_recovers(small_pool):
    alive = []
    with pytest.raises(push.PushError, match="programs in use have more than"):
        for _ in range(20_000):
            alive.append(push.parse(f'"{new_text(4000)}"'))
    del alive[0]
    assert push.parse(f'"{new_text(4000)}"').size == 1


def bare_copy(text):
    nodes = push.parse(text).nodes.copy()
    return lambda: Program(nodes, CLOJUSH)


def checkpoint(text):
    program = push.parse(text)
    nodes = from_portable(*to_portable(borrow_nodes([program]), CLOJUSH), CLOJUSH)
    return lambda: Program(nodes, CLOJUSH)


def atoms_table(text):
    (row,) = Atoms((text,), "clojush").table
    return lambda: CLOJUSH.atom_text(int(row["op"]), int(row["low"]))


def held_literals(text):
    program = push.parse(text)
    held = borrow_nodes([program]), program.literals
    return lambda: Program(held[0], CLOJUSH)


def part_of_a_program(text):
    program = push.parse("(1 2)").replace(1, push.parse(f"(0 {text})").members[1])
    return lambda: Program(borrow_nodes([program.subtree(1)]), CLOJUSH)


def code_in_a_state(text):
    state = push.Debugger(f"(code_quote {text})").resume().state
    return lambda: state.stacks["code"][0]


def paused_run(text):
    debugger = push.Debugger(f"(1 {text})").step()
    return lambda: literal_text(debugger.resume().state.stacks["string"][0])


@pytest.mark.parametrize(
    "holder",
    [
        bare_copy,
        checkpoint,
        atoms_table,
        held_literals,
        part_of_a_program,
        code_in_a_state,
        paused_run,
    ],
)
def test_a_literal_outlives_the_program_that_it_was_read_in(holder):
    text = f'"{new_text()}"'
    read = holder(text)
    _others = overwrite_what_was_freed()
    assert str(read()) == text


VALUES = st.text() | st.lists(st.text(), min_size=1) | st.lists(st.integers(0, 9), min_size=1)


@given(st.lists(VALUES | st.integers(0, 50), max_size=40))
def test_living_programs_keep_their_literals_whatever_comes_and_goes(actions):
    alive = []
    for action in actions:
        if not isinstance(action, int):
            alive.append((literal_text(action), push.parse(literal_text(action))))
        elif alive:
            del alive[action % len(alive)]
        assert all(str(program) == text for text, program in alive)
    assert len({text for text, _ in alive}) == len({program for _, program in alive})


def test_threads_never_see_each_others_literals():
    def is_intact(length):
        text = new_text(length)
        program = f'(20 exec_do*times "{text}")'
        return push.run(program).stacks["string"] == [text] * 20

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(is_intact, range(10, 400)))
