"""Skipping the periods of a loop changes nothing but the time that a run takes."""

from random import Random

import pytest

import push

from . import clojush_loops
from .skipping import cycle_skipping

AGES = 10**15  # No run could take this many steps one at a time.


def everything(state):
    stacks = {name: list(map(str, items)) for name, items in state.stacks.items()}
    return stacks, state.steps, state.limits_hit, state.printed, state.outputs


def answers(programs, cases, options):
    values, limits = push.run_cases(programs, cases, return_limits=True, workers=1, **options)
    return values.tolist(), {name: flags.tolist() for name, flags in limits.items()}


@pytest.mark.parametrize("seed", range(6))
def test_clojush_loops_end_in_the_same_states(seed):
    rng = Random(seed)
    for _ in range(15):
        cases = clojush_loops.cases(rng)
        options = clojush_loops.options(rng)
        programs = [push.parse(clojush_loops.program(rng), "clojush") for _ in range(5)]
        outcomes = []
        for wanted in (True, False):
            with cycle_skipping(wanted):
                states = [push.run_each(program, cases, **options) for program in programs]
                whole = [list(map(everything, some)) for some in states]
                outcomes.append((whole, answers(programs, cases, options)))
        assert outcomes[0] == outcomes[1], (programs, cases, options)


@pytest.mark.parametrize(
    ("text", "integers", "limits"),
    [
        ("(7 exec_y ())", [7], {"steps"}),
        # A round takes six steps, and adds 1 at steps 5, 11, 17 and so on.
        ("(0 exec_y (integer_inc 3 integer_mod))", [(AGES + 1) // 6 % 3], {"steps"}),
        ("(exec_y 1)", [1] * 100_000, {"steps", "depth"}),
        ('("aB" exec_y (string_reverse string_uppercase))', [], {"steps"}),
        ("(5 999999999999 exec_do*times (1 integer_max))", [5], set()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_loop_that_repeats_takes_no_time(text, integers, limits):
    state = push.run(text, dialect="clojush", step_limit=AGES)
    assert state.stacks["integer"] == integers
    assert state.limits_hit == limits
    assert state.steps == (AGES if limits else 4 + 999_999_999_999 * 8)


def test_skipped_rounds_leave_their_counters():
    with cycle_skipping(True):
        states = push.run_each("(in1 50 exec_do*range (7))", [[-900], [2000]], dialect="clojush")
    for state, counters in zip(states, (range(-900, 51), range(2000, 49, -1)), strict=True):
        assert state.stacks["integer"] == [item for counter in counters for item in (counter, 7)]


def test_a_loop_that_draws_is_not_skipped():
    text = "(0 exec_y (integer_rand integer_rand integer_add 20 integer_eq exec_when exec_flush))"
    for seed in range(10):
        with cycle_skipping(True):
            assert not push.run(text, dialect="clojush", seed=seed, step_limit=AGES).limits_hit


def test_a_loop_that_calls_a_users_instruction_is_not_skipped():
    calls = []

    @push.instruction(python=True)
    def note_each_round(a: int) -> int:
        calls.append(a)
        return a

    with cycle_skipping(True):
        push.run("(1 exec_y note_each_round)", dialect="clojush", step_limit=3001)
    assert len(calls) == 1000
