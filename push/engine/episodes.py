"""An episode is one program's turn in one case of a simulation. Push and trees share its rules.

A simulation is a table of *operations*: kernels of the world, which take their operands from
`values` and leave any result in its first place. The user's functions are compiled into one such
table, and another calls them in Python. If compiled code raises, the episode starts again in
Python, which gives the exact answer or the true exception.
"""

from collections.abc import Callable
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numba
import numpy as np
from numba import types

from push.engine.heap import view_words
from push.native import Pointer, compiled, inline, kernel
from push.native.memory import viewer
from push.native.primitives import call
from push.native.users import callback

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
    "program",  # for trees, the address of the first step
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
    world.time_step = 0
    perform(world, START)


@inline
def next_time_step(world: World, has_answer: bool) -> bool:
    """End a time step, whose answer is in `values`, and return whether another follows."""
    if world.advances and world.status == RUNNING:
        if world.needs_answer and not has_answer:
            world.status = UNANSWERED
        else:
            perform(world, ADVANCE)
    world.time_step += 1
    return bool(world.status == RUNNING and world.time_step < world.time_steps)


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
