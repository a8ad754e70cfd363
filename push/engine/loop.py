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
    SEARCH_WANTED,
    STEPS,
    UNCOMPILED,
    Machine,
)
from push.engine.stacks import depth, items, open_list, peek, push, push_if_room, set_top_run
from push.language import tree
from push.language.opcodes import (
    BOUND,
    CODE,
    DECLARED,
    EXEC,
    INTEGER,
    KEYS,
    LIST,
    OPCODES,
    STACKS,
    TYPE,
    TYPE_BITS,
)
from push.language.values import START
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.primitives import call, count_bits

FUEL = 2**21  # about 20 ms of work
CASES = LANES  # where the cases start in the heap: each input's stack, then each block's handles

# These are counts of steps. They decide when to search for a cycle, which changes no result.
_FIRST_SEARCH = 64
_LONGEST_REST = 2**20
_LEAST_SAVING = 200  # With fewer steps left than this, a search costs more than it saves.
_WORTH_COMPILING = 2**20  # Until this many have gone without it, the search is not compiled.
_NEVER = 2**63 - 1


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
    while depth(m, EXEC) or _push_environment_end(m):
        is_spent = m.steps >= m.step_limit or m.work > m.work_limit
        if is_spent and nodes(m)[next_node(m)]["op"] >= LIST:  # Continuations take no step.
            mark(m, STEPS, -1)
            break
        if m.fuel <= 0:
            return False
        m.deadline = 0 if is_spent else m.step_limit
        if m.steps >= m.next_search:
            _search(m)
        else:
            m.deadline = min(m.deadline, m.next_search)
            _take_steps(m)
        m.work += 0 if m.crowded else m.burden
        m.burden = 0
    return True


@inline
def _push_environment_end(m: Machine) -> bool:
    """If one of Clojush's environments is open, put the instruction that ends it on EXEC.

    `push.instructions.environments` describes how they are kept among the bindings.
    """
    if not (m.clojush and depth(m, KEYS)) or items(m, KEYS)[0] % (1 << TYPE_BITS) != CODE:
        return False
    environment = items(m, BOUND)[0]
    push(m, environment + (tree.size(nodes(m), environment) > 1), EXEC)
    return True


@inline
def _take_steps(m: Machine) -> None:
    """Take one step, and then more until something needs attention."""
    entries = items(m, EXEC)
    while True:
        top = depth(m, EXEC) - 1
        run = entries[top]
        # Most steps leave EXEC alone. Checking that is quicker than waiting to read the next node.
        while True:
            step(m, top, run)
            run += 1
            if not may_step(m):
                return
            if (depth(m, EXEC) ^ (top + 1)) | (entries[top] ^ run):
                break


@inline
def next_node(m: Machine) -> int:
    """Return the node that runs next."""
    return int(items(m, EXEC)[depth(m, EXEC) - 1] & START)


@inline
def may_step(m: Machine) -> bool:
    """Tell whether there is a next step, and nothing needs attention before it."""
    return bool(depth(m, EXEC) != 0 and m.steps < m.deadline and m.fuel > 0)


@inline
def step(m: Machine, top: int, run: int) -> None:
    """Run the first node of `run`, which is EXEC's top entry, at place `top`."""
    at = run & START
    slot = m.row + nodes(m)[at]["op"]
    set_top_run(m, top, run + 1)
    m.current = at
    m.slot = slot
    m.steps += 1
    m.fuel -= 1
    if slot == LIST:  # These are a third of all steps in loops, and worth sparing the call.
        open_list(m)
    else:
        call(table(m)[slot], m)


@inline
def _search(m: Machine) -> None:
    """Look for a cycle to skip, if that could pay, and set the step of the next search."""
    m.next_search = m.steps + min(m.steps, _LONGEST_REST)
    if m.step_limit - m.steps < _LEAST_SAVING:
        m.next_search = _NEVER
    elif m.search:
        call(m.search, m)
    else:
        m.unsearched += m.steps
        if m.unsearched > _WORTH_COMPILING:
            pause(m, SEARCH_WANTED)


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
        for stack in range(DECLARED):
            pointer(m.depths)[stack] = 0
        if m.datatypes:
            for stack in range(DECLARED, STACKS):
                pointer(m.depths)[stack] = 0
    m.work = 0
    m.next_search = _FIRST_SEARCH if m.step_limit >= _FIRST_SEARCH + _LEAST_SAVING else _NEVER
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
