"""Running a tree as an agent: left to right, and into only the branches that are taken.

A tree is first linked into steps, each of which says where its value goes and which step follows.
A sequence then costs nothing, and a time step needs no stack of calls.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.trees.functions import Function
from push.engine.episodes import (
    FIRST_INSTRUCTION,
    MOST_OPERANDS,
    RUNNING,
    WORLD_TYPE,
    World,
    begin,
    conclude,
    next_time_step,
    perform,
    values,
    view_floats,
    view_worlds,
)
from push.language import tree
from push.native import Pointer, compiled, inline, kernel, pointer
from push.native.compiler import address_of
from push.native.memory import viewer
from push.native.primitives import as_float, call
from pushgp.problems.agents.compiling import Kernels, guarded_address, operand_reader, write_float

# How a label runs its arguments. CALL runs them all and then an operation. SEQUENCE only runs them.
# TEST runs an operation, and CHOICE its first argument, to pick one of the last two.
CALL, SEQUENCE, TEST, CHOICE, CONSTANT = range(5)
LABEL = np.dtype([("form", np.int64), ("operation", np.int64)])

STEP = np.dtype(
    [
        ("operation", np.int64),  # or one of the two below
        ("values", np.int64),  # the address of its operands, and of its result
        ("then", np.int64),  # the address of the next step
        ("otherwise", np.int64),  # the next step of a branch whose value is not above 0
        ("first", np.int64),  # the first step of its subtree
        ("value", np.float64),  # a constant's
    ]
)
_CONSTANT, _NOTHING = -1, -2
_END = 0
_STEP_BYTES = STEP.itemsize
_view_steps = viewer(STEP)


class Actor(NamedTuple):
    """One thread's means of running trees in a simulation. Kernels take the whole tuple."""

    world: int  # its address
    living: int  # from `living_address`, or 0 if the simulation runs in Python
    labels: NDArray[np.void]  # what each `op` does
    steps: NDArray[np.void]  # room for those of the largest tree
    cases: NDArray[np.int64]


@cache
def operation_for(function: Function) -> int:
    """Compile a built-in numeric function as an operation, and return its address."""
    body = inline(function.body)
    read = operand_reader([float] * function.arity)

    def operation(world: World) -> None:
        world.status = write_float(values(world), body(*read(values(world), None)))

    return address_of(kernel(operation), WORLD_TYPE)


@compiled
def _link(actor: Actor, nodes: Pointer, root: int, bottom: int) -> int:
    """Make a step of each node, with values from the address `bottom` up. Return the first."""
    labels, steps = pointer(actor.labels), pointer(actor.steps)
    base = np.int64(actor.steps.ctypes.data)
    size = tree.size(nodes, root)
    for at in range(size - 1, -1, -1):
        is_first = tree.size(nodes, root + at) == 1 or labels[nodes[root + at]["op"]].form == TEST
        steps[at].first = base + at * _STEP_BYTES if is_first else steps[at + 1].first
    steps[0].values = bottom
    steps[0].then = _END
    for at in range(size):
        node, step = nodes[root + at], steps[at]
        label = labels[node["op"]]
        itself = base + at * _STEP_BYTES
        step.operation = label.operation
        after = step.otherwise = step.then
        if label.form == CONSTANT:
            step.operation = _CONSTANT
            step.value = as_float(node["value"])
        child, end, place = at + 1, at + node["size"], step.values
        if label.form == CHOICE:
            step.operation = _NOTHING
            steps[child].values = place
            steps[child].then = itself
            child += tree.size(nodes, root + child)
        is_branch = label.form == TEST or label.form == CHOICE
        if is_branch:
            step.then = steps[child].first
            step.otherwise = steps[child + tree.size(nodes, root + child)].first
        while child < end:
            sibling = child + tree.size(nodes, root + child)
            steps[child].values = place
            if sibling < end and not is_branch:
                steps[child].then = steps[sibling].first
            else:
                steps[child].then = itself if label.form == CALL else after
            place += 8 * (label.form == CALL)
            child = sibling
    return int(steps[0].first)


@inline
def _take_step(world: World, state: Any, step: Any) -> tuple[int, int]:
    """Take any step, with operations called by address. Return the status and the next step."""
    bottom = world.values
    world.values = step.values
    if step.operation >= 0:
        perform(world, step.operation)
    elif step.operation == _CONSTANT:
        values(world)[0] = step.value
    following = step.then if values(world)[0] > 0 else step.otherwise
    world.values = bottom
    return world.status, following


def _including(number: int, body: Any, is_test: bool, other_steps: Any) -> Any:
    """Make a `_take_step` that has one more instruction compiled into it."""

    @inline
    def take_step(world: World, state: Any, step: Any) -> tuple[int, int]:
        if step.operation != number:
            return other_steps(world, state, step)
        operands = view_floats(step.values, MOST_OPERANDS)
        status = body(world, state, operands)
        if is_test and not operands[0]:
            return status, step.otherwise
        return status, step.then

    return take_step


def _living(take_step: Any, state_of: Any) -> Any:
    """Make the function that runs all the time steps of an episode that has begun."""

    @inline
    def live(world: World) -> None:
        state = state_of(world)
        while True:
            address, status = world.program, world.status
            while address != _END and status == RUNNING:
                status, address = take_step(world, state, _view_steps(address, 1)[0])
            world.status = status
            if not next_time_step(world, True, True):
                return

    return live


_live_by_address = _living(_take_step, inline(lambda world: 0))


def living_address(kernels: Kernels, tests: Sequence[bool]) -> int:
    """Compile the running of an episode, with a simulation's instructions as part of it."""
    take_step = _take_step
    for number, (body, is_test) in enumerate(zip(kernels.bodies, tests, strict=True)):
        take_step = _including(FIRST_INSTRUCTION + number, body, is_test, take_step)
    return guarded_address(_living(take_step, kernels.state_of))


@compiled
def _episode(actor: Actor, world: World, case: int) -> float:
    """Run the linked tree in one case, and return its error."""
    begin(world, case)
    if actor.living:
        call(actor.living, world)
    if not actor.living or not conclude(world):
        _live_by_address(world)
        conclude(world)
    return float(values(world)[0])


@inline
def total_error(actor: Actor, nodes: Pointer, root: int) -> float:
    """Return the tree's error in all the actor's cases."""
    world: Any = view_worlds(actor.world, 1)[0]
    world.program = _link(actor, nodes, root, world.values)
    total = 0.0
    for index in range(len(actor.cases)):
        total += _episode(actor, world, actor.cases[index])
    return total


@kernel
def run_episodes(
    actor: Actor, nodes: tree.Nodes, roots: NDArray[np.int64], out: NDArray[np.float64]
) -> None:
    """Write errors to `out[tree, case]`."""
    world: Any = view_worlds(actor.world, 1)[0]
    for number in range(len(roots)):
        world.program = _link(actor, pointer(nodes), roots[number], world.values)
        for index in range(len(actor.cases)):
            out[number, index] = _episode(actor, world, actor.cases[index])
