"""A group of cases splits when an instruction needs its cases to agree and they do not.

Values are shared, so a split copies only the stacks' handles. The cases that leave wait in the
heap and later repeat the instruction. An instruction must therefore split before it changes
anything.
"""

from push.engine.heap import allocate, words
from push.engine.layout import LINE, Machine
from push.engine.stacks import depth, drop, items
from push.language.opcodes import EXEC, STACKS
from push.native import Pointer, compiled, copy, inline, pointer
from push.native.primitives import count_bits

# A saved group: these six words, each stack's depth, then each stack's handles.
PREVIOUS, SAVED_LANES, SAVED_STEPS, SAVED_ROW, SAVED_QUOTING, SAVED_SINGLES, DEPTHS = range(7)
HEADER = DEPTHS + STACKS


@inline
def repeat(m: Machine) -> None:
    """Put the running instruction back, as if its step had not been taken."""
    items(m, EXEC)[depth(m, EXEC)] = m.current | ((m.current + 1) << 32)
    drop(m, EXEC, -1)
    m.steps -= 1


@inline
def keep(m: Machine, lanes: int) -> None:
    """Go on with those of the group's cases that are in `lanes`. There must be at least one."""
    if m.lanes & ~lanes:
        _save(m, m.lanes & ~lanes)
        m.lanes &= lanes


@inline
def decide(m: Machine, booleans: int) -> bool:
    """Return a Boolean's value, after splitting off the cases for which it has the other one."""
    true, false = m.lanes & booleans, m.lanes & ~booleans
    if not (true and false):
        return bool(true)
    fewer = count_bits(true) <= count_bits(false)  # they go first, so that few groups ever wait
    keep(m, true if fewer else false)
    return bool(fewer)


@compiled
def _save(m: Machine, lanes: int) -> None:
    """Put the stacks in the heap, so that the cases in `lanes` can repeat this step later."""
    count = HEADER + 1 + LINE
    for stack in range(STACKS):
        count += depth(m, stack)
    if m.top + count >= m.ceiling:
        return  # they are still `waiting`, and so will start again from the first step
    m.fuel -= count >> 3
    repeat(m)
    heap, saved = words(m), allocate(m, (count + 1) & -2)
    heap[saved + PREVIOUS], heap[saved + SAVED_LANES] = m.saved, lanes
    heap[saved + SAVED_STEPS], heap[saved + SAVED_ROW] = m.steps, m.row
    heap[saved + SAVED_QUOTING], heap[saved + SAVED_SINGLES] = m.quoting_name, m.singles
    copy(heap, saved + DEPTHS, pointer(m.depths), 0, STACKS)
    at = saved + HEADER
    for stack in range(STACKS):
        count = depth(m, stack)
        if count:
            _copy_stack(heap, at, items(m, stack), 0, count)
            at += count
    m.saved = saved
    drop(m, EXEC, 1)
    m.steps += 1


@compiled
def load(m: Machine, saved: int) -> None:
    """Make the group saved at that offset the running one."""
    heap = words(m)
    m.saved, m.lanes = heap[saved + PREVIOUS], heap[saved + SAVED_LANES]
    m.steps, m.row = heap[saved + SAVED_STEPS], heap[saved + SAVED_ROW]
    m.quoting_name, m.singles = heap[saved + SAVED_QUOTING], heap[saved + SAVED_SINGLES]
    copy(pointer(m.depths), 0, heap, saved + DEPTHS, STACKS)
    at = saved + HEADER
    for stack in range(STACKS):
        count = heap[saved + DEPTHS + stack]
        if count:
            _copy_stack(items(m, stack), 0, heap, at, count)
            at += count
    m.fuel -= (at - saved) >> 3


@inline
def _copy_stack(target: Pointer, at: int, source: Pointer, start: int, count: int) -> None:
    if count <= LINE:  # a fixed size is a single move, and most stacks are short
        copy(target, at, source, start, LINE)
    else:
        copy(target, at, source, start, count)
