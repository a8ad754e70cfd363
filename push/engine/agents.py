"""This module lets Push programs act in a simulation.

A state belongs to one case and changes in place, so the machine is given a single case. Its
`writer` then has it run the same job again, for each time step of each of the program's episodes.
"""

from typing import Any

import numpy as np

from push.engine.episodes import (
    MOST_OPERANDS,
    RUNNING,
    begin,
    conclude,
    next_time_step,
    perform,
    values,
    view_floats,
    view_worlds,
)
from push.engine.heap import mark, shared, view_words, word_of
from push.engine.layout import MARKS, NUMBER, PROTECTED, Machine
from push.engine.scalars import decode_float, encode_float, encode_integer, number_range
from push.engine.stacks import depth, drop, fits, has, peek, push
from push.errors import PushError
from push.language.opcodes import BOOLEAN, EXEC, INTEGER, OPCODES
from push.language.rng import mix
from push.native import compiled, inline, kernel, pointer
from push.native.memory import viewer

NO_STACK = -1

# What an opcode does in the simulation at hand. Its operation is 0 if it is not an instruction
# there. A result on EXEC means that the operation chooses between the next two items.
USE = np.dtype(
    [
        ("operation", np.int64),
        ("result", np.int64),
        ("count", np.int64),
        ("stacks", np.int64, MOST_OPERANDS),  # of the operands, in order
        ("needs", np.int64, BOOLEAN + 1),  # how many of them are on each stack
    ]
)

# The machine's `agent` is the address of one of these. The first four fields are addresses too.
_FIELDS = "world", "uses", "cases", "errors", "case_count", "position", "output", "seed"
BATCH = np.dtype([(name, np.int64) for name in _FIELDS])

_view_uses = viewer(USE)
_view_batches = viewer(BATCH)

_NO_WORLD = (
    "the program has an instruction of an agent, which runs only in that agent's own problem; "
    "use pushgp.replay or pushgp.score"
)


@kernel
def act(m: Machine) -> None:
    """Run one of an agent's instructions. It is the entry of them all."""
    m.reason = 0
    m.unrepeatable = True
    if not m.agent:
        raise PushError(_NO_WORLD)
    batch = _view_batches(m.agent, 1)[0]
    use = _view_uses(batch.uses, OPCODES)[m.slot & (OPCODES - 1)]
    if not use.operation:
        raise PushError(_NO_WORLD)
    world = view_worlds(batch.world, 1)[0]
    if world.status == RUNNING and _can_run(m, use):
        for index in range(use.count - 1, -1, -1):
            values(world)[index] = _pop(m, pointer(use.stacks)[index])
        perform(world, use.operation)
        if world.status == RUNNING and use.result != NO_STACK:
            _give(m, use.result, values(world)[0])
    if world.status != RUNNING:
        drop(m, EXEC, depth(m, EXEC))


@inline
def _can_run(m: Machine, use: Any) -> bool:
    needs = pointer(use.needs)
    for stack in range(BOOLEAN + 1):
        if needs[stack] and not has(m, stack, needs[stack]):
            return False
    if use.result == EXEC:
        return has(m, EXEC, 2)
    return use.result == NO_STACK or needs[use.result] != 0 or fits(m, use.result, 1)


@inline
def _pop(m: Machine, stack: int) -> float:
    handle = peek(m, stack, 0)
    drop(m, stack, 1)
    if stack == BOOLEAN:
        return 1.0 * (handle & 1)
    word = word_of(m, handle, 0)
    return 1.0 * word if stack == INTEGER else decode_float(word)


@inline
def _give(m: Machine, stack: int, value: float) -> None:
    if stack == EXEC:
        handle = peek(m, EXEC, 0 if value else 1)
        drop(m, EXEC, 2)
    elif stack == BOOLEAN:
        handle = -int(value)
    else:
        if stack == INTEGER:
            word, _, clamped = encode_integer(number_range(m), int(value))
        else:
            word, _, clamped = encode_float(number_range(m), value)
        mark(m, NUMBER, -int(clamped))
        handle = shared(m, word)
    push(m, handle, stack)


@kernel
def begin_batch(m: Machine) -> None:
    """Start the first program's first episode."""
    _begin_episode(m, _view_batches(m.agent, 1)[0])


@kernel
def end_time_step(m: Machine) -> None:
    """Advance the world after a run of the program. Only its last episode lets the job end."""
    batch = _view_batches(m.agent, 1)[0]
    world = view_worlds(batch.world, 1)[0]
    marks = pointer(m.marks)
    has_answer = batch.output != NO_STACK and depth(m, batch.output) > 0
    if has_answer:
        values(world)[0] = _pop(m, batch.output)
    if m.strict and marks[NUMBER] | marks[PROTECTED]:
        has_answer = False
    for index in range(MARKS):
        marks[index] = 0
    m.fuel -= 10
    if next_time_step(world, has_answer, not m.used_random) or not conclude(world):
        _seed_time_step(m, batch)
        m.lanes = 0  # The case is still waiting, so the program starts again.
        return
    errors = view_floats(batch.errors, m.last_job * batch.case_count)
    errors[m.job * batch.case_count + batch.position] = values(world)[0]
    batch.position += 1
    if batch.position < batch.case_count:
        m.lanes = 0
    elif m.job + 1 < m.last_job:
        batch.position = 0
    else:
        return
    _begin_episode(m, batch)


@compiled
def _begin_episode(m: Machine, batch: Any) -> None:
    case = view_words(batch.cases, batch.case_count)[batch.position]
    begin(view_worlds(batch.world, 1)[0], case)
    _seed_time_step(m, batch)


@inline
def _seed_time_step(m: Machine, batch: Any) -> None:
    """Give each time step of each case its own random numbers."""
    world = view_worlds(batch.world, 1)[0]
    m.seed = mix(mix(batch.seed, world.case), world.time_step)
