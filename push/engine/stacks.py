"""This module reads and changes the stacks, which hold handles.

EXEC is special. Code runs in prefix order, so an entry there is a *run* of sibling nodes,
start + (stop << 32), and entering a list costs nothing. `has` cuts runs into single items when
an instruction wants them.
"""

from push.engine.heap import nodes, refuse, view_words
from push.engine.layout import DEPTH, LACKING, STACK_SLACK, Machine
from push.language import tree
from push.language.opcodes import EXEC, INTEGER, OPCODES, TYPE
from push.language.values import START
from push.native import Pointer, compiled, inline, pointer

NOTHING = 0  # in place of code: push nothing on EXEC


@inline
def items(m: Machine, stack: int) -> Pointer:
    return view_words(pointer(m.bases)[stack], pointer(m.capacities)[stack] + STACK_SLACK)


@inline
def depth(m: Machine, stack: int) -> int:
    return int(pointer(m.depths)[stack])


@inline
def drop(m: Machine, stack: int, count: int) -> None:
    pointer(m.depths)[stack] -= count


@inline
def peek(m: Machine, stack: int, below: int) -> int:
    """Return the handle that lies `below` items under the top."""
    handle = int(items(m, stack)[depth(m, stack) - 1 - below])
    return handle & START if stack == EXEC else handle


@inline
def push(m: Machine, handle: int, stack: int) -> None:
    """Push a handle. The caller has made sure that there is room."""
    if stack == EXEC:
        if handle == NOTHING:
            return
        handle |= tree.end(nodes(m), handle) << 32
    count = depth(m, stack)
    pointer(m.depths)[stack] = count + 1
    items(m, stack)[count] = handle


@inline
def fits(m: Machine, stack: int, count: int) -> bool:
    """Tell whether `count` more items fit on the stack. If not, the instruction is a no-op."""
    if depth(m, stack) + count > pointer(m.capacities)[stack]:
        refuse(m, DEPTH)
        return False
    return True


@inline
def push_if_room(m: Machine, handle: int, stack: int) -> None:
    """Push a handle, unless that would pass the depth limit."""
    if fits(m, stack, 1):
        push(m, handle, stack)


@inline
def has(m: Machine, stack: int, count: int) -> bool:
    """Tell whether the stack has `count` items. If not, the instruction is a no-op."""
    if stack == EXEC and not (_are_single(m, count) or separate_items(m, count, 0)):
        return False
    if depth(m, stack) < count:
        m.reason, m.lacking, m.needed = LACKING, stack, count
        return False
    return True


@inline
def _are_single(m: Machine, count: int) -> bool:
    """Tell whether EXEC's top `count` entries hold one item each."""
    if depth(m, EXEC) < count:
        return False
    for below in range(count):
        run = items(m, EXEC)[depth(m, EXEC) - 1 - below]
        if tree.end(nodes(m), run & START) != (run >> 32):
            return False
    return True


@compiled
def separate_items(m: Machine, wanted: int, bottom: int) -> bool:
    """Give each of EXEC's top `wanted` items above entry `bottom` an entry of its own.

    Return false if EXEC has no room for that.
    """
    entries, code, top = items(m, EXEC), nodes(m), depth(m, EXEC)
    lowest, found, at, stop = top, 0, 0, 0
    while found < min(wanted, pointer(m.capacities)[EXEC] + 1) and (at < stop or lowest > bottom):
        if at == stop:
            lowest -= 1
            at, stop = entries[lowest] & START, entries[lowest] >> 32
        found, at = found + 1, tree.end(code, at)
    m.fuel -= found
    growth = lowest + (at < stop) + found - top
    if not fits(m, EXEC, growth):
        return False
    drop(m, EXEC, -growth)
    source, target, at, stop = top, top + growth, 0, 0
    for _ in range(found):
        if at == stop:
            source -= 1
            at, stop = entries[source] & START, entries[source] >> 32
        target -= 1
        entries[target] = at | (tree.end(code, at) << 32)
        at = tree.end(code, at)
    if at < stop:
        entries[target - 1] = at | (stop << 32)
    return True


@inline
def whole_depth(m: Machine, stack: int) -> int:
    """Count the stack's items, giving each its own entry. Return -1 if EXEC lacks the room."""
    if stack == EXEC:
        if not separate_items(m, START, max(m.singles, 0)):
            return -1
        m.singles = START
    return depth(m, stack)


@inline
def pass_over(m: Machine, count: int) -> None:
    """Take `count` nodes off the front of EXEC's top run."""
    top = depth(m, EXEC) - 1
    run = items(m, EXEC)[top] + count
    items(m, EXEC)[top] = run
    if (run & START) == (run >> 32):
        pointer(m.depths)[EXEC] = top


@inline
def open_list(m: Machine) -> None:
    """Note that a list's members are now the front of EXEC's top entry."""
    m.singles = min(m.singles, depth(m, EXEC) - 1)


@inline
def top_type(m: Machine) -> int:
    return peek(m, TYPE, 0) if depth(m, TYPE) else INTEGER


@inline
def follow_type(m: Machine) -> None:
    """Dispatch by the type that now tops the TYPE stack."""
    m.row = top_type(m) * OPCODES
