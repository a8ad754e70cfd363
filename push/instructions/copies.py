"""These are the further stack instructions that every Clojush type has.

Like Clojush's `max-points`, the point limit also bounds the stacks that these leave.
"""

from typing import Any

from push.engine.columns import agreed, on_integers
from push.engine.declaration import OWN, Boolean, Stack, instruction
from push.engine.heap import mark, shared
from push.engine.layout import DEPTH, Machine
from push.engine.stacks import depth, drop, has, is_empty, items, peek, touch, whole_depth
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.instructions.stack import clamped, pop_index
from push.language.opcodes import BOOLEAN, INTEGER
from push.native import copy, inline, pointer

_exceeds = on_integers(BOOLEAN)(lambda count, room: count > room)


@instruction(reads=(OWN,))
def empty(m: Machine, stack: Stack) -> Boolean:
    """Whether the stack is empty."""
    return is_empty(m, stack)


@python_form(empty)
def python_empty(m: plain.Machine, stack: str) -> bool:
    return m.is_empty(stack)


@instruction(effect="i:INTEGER -> {own}", reads=(OWN, INTEGER), writes=(OWN,))
def deepdup(m: Machine, stack: Stack) -> None:
    """Copy item i to the top. The bottom is 0, and i is clamped to the stack."""
    at = pop_index(m, stack, 1) if has(m, INTEGER, 1) and whole_depth(m, stack) >= 0 else -1
    if at >= 0:
        touch(m, stack, depth(m, stack) - 1 - at)
        items(m, stack)[depth(m, stack)] = items(m, stack)[depth(m, stack) - 1 - at]
        drop(m, stack, -1)


def python_deepdup(items: list[Any], index: int) -> None:
    items.append(items[min(max(index, 0), len(items) - 1)])


@python_form(deepdup)
def python_run_deepdup(m: plain.Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, python_deepdup, growth=1)


@inline
def _pop_count(m: Machine, stack: int, kept: int, most: int) -> int:
    """Pop how many items to add to `kept` others, cut down to `most` and to the limits."""
    room = max(min(m.point_limit, pointer(m.capacities)[stack]) - kept, 0)
    wanted = peek(m, INTEGER, 0)
    count = agreed(m, clamped(m, wanted, shared(m, min(room, most))))
    if count == room < most:
        mark(m, DEPTH, _exceeds(m, wanted, shared(m, room)))
    drop(m, INTEGER, 1)
    m.fuel -= count >> 3
    return count


@instruction(effect="{own} n:INTEGER -> n x {own}", reads=(OWN, INTEGER), writes=(OWN,), blocks=1)
def dup_times(m: Machine, stack: Stack) -> None:
    """Leave n copies in place of the top item."""
    own = int(stack == INTEGER)
    if has(m, INTEGER, 1) and has(m, stack, 1 + own) and whole_depth(m, stack) >= 0:
        kept, handles = depth(m, stack) - 1 - own, items(m, stack)
        count, handle = _pop_count(m, stack, kept, 2**62), handles[kept]
        touch(m, stack, kept)
        for at in range(kept, kept + count):
            handles[at] = handle
        drop(m, stack, 1 - count)


def python_dup_times(items: list[Any], count: int) -> None:
    items.extend([items.pop()] * count)


@python_form(dup_times)
def python_run_dup_times(m: plain.Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.multiply(stack, python_dup_times, replaced=1)


@instruction(effect="n:INTEGER -> n x {own}", reads=(OWN, INTEGER), writes=(OWN,))
def dup_items(m: Machine, stack: Stack) -> None:
    """Copy the top n items, or all if there are fewer."""
    if has(m, INTEGER, 1) and whole_depth(m, stack) >= 0:
        kept = depth(m, stack) - int(stack == INTEGER)
        count = _pop_count(m, stack, kept, kept)
        touch(m, stack, kept - count)
        copy(items(m, stack), kept, items(m, stack), kept - count, count)
        drop(m, stack, -count)


def python_dup_items(items: list[Any], count: int) -> None:
    items.extend(items[-count:] if count > 0 else [])


@python_form(dup_items)
def python_run_dup_items(m: plain.Machine, stack: str) -> None:
    if m.has("integer", 1):
        m.multiply(stack, python_dup_items)
