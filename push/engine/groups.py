"""A group of cases splits when an instruction needs its cases to agree and they do not.

Values are shared, so a split copies only the stacks' handles. The cases that leave wait in the
heap and later repeat the instruction. An instruction must therefore split before it changes
anything.
"""

from push.engine.heap import words
from push.engine.layout import LINE, Machine
from push.engine.stacks import depth, drop, items
from push.language.opcodes import DECLARED, EXEC, STACKS
from push.native import Pointer, compiled, copy, inline, pointer
from push.native.loops import fold_lanes
from push.native.primitives import count_bits, trailing_zeros

# A saved group: these words, each stack's depth, then the handles of each stack that has any.
PREVIOUS, SAVED_LANES, SAVED_STEPS, SAVED_ROW, SAVED_QUOTING, SAVED_SINGLES = range(6)
SAVED_WORK, SAVED_SEARCH, DEPTHS = range(6, 9)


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
    """Put the stacks in the heap, so that the cases in `lanes` can repeat this step later.

    If there is no room, those cases are still `waiting`, and so start again from the first step.
    """
    heap = words(m)
    saved = m.top
    at = saved + DEPTHS + stack_count(m)
    left = occupied(m, pointer(m.depths), 0) | (1 << EXEC)
    copy_depths(m, heap, saved + DEPTHS, pointer(m.depths), 0)
    heap[saved + DEPTHS + EXEC] = depth(m, EXEC) + 1
    items(m, EXEC)[depth(m, EXEC)] = m.current | ((m.current + 1) << 32)
    while left:
        stack = trailing_zeros(left)
        left &= left - 1
        count = depth(m, stack) + (stack == EXEC)
        if at + count + LINE >= m.ceiling:
            return
        copy_handles(heap, at, items(m, stack), 0, count)
        at += count
    heap[saved + PREVIOUS] = m.saved
    heap[saved + SAVED_LANES] = lanes
    heap[saved + SAVED_STEPS] = m.steps - 1
    heap[saved + SAVED_ROW] = m.row
    heap[saved + SAVED_QUOTING] = m.quoting_name
    heap[saved + SAVED_SINGLES] = m.singles
    heap[saved + SAVED_WORK] = m.work
    heap[saved + SAVED_SEARCH] = m.next_search
    m.saved = saved
    m.top = (at + 1) & -2
    m.fuel -= (at - saved) >> 3


@compiled
def load(m: Machine, saved: int) -> None:
    """Make the group saved at that offset the running one."""
    heap = words(m)
    m.saved = heap[saved + PREVIOUS]
    m.lanes = heap[saved + SAVED_LANES]
    m.steps = heap[saved + SAVED_STEPS]
    m.row = heap[saved + SAVED_ROW]
    m.quoting_name = heap[saved + SAVED_QUOTING]
    m.singles = heap[saved + SAVED_SINGLES]
    m.work = heap[saved + SAVED_WORK]
    m.next_search = heap[saved + SAVED_SEARCH]
    copy_depths(m, pointer(m.depths), 0, heap, saved + DEPTHS)
    at = saved + DEPTHS + stack_count(m)
    left = occupied(m, heap, saved + DEPTHS)
    while left:
        stack = trailing_zeros(left)
        left &= left - 1
        count = heap[saved + DEPTHS + stack]
        copy_handles(items(m, stack), 0, heap, at, count)
        at += count
    m.fuel -= (at - saved) >> 3


@inline
def stack_count(m: Machine) -> int:
    """Count the stacks that may have items. Until a type is declared, the others cost nothing."""
    return STACKS if m.datatypes else DECLARED


@inline
def copy_depths(m: Machine, target: Pointer, at: int, source: Pointer, start: int) -> None:
    """Copy a word for each stack that may have items."""
    copy(target, at, source, start, DECLARED)
    if m.datatypes:
        copy(target, at + DECLARED, source, start + DECLARED, STACKS - DECLARED)


@inline
def occupied(m: Machine, depths: Pointer, first: int) -> int:
    """Return a bit for each stack that has items, given the depths from `depths[first]` on."""
    bits = fold_lanes(_bit_if_occupied, 0, DECLARED, (depths, first))
    if m.datatypes:
        bits |= fold_lanes(_bit_if_occupied, DECLARED, STACKS, (depths, first))
    return int(bits)


@inline
def _bit_if_occupied(context: tuple[Pointer, int], stack: int, bit: int) -> int:
    depths, first = context
    return bit if depths[first + stack] else 0


@inline
def copy_handles(target: Pointer, at: int, source: Pointer, start: int, count: int) -> None:
    """Copy `count` handles, and perhaps the junk that follows them up to a whole line."""
    if count <= LINE:  # A fixed size is a single move, and most stacks are short.
        copy(target, at, source, start, LINE)
    else:
        copy(target, at, source, start, count)
