"""This module reads and changes the stacks, which hold handles.

EXEC is special. Code runs in prefix order, so an entry there is a *run* of sibling nodes,
start + (stop << 32), and entering a list costs nothing. `has` cuts runs into single items when
an instruction wants them.

`push.engine.cycles` must know all that a step depends on. `has`, `peek` and `fits` tell it. An
instruction that goes to a stack in any other way must `touch` the items that it reads, moves or
drops, and `pin` the stack if its exact depth matters.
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
def touch(m: Machine, stack: int, place: int) -> None:
    """Note that this step reads or changes the stack's items from `place` up."""
    pointer(m.lows)[stack] = min(pointer(m.lows)[stack], place)


@inline
def pin(m: Machine, stack: int) -> None:
    """Note that this step could go differently if the stack had another depth."""
    m.pinned |= 1 << stack


@inline
def is_empty(m: Machine, stack: int) -> bool:
    """Tell whether the stack has no items."""
    if depth(m, stack):
        touch(m, stack, depth(m, stack) - 1)
        return False
    pin(m, stack)
    return True


@inline
def peek(m: Machine, stack: int, below: int) -> int:
    """Return the handle that lies `below` items under the top."""
    touch(m, stack, depth(m, stack) - 1 - below)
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
    wanted = depth(m, stack) + count
    if wanted > pointer(m.highs)[stack]:
        if wanted > pointer(m.capacities)[stack]:
            pin(m, stack)
            refuse(m, DEPTH)
            return False
        pointer(m.highs)[stack] = wanted
    return True


@inline
def push_if_room(m: Machine, handle: int, stack: int) -> None:
    """Push a handle, unless that would pass the depth limit."""
    if fits(m, stack, 1):
        push(m, handle, stack)


@inline
def has(m: Machine, stack: int, count: int) -> bool:
    """Tell whether the stack has `count` items. If not, the instruction is a no-op."""
    if stack == EXEC and not _separate_top(m, count):
        return False
    if depth(m, stack) < count:
        m.reason, m.lacking, m.needed = LACKING, stack, count
        pin(m, stack)
        return False
    return True


@inline
def _separate_top(m: Machine, count: int) -> bool:
    """Do what `separate_items` does, more quickly, for the few items that are operands."""
    entries = items(m, EXEC)
    for above in range(count):
        place = depth(m, EXEC) - 1 - above
        if place < 0:
            break
        run = entries[place]
        rest = tree.end(nodes(m), run & START)
        if rest != run >> 32:
            if not fits(m, EXEC, 1):
                return False
            touch(m, EXEC, place)
            for moved in range(above, 0, -1):
                entries[place + moved + 1] = entries[place + moved]
            entries[place + 1] = (run & START) | (rest << 32)
            entries[place] = (run & ~START) | rest
            drop(m, EXEC, -1)
    return True


@compiled
def separate_items(m: Machine, wanted: int) -> bool:
    """Give each of EXEC's top `wanted` items an entry of its own.

    Return false if EXEC has no room for that.
    """
    entries, code, top = items(m, EXEC), nodes(m), depth(m, EXEC)
    bottom = max(m.singles, 0)
    lowest, found, at, stop = top, 0, 0, 0
    while found < min(wanted, pointer(m.capacities)[EXEC] + 1) and (at < stop or lowest > bottom):
        if at == stop:
            lowest -= 1
            at, stop = entries[lowest] & START, entries[lowest] >> 32
        found, at = found + 1, tree.end(code, at)
    m.fuel -= found
    touch(m, EXEC, lowest)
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
    elif lowest <= bottom:
        m.singles = START
    return True


@inline
def whole_depth(m: Machine, stack: int) -> int:
    """Count the stack's items, giving each its own entry. Return -1 if EXEC lacks the room."""
    pin(m, stack)
    if stack == EXEC and m.singles < depth(m, EXEC) and not separate_items(m, START):
        return -1
    return depth(m, stack)


@inline
def pass_over(m: Machine, count: int) -> None:
    """Take `count` nodes off the front of EXEC's top run."""
    top = depth(m, EXEC) - 1
    set_top_run(m, top, items(m, EXEC)[top] + count)


@inline
def set_top_run(m: Machine, top: int, run: int) -> None:
    """Replace EXEC's top entry, which is at place `top`, or drop it if `run` is empty."""
    items(m, EXEC)[top] = run
    pointer(m.depths)[EXEC] = top + ((run & START) != (run >> 32))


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
