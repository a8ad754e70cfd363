"""Users' own simulations, compiled and in Python."""

import shutil
import warnings
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pytest

import cgp
import pushgp
from push import PushError

from ..processes import ROOT, python

SYSTEMS = pytest.mark.parametrize("system", [cgp, pushgp])


@dataclass
class Till:
    slots: np.ndarray
    total: int = 0
    is_open: bool = False


def new_till(case):
    return Till(np.zeros(3, bool), total=case)


def tripled(number):
    return 3 * number


def pay(till, amount: int, triple: bool) -> None:
    till.total += tripled(amount) if triple else amount


def square(till):
    till.total *= till.total


def fill(till, slot: int) -> bool:
    was_full = till.slots[slot]
    till.slots[slot] = True
    return was_full


def total(till) -> int:
    return till.total % 1000


def is_even(till) -> bool:
    return till.total % 2 == 0


def remainder(till):
    return till.total % 997


@cache
def tills(**more):
    instructions = [pay, square, fill, total, is_even]
    return pushgp.AgentProblem(new_till, instructions, remainder, time_steps=3, cases=4, **more)


def by_hand(step):
    totals = list(range(4))
    for _ in range(3):
        totals = [*map(step, totals)]
    return [[each % 997 for each in totals]]


@pytest.mark.parametrize("in_python", [False, True])
@pytest.mark.parametrize(
    "tree, program, step",
    [
        ("pay(5, 1)", "(5 true pay)", lambda t: t + 15),
        ("pay(total + 2, -1)", "(total 2 integer.+ false pay)", lambda t: 2 * t + 2),
        (
            "if_is_even(pay(1, 0), square)",
            "(if_is_even (1 false pay) square)",
            lambda t: t * t if t % 2 else t + 1,
        ),
        (  # This passes 64 bits in some cases only.
            "progn3(square, square, square)",
            "(square square square pay)",
            lambda t: t**8,
        ),
    ],
)
def test_instructions_take_and_give_values(tree, program, step, in_python):
    with warnings.catch_warnings(action="error"):
        assert cgp.score(tree, tills(python=in_python)).tolist() == by_hand(step)
        assert pushgp.score(program, tills(python=in_python)).tolist() == by_hand(step)


@pytest.mark.parametrize("in_python", [False, True])
def test_an_exception_names_the_instruction_the_case_and_the_step(in_python):
    message = r"fill\(state, 3\) failed in case 0, at time step 2: IndexError"
    with pytest.raises(PushError, match=message) as raised:
        cgp.score("progn2(pay(1, 0), fill(total))", tills(python=in_python))
    assert isinstance(raised.value.__cause__, IndexError)
    with pytest.raises(PushError, match=r"fill\(state, 3\) failed in case 3, at time step 0"):
        pushgp.score(["()", "(total fill)"], tills(python=in_python))


def test_random_instructions_differ_by_time_step_and_not_by_batch():
    program = "(integer.rand false pay)"
    alone = pushgp.score(program, tills(), seed=5)
    assert pushgp.score(["(square)", program], tills(), seed=5)[1].tolist() == alone[0].tolist()
    episode = pushgp.replay(program, tills(), 2, seed=5)
    assert episode.error == alone[0, 2]
    assert len({call.arguments for call in episode.trace}) > 1


@dataclass
class Dial:
    place: int


def new_dial(case):
    return Dial(case)


def turn(dial):
    dial.place = (dial.place * dial.place + 1) % 101


def reading(dial):
    return dial.place


@pytest.mark.parametrize("time_steps, max_actions", [(50, None), (90, 131), (64, 1000), (70, 1)])
def test_skipping_cycles_changes_no_result(time_steps, max_actions):
    limits = {"time_steps": time_steps, "max_actions": max_actions}
    problem = pushgp.AgentProblem(new_dial, [turn], reading, cases=101, **limits)
    dials = [*map(Dial, range(101))]
    for _ in range(min(2 * time_steps, max_actions or 1000)):
        for dial in dials:
            turn(dial)
    wanted = [[dial.place for dial in dials]]
    assert cgp.score("progn2(turn, turn)", problem).tolist() == wanted
    assert pushgp.score("(turn turn)", problem).tolist() == wanted


def test_a_field_is_never_cut_down_to_its_annotation():
    def turn(dial):
        dial.place += 0.5

    problem = pushgp.AgentProblem(new_dial, [turn], reading, time_steps=3)
    with pytest.warns(UserWarning, match="cannot compile `turn`.*field `place`"):
        assert cgp.score("turn", problem).tolist() == [[1.5]]


def test_two_problems_may_share_a_spelling():
    def turn(dial, by: int):
        dial.place += by

    first = pushgp.Run(pushgp.AgentProblem(new_dial, [turn], reading, python=True))
    second = pushgp.Run(pushgp.AgentProblem(new_dial, [globals()["turn"]], reading))
    assert [run.score(["(7 turn)"]).item() for run in (first, second, first)] == [7, 1, 7]


@SYSTEMS
def test_a_state_may_be_any_python_value(system):
    def write_a(letters):
        letters.append("a")

    def write_b(letters):
        letters.append("b")

    def wrong(letters):
        return sum(a != b for a, b in zip("abba", [*letters, *"----"], strict=False))

    problem = pushgp.AgentProblem(lambda case: [], [write_a, write_b], wrong, max_actions=4)
    with pytest.warns(UserWarning, match="plain Python, because its states"):
        result = system.evolve(problem, population=100, seed=1)
    assert result.solved and system.replay(result, problem).state == list("abba")


def unannotated(till, amount): ...
def wordy(till) -> str: ...
def silent(till) -> float: ...
def stateless(): ...


@pytest.mark.parametrize(
    "change, message",
    [
        ({"instructions": [unannotated]}, "`unannotated`: annotate its parameter `amount`"),
        ({"instructions": [wordy]}, "`wordy`: annotate its result"),
        ({"instructions": [stateless]}, "must take the state"),
        ({"instructions": [lambda till: None]}, "written with `def`"),
        ({"instructions": [pay, pay]}, "two instructions are named 'pay'"),
        ({"instructions": []}, "at least one instruction"),
        ({"instructions": pay}, "a list of functions"),
        ({"advance": pay}, "at most one output"),
        ({"time_steps": 0}, "time_steps must be a whole number"),
        ({"cases": [1]}, "cases must be a whole number"),
        ({"start": Till(np.zeros(3))}, "start must be a function"),
        ({"start": lambda case: 1 / (case - 2)}, "failed to start case 2: ZeroDivisionError"),
        ({"error": lambda till: -1}, "in case 0, after time step 2: .* cannot be negative"),
        ({"instructions": [silent, total]}, r"silent\(state\) failed .* None, which is not float"),
        ({"functions": "progn9"}, "unknown function of an agent's trees 'progn9'"),
    ],
)
def test_mistakes_are_named(change, message):
    with pytest.raises(PushError, match=message):
        problem = replace(tills(python=True), **change)
        cgp.score("silent" if silent in problem.instructions else "total", problem)


USING_THE_EXAMPLE = """
from pathlib import Path
import cgp, push, pushgp
from own_agent import PARKING

for system, best in (pushgp, "best.push"), (cgp, "best.txt"):
    out = Path(system.__name__ + "-run")
    one = system.evolve(PARKING, population=500, seed=1, workers=1, out=out)
    two = system.evolve("own_agent:PARKING", population=500, seed=1, workers=2)
    assert one.solved and (one.program, one.table()) == (two.program, two.table())
    assert pushgp.resume(out).program == one.program
    for case in range(8):
        rover = system.replay(out / best, PARKING, case).state
        assert abs(rover.distance) + abs(rover.speed) <= 0.05
"""


def test_the_example_saves_reloads_and_repeats_on_any_workers(tmp_path):
    example = shutil.copy(ROOT / "examples/own_agent.py", tmp_path)
    assert len((tmp_path / example).read_text("utf-8").splitlines()) <= 50
    done = python(USING_THE_EXAMPLE, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    done = python("import pushgp; pushgp.resume('cgp-run')", cwd=tmp_path)
    assert "own_agent" in done.stderr and "not imported" in done.stderr
    done = python(
        "import pushgp; pushgp.resume('pushgp-run', imports='own_agent.py')", cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
