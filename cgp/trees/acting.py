"""Running a tree as an agent: left to right, and into only the branches that are taken.

A tree runs as linked steps, each of which says where its value goes and which step follows. A
sequence then costs nothing, and a time step needs no stack of calls. Much of an evolved tree never
runs, so a subtree is linked only when it is first reached.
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
from push.native.records import address_of_items
from pushgp.problems.agents.compiling import Kernels, guarded_address, operand_reader, write_float

# How a label runs its arguments. CALL runs them all and then an operation. SEQUENCE only runs them.
# TEST runs an operation, and CHOICE its first argument, to pick one of the last two.
CALL, SEQUENCE, TEST, CHOICE, CONSTANT = range(5)
LABEL = np.dtype([("form", np.int64), ("operation", np.int64)])

# There is a step for each node, and one for the end. A subtree's is the first that it runs.
STEP = np.dtype(
    [
        ("operation", np.int64),  # or one of the four below
        ("values", np.int64),  # the address of its operands, and of its result
        ("then", np.int64),  # the address of the next step
        ("otherwise", np.int64),  # the next step of a branch whose value is not above 0
        ("value", np.int64),  # a constant's bits, or the node of a subtree that is not yet linked
    ]
)
_CONSTANT, _NOTHING, _UNLINKED, _END = -1, -2, -3, -4
_RAN = -1  # in place of a status: the tree has run to its end
_STEP_BYTES = STEP.itemsize
_NODE_BYTES = tree.NODE.itemsize

# The world's `program` is the address of one of these, whose first three fields are addresses.
PROGRAM = np.dtype(
    [(name, np.int64) for name in ("steps", "nodes", "labels", "size", "label_count")]
)

_view_steps = viewer(STEP)
_view_programs = viewer(PROGRAM)
_view_labels = viewer(LABEL)
_view_nodes = viewer(tree.NODE)


class Actor(NamedTuple):
    """One thread's means of running trees in a simulation. Kernels take the whole tuple."""

    world: int  # its address
    living: int  # from `living_address`, or 0 if the simulation runs in Python
    labels: NDArray[np.void]  # what each `op` does
    steps: NDArray[np.void]  # room for those of the largest tree
    program: NDArray[np.void]  # room for one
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
def _load(actor: Actor, world: World, nodes: Pointer, root: int) -> None:
    """Make a tree the world's program."""
    world.program = actor.program.ctypes.data
    program = actor.program[0]
    program.steps = actor.steps.ctypes.data
    program.nodes = address_of_items(nodes) + root * _NODE_BYTES
    program.labels = actor.labels.ctypes.data
    program.size = tree.size(nodes, root)
    program.label_count = len(actor.labels)
    actor.steps[program.size].operation = _END
    _defer(program, 0, world.values, program.steps + program.size * _STEP_BYTES)


@inline
def _defer(program: Any, node: int, values: int, then: int) -> int:
    """Give a subtree a step that will link it, and return that step's address."""
    step = _view_steps(program.steps, program.size)[node]
    step.operation = _UNLINKED
    step.value = node
    step.values = values
    step.then = then
    return int(program.steps + node * _STEP_BYTES)


@compiled
def _link(program: Any, step: Any) -> None:
    """Turn a subtree's step into the first that it runs, and make those that may come next."""
    nodes = _view_nodes(program.nodes, program.size)
    labels = _view_labels(program.labels, program.label_count)
    at = step.value
    while True:
        label = labels[nodes[at]["op"]]
        first, end = at + 1, tree.end(nodes, at)
        if first == end:
            step.operation = _CONSTANT if label.form == CONSTANT else label.operation
            step.value = nodes[at]["value"]
            step.otherwise = step.then
            return
        if label.form == TEST:
            _branch(program, nodes, step, label.operation, first)
            return
        if label.form != SEQUENCE:
            # The first argument takes over this step, which leaves its own free for the node.
            own = _view_steps(program.steps, program.size)[first]
            step.then = _defer(program, first, step.values, step.then)
            own.operation = label.operation
            own.otherwise = own.then
            if label.form == CHOICE:
                _branch(program, nodes, own, _NOTHING, tree.end(nodes, first))
        if label.form != CHOICE:
            _queue(program, nodes, step, at, 8 * (label.form == CALL))
        at = first


@inline
def _branch(program: Any, nodes: Pointer, step: Any, operation: int, first: int) -> None:
    """Have a step choose between the subtree at `first` and the one after it."""
    step.operation = operation
    step.otherwise = _defer(program, tree.end(nodes, first), step.values, step.then)
    step.then = _defer(program, first, step.values, step.then)


@inline
def _queue(program: Any, nodes: Pointer, step: Any, parent: int, spacing: int) -> None:
    """Have a node's later arguments follow a step, with their values that many bytes apart."""
    after, place, last = step.then, step.values, step
    argument = tree.end(nodes, parent + 1)
    while argument < tree.end(nodes, parent):
        place += spacing
        last.then = _defer(program, argument, place, after)
        last = _view_steps(program.steps, program.size)[argument]
        argument = tree.end(nodes, argument)


@inline
def _take_step(world: World, state: Any, address: int) -> tuple[int, int]:
    """Take any step, with operations called by address. Return the status and the next step."""
    step = _view_steps(address, 1)[0]
    if step.operation == _END:
        return _RAN, address
    if step.operation == _UNLINKED:
        _link(_view_programs(world.program, 1)[0], step)
        return RUNNING, address
    bottom = world.values
    world.values = step.values
    if step.operation >= 0:
        perform(world, step.operation)
    elif step.operation == _CONSTANT:
        values(world)[0] = as_float(step.value)
    following = step.then if values(world)[0] > 0 else step.otherwise
    world.values = bottom
    return world.status, following


def _including(number: int, body: Any, is_test: bool, other_steps: Any) -> Any:
    """Make a `_take_step` that has one more instruction compiled into it."""

    @inline
    def take_step(world: World, state: Any, address: int) -> tuple[int, int]:
        step = _view_steps(address, 1)[0]
        if step.operation != number:
            return other_steps(world, state, address)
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
        first = _view_programs(world.program, 1)[0].steps
        while True:
            address, status = first, world.status
            while status == RUNNING:
                status, address = take_step(world, state, address)
            world.status = RUNNING if status == _RAN else status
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
    _load(actor, world, nodes, root)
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
        _load(actor, world, pointer(nodes), roots[number])
        for index in range(len(actor.cases)):
            out[number, index] = _episode(actor, world, actor.cases[index])
