"""The interpreter's loop runs each program on each block of cases, a group at a time."""

import numpy as np
from numpy.typing import NDArray

from push.engine import groups
from push.engine.heap import allocate_nodes, mark, nodes, pause, table, words
from push.engine.layout import (
    DONE,
    FULL,
    GROUP_ENDED,
    LANES,
    MARKS,
    OUTPUT_FULL,
    PAUSED,
    STEPS,
    UNCOMPILED,
    Machine,
)
from push.engine.stacks import depth, items, open_list, pass_over, peek, push, push_if_room
from push.language import tree
from push.language.opcodes import CODE, EXEC, INTEGER, LIST, OPCODES, STACKS, TYPE
from push.language.values import START
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.primitives import call, count_bits

FUEL = 2**21  # about 20 ms of work
CASES = LANES  # where the cases start in the heap: each input's stack, then each block's handles


@kernel
def run_jobs(m: Machine, programs: tree.Nodes, roots: NDArray[np.int64]) -> int:
    """Work on the jobs until something needs Python, and return the reason.

    Calling it again resumes the work.
    """
    blocks = (m.cases + LANES - 1) // LANES
    program, block = divmod(m.job, blocks)
    m.status, m.fuel = PAUSED, FUEL
    while m.job < m.last_job:
        if not m.lanes:
            _next_group(m, pointer(programs), roots[program], block)
        if not advance(m):
            return int(m.status)
        if not m.writer:
            return GROUP_ENDED
        m.first_answer = program * m.cases + block * LANES
        call(m.writer, m)
        if m.status == OUTPUT_FULL:
            return OUTPUT_FULL
        if end_group(m):
            program, block = (program, block + 1) if block + 1 < blocks else (program + 1, 0)
    return DONE


@kernel
def end_group(m: Machine) -> bool:
    """Finish with the running group, and return whether that ended the job."""
    m.waiting &= ~m.lanes
    m.lanes = 0
    m.job += not m.waiting
    return not m.waiting


@compiled
def advance(m: Machine) -> bool:
    """Run the group to its end, or return false if the kernel must pause first."""
    entries, code, addresses = items(m, EXEC), nodes(m), table(m)
    while depth(m, EXEC):
        at = entries[depth(m, EXEC) - 1] & START
        op = code[at]["op"]
        if m.steps >= m.step_limit and op >= LIST:
            mark(m, STEPS, -1)
            break
        if m.fuel <= 0:
            return False
        pass_over(m, 1)
        m.current, m.slot, m.steps, m.fuel = at, m.row + op, m.steps + 1, m.fuel - 1
        if m.slot == LIST:  # a third of all steps in loops, and worth sparing the call
            open_list(m)
        else:
            call(addresses[m.slot], m)
    return True


@inline
def _next_group(m: Machine, programs: Pointer, root: int, block: int) -> None:
    """Resume the latest group that was split off, or else start the cases that are waiting."""
    if m.status == FULL:  # the group that filled the heap has just ended
        m.status = PAUSED
    m.era += 1
    if m.saved:
        m.top = m.saved  # all that came later belonged to groups that have ended
        groups.load(m, m.saved)
        return
    if not m.waiting:
        m.width = min(LANES, m.cases - block * LANES)
        m.waiting = ~(-2 << (m.width - 1))
        for index in range(MARKS):
            pointer(m.marks)[index] = 0
    _begin(m, programs, root, block)


@inline
def _begin(m: Machine, programs: Pointer, root: int, block: int) -> None:
    """Start the program on `m.width` of the waiting cases."""
    if m.origin:
        groups.load(m, m.origin)
    else:
        m.steps = m.row = m.quoting_name = m.singles = 0
        for stack in range(STACKS):
            pointer(m.depths)[stack] = 0
    m.lanes = m.waiting
    for _ in range(count_bits(m.waiting) - m.width):
        m.lanes &= m.lanes - 1
    m.alone = count_bits(m.lanes) == 1
    points = tree.size(programs, root)
    m.top, m.ceiling = m.floor, m.floor + 2 * points + m.room
    program = allocate_nodes(m, points)
    copy(nodes(m), program, programs, root, points)
    m.inputs = CASES + m.input_count + block * (m.input_count + 1)
    for index in range(m.input_count * m.push_inputs):
        push_input(m, index)
    if m.push_code:
        push_if_room(m, program, CODE)
    push(m, program, EXEC)


@inline
def push_input(m: Machine, index: int) -> None:
    push_if_room(m, words(m)[m.inputs + 1 + index], words(m)[CASES + index])


@inline
def dispatch(m: Machine, slot: int) -> None:
    """Run another entry of the table in place of the running instruction."""
    m.slot = slot
    call(table(m)[slot], m)


@kernel
def uncompiled(m: Machine) -> None:
    """Stand in for an instruction until Python has compiled it. The step is then repeated."""
    groups.repeat(m)
    pause(m, UNCOMPILED)


@kernel
def inherited(m: Machine) -> None:
    """Run a Push1 instruction that the top type lacks, on the next type down that has it."""
    op, lacking, stack = m.slot % OPCODES, table(m)[m.slot], INTEGER
    for below in range(1, depth(m, TYPE)):
        m.fuel -= 1
        if table(m)[peek(m, TYPE, below) * OPCODES + op] != lacking:
            stack = peek(m, TYPE, below)
            break
    dispatch(m, stack * OPCODES + op)
