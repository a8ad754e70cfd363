"""Turning a simulation's functions into kernels of the world."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from push.engine.episodes import (
    FAILED,
    LARGEST_INTEGER,
    OVER,
    RUNNING,
    UNANSWERED,
    WORLD_TYPE,
    World,
    values,
)
from push.native import Pointer, copy, inline
from push.native.compiler import Compiled, address_of
from push.native.helpers import with_helpers
from push.native.internals import is_ours
from push.native.loops import unrolled
from push.native.memory import viewer
from push.native.records import record_type, record_viewer
from push.native.user_functions import compile_checked
from pushgp.problems.agents.operations import Operation

_TYPES = {int: types.int64, float: types.float64, bool: types.boolean}
_RESULTS: dict[type | None, Any] = {
    None: types.NoneType,
    bool: types.Boolean,
    int: types.Boolean | types.Integer,
    float: types.Boolean | types.Integer | types.Float,
}
_view_bytes = viewer(np.uint8)


class NotCompiled(Exception):
    """One of the functions has to run in Python."""


class Kernels(NamedTuple):
    """A simulation in compiled code."""

    starts: NDArray[np.void]  # each case's first state
    table: list[int]  # the operations' addresses
    state_of: Any  # `state_of(world)`
    # For kernels that would rather include the instructions than call them by address. Each
    # `body(world, state, values)` returns the episode's status, and may raise.
    bodies: list[Any]


def compile_simulation(
    starts: NDArray[np.void],
    done: Operation,
    advance: Operation,
    error: Operation,
    instructions: Sequence[Operation],
) -> Kernels:
    """Compile the operations for states like these."""
    record = record_type(starts.dtype)
    view = record_viewer(record)
    state_of = inline(lambda world: view(world.state))
    is_done = _compiled(done, record)
    advancing = _acting(advance, _compiled(advance, record), is_done, is_action=False)
    bodies = [
        _acting(each, _compiled(each, record), is_done, each.is_action) for each in instructions
    ]
    scoring = _scoring(_compiled(error, record))
    operations = [
        _starting(starts.itemsize, state_of, is_done),
        *(_in_world(body, state_of) for body in (advancing, scoring, *bodies)),
    ]
    return Kernels(starts, [*map(guarded_address, operations)], state_of, bodies)


def _compiled(operation: Operation, record: Any) -> Any:
    function = with_helpers(operation.function)
    if is_ours(function):  # A built-in simulation has no use for the checks, which take time.
        return inline(function)
    checked = compile_checked(function, [record, *(_TYPES[kind] for kind in operation.operands)])
    if checked is None or not isinstance(checked[1], _RESULTS[operation.result]):
        raise NotCompiled  # Python will say what is wrong with a result.
    return checked[0]


def guarded_address(body: Any) -> int:
    """Compile a function of the world into a kernel that notes any exception as FAILED."""

    def operation(world: World) -> None:
        try:
            body(world)
        except Exception:
            world.status = FAILED

    return address_of(Compiled(operation, nogil=True, _nrt=True), WORLD_TYPE)


def _in_world(body: Any, state_of: Any) -> Any:
    @inline
    def operation(world: World) -> None:
        world.status = body(world, state_of(world), values(world))

    return operation


def _starting(size: int, state_of: Any, is_done: Any) -> Any:
    @inline
    def start(world: World) -> None:
        first = _view_bytes(world.starts + world.case * size, size)
        copy(_view_bytes(world.state, size), 0, first, 0, size)
        world.status = OVER if is_done(state_of(world)) else RUNNING

    return start


def _scoring(error: Any) -> Any:
    @inline
    def score(world: World, state: Any, operands: Pointer) -> int:
        found = 1.0 * error(state)
        operands[0] = found if found == found else math.inf
        return FAILED if found < 0 else OVER

    return score


def _acting(operation: Operation, function: Any, is_done: Any, is_action: bool) -> Any:
    read = operand_reader(operation.operands)
    write = _WRITERS[operation.result]

    @inline
    def act(world: World, state: Any, operands: Pointer) -> int:
        status = write(operands, function(state, *read(operands, None)))
        if is_action:
            world.actions_left -= 1
        is_over = status == RUNNING and (is_done(state) or (is_action and not world.actions_left))
        return OVER if is_over else status

    return act


def operand_reader(kinds: Sequence[type]) -> Any:
    """Make a compiled `read(values, None)` that gives a tuple of operands of those types."""
    return unrolled((_READERS[kind], index) for index, kind in enumerate(kinds))


@inline
def _read_integer(operands: Pointer, index: int) -> int:
    return int(min(max(operands[index], -LARGEST_INTEGER), LARGEST_INTEGER))


@inline
def _read_float(operands: Pointer, index: int) -> Any:
    return operands[index]


@inline
def _read_boolean(operands: Pointer, index: int) -> Any:
    return operands[index] > 0


@inline
def _write_nothing(operands: Pointer, result: None) -> int:
    operands[0] = 0.0
    return RUNNING


@inline
def _write_boolean(operands: Pointer, result: bool) -> int:
    operands[0] = 1.0 if result else 0.0
    return RUNNING


@inline
def _write_integer(operands: Pointer, result: int) -> int:
    operands[0] = result
    return RUNNING if abs(1.0 * result) < LARGEST_INTEGER else FAILED


@inline
def write_float(operands: Pointer, result: float) -> int:
    """Leave a result, and return the status. One that is not finite is no answer."""
    operands[0] = result
    return RUNNING if math.isfinite(1.0 * result) else UNANSWERED


_READERS: dict[type, Callable[..., Any]] = {
    int: _read_integer,
    float: _read_float,
    bool: _read_boolean,
}
_WRITERS: dict[type | None, Callable[..., int]] = {
    None: _write_nothing,
    int: _write_integer,
    float: write_float,
    bool: _write_boolean,
}
