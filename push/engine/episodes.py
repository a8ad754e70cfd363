"""An episode is one program's turn in one case of a simulation. Push and trees share its rules.

A simulation is a table of *operations*: kernels of the world, which take their operands from
`values` and leave any result in its first place. The user's functions are compiled into one such
table, and another calls them in Python. If compiled code raises, the episode starts again in
Python, which gives the exact answer or the true exception.

A compiled episode that comes back to an earlier state must repeat itself, so whole periods of it
are skipped. That changes no result.
"""

from collections.abc import Callable
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numba
import numpy as np
from numba import types

from push.engine.heap import view_words
from push.native import Pointer, compiled, copy, inline, kernel
from push.native.memory import viewer
from push.native.primitives import call
from push.native.user_functions import callback

MOST_OPERANDS = 6
LARGEST_INTEGER = 2.0**53  # Values travel as floats, which hold integers exactly up to here.

# The first operations. The problem's instructions follow them.
START, ADVANCE, ERROR, FIRST_INSTRUCTION = range(4)

# How an episode stands. UNANSWERED earns the penalty, and FAILED says that compiled code raised.
RUNNING, OVER, UNANSWERED, FAILED = range(4)

_INTEGER_FIELDS = (
    "status",
    "case",
    "time_step",
    "time_steps",  # the most that an episode may take
    "actions_left",
    "max_actions",
    "advances",  # whether the simulation has the operation ADVANCE
    "needs_answer",  # whether that takes the program's output
    "operation",  # the one that is running
    "operation_count",
    "table",  # the address of the table in use, which is one of the next two
    "first_table",  # compiled, if the simulation can be
    "python_table",
    "values",  # the address of the running operation's operands
    "state",  # the address of the compiled state
    "starts",  # the address of each case's first state
    "state_words",  # its size
    "scalar_words",  # how many of those words, from the first, are not in arrays
    "snapshot",  # the address of a copy of an earlier state, in the search for a cycle
    "snapshot_step",  # the time step that it preceded, or 0 if it is of no more use
    "snapshot_actions",  # and how many actions were left then
    "program",  # for trees, the address of the one that is running
    "server",  # the key in `SERVERS` of what runs operations in Python
)
WORLD = np.dtype([*((name, np.int64) for name in _INTEGER_FIELDS), ("penalty", np.float64)])
WORLD_TYPE = numba.from_dtype(WORLD)
World: TypeAlias = Any

view_worlds = viewer(WORLD)
view_floats = viewer(np.float64)

SERVERS: WeakValueDictionary[int, Callable[[], None]] = WeakValueDictionary()


def _serve(key: int) -> int:
    SERVERS[key]()
    return 0


_call_server = callback(_serve, types.int64, "episodes")


@kernel
def in_python(world: World) -> None:
    """Have Python run the operation."""
    _call_server((world.server,))


@inline
def values(world: World) -> Pointer:
    """Return the running operation's operands."""
    return view_floats(world.values, MOST_OPERANDS)


@inline
def perform(world: World, operation: int) -> None:
    """Run an operation on the operands in `values`."""
    world.operation = operation
    call(view_words(world.table, world.operation_count)[operation], world)


@inline
def begin(world: World, case: int) -> None:
    """Start an episode in a case's first state."""
    world.case = case
    _restart(world, world.first_table)


@compiled
def _restart(world: World, table: int) -> None:
    world.table = table
    world.status = RUNNING
    world.time_step = world.snapshot_step = 0
    world.actions_left = world.max_actions
    perform(world, START)


@inline
def next_time_step(world: World, has_answer: bool, is_repeatable: bool) -> bool:
    """End a time step, whose answer is in `values`, and return whether another follows.

    `is_repeatable` says that the program is sure to do the same again from the same state.
    """
    if world.advances and world.status == RUNNING:
        if world.needs_answer and not has_answer:
            world.status = UNANSWERED
        else:
            perform(world, ADVANCE)
    world.time_step += 1
    if world.status != RUNNING:
        return False
    if is_repeatable and world.state_words and world.table == world.first_table:
        _watch_for_cycle(world)
    return bool(world.time_step < world.time_steps)


@inline
def _watch_for_cycle(world: World) -> None:
    """Compare the state with that of the last time step that was a power of 2 (Brent 1980)."""
    state = view_words(world.state, world.state_words)
    snapshot = view_words(world.snapshot, world.state_words)
    if world.snapshot_step and _agree(state, snapshot, 0, world.scalar_words):
        # The arrays may be large, so they are compared only once for each snapshot.
        if _agree(state, snapshot, world.scalar_words, world.state_words):
            _skip_periods(world)
        world.snapshot_step = 0
    elif not world.time_step & (world.time_step - 1):
        copy(snapshot, 0, state, 0, world.state_words)
        world.snapshot_step = world.time_step
        world.snapshot_actions = world.actions_left


@inline
def _agree(one: Pointer, other: Pointer, start: int, stop: int) -> bool:
    differences = 0
    for index in range(start, stop):
        differences |= one[index] ^ other[index]
    return not differences


@compiled
def _skip_periods(world: World) -> None:
    """Pass over as many whole repeats of what followed the snapshot as the limits allow."""
    period = world.time_step - world.snapshot_step
    actions = world.snapshot_actions - world.actions_left
    repeats = (world.time_steps - world.time_step) // period
    if actions:
        repeats = min(repeats, (world.actions_left - 1) // actions)
    world.time_step += repeats * period
    world.actions_left -= repeats * actions


@compiled
def conclude(world: World) -> bool:
    """Put the episode's error in `values`, or else start it again in Python and return false."""
    if world.status == UNANSWERED:
        values(world)[0] = world.penalty
    elif world.status != FAILED:
        perform(world, ERROR)
    if world.status != FAILED:
        return True
    _restart(world, world.python_table)
    return False
