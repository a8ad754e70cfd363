"""These stack instructions exist for every type."""

from typing import Any

from push.engine.code import same, settled, size
from push.engine.columns import agreed, on_integers, varies
from push.engine.declaration import OWN, Boolean, Integer, Item, Stack, Value, instruction
from push.engine.heap import first_word, shared
from push.engine.layout import Machine
from push.engine.stacks import (
    depth,
    drop,
    fits,
    has,
    items,
    peek,
    pin,
    separate_items,
    touch,
    whole_depth,
)
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language.opcodes import EXEC, INTEGER
from push.language.values import START
from push.native import copy, inline


@instruction
def noop(m: Machine) -> None:
    """Do nothing."""


@instruction
def dup(m: Machine, a: Item) -> tuple[Item, Item]:
    """Copy the top item."""
    return a, a


@instruction
def pop(m: Machine, a: Item) -> None:
    """Drop the top item."""


@instruction
def swap(m: Machine, a: Item, b: Item) -> tuple[Item, Item]:
    """Exchange the top two items."""
    return b, a


@instruction
def rep(m: Machine, a: Item, b: Item) -> Item:
    """Drop the second item."""
    return b


@instruction
def rot(m: Machine, a: Item, b: Item, c: Item) -> tuple[Item, Item, Item]:
    """Bring the third item to the top."""
    return b, c, a


@instruction(effect="every {own} ->", reads=(OWN,))
def flush(m: Machine, stack: Stack) -> None:
    """Empty the stack."""
    pin(m, stack)
    touch(m, stack, 0)
    drop(m, stack, depth(m, stack))


@python_form(flush)
def python_flush(m: plain.Machine, stack: str) -> None:
    m.flush(stack)


@instruction(reads=(OWN,))
def stackdepth(m: Machine, stack: Stack) -> Integer:
    """The number of items on the stack."""
    return whole_depth(m, stack)


@python_form(stackdepth)
def python_stackdepth(m: plain.Machine, stack: str) -> int:
    return m.depth(stack)


@instruction
def equal_values(a: Value, b: Value) -> Boolean:
    """Whether the top two items are equal."""
    return bool(a == b)


@instruction
def equal_symbols(m: Machine, a: Item, b: Item) -> Boolean:
    """Whether the top two items are equal."""
    return a == b


@instruction(blocks=0)
def equal_code(m: Machine, a: Item, b: Item) -> Boolean:
    """Whether the top two items are equal."""
    return size(m, a) == size(m, b) and same(m, settled(m, a), settled(m, b))


@python_form(equal_code)
def python_equal_code(m: plain.Machine, a: plain.Code, b: plain.Code) -> bool:
    return plain.same_code(a, b)


@on_integers(INTEGER)
def clamped(index: int, deepest: int) -> int:
    return min(max(index, 0), deepest)


@inline
def pop_index(m: Machine, stack: int, growth: int) -> int:
    """Pop an index into the stack, and return the position that it means, or -1 for a no-op."""
    own = int(stack == INTEGER)
    if not (has(m, INTEGER, 1) and has(m, stack, 1 + own)):
        return -1
    index = peek(m, INTEGER, 0)
    if stack == EXEC:
        deepest = START if varies(m, index, INTEGER) else first_word(m, index)
        if not separate_items(m, min(max(deepest, 0), START) + 1):
            return -1
    top = depth(m, stack) - 1 - own
    if not fits(m, stack, growth - own):
        return -1
    below = agreed(m, clamped(m, index, shared(m, top))) if top else 0
    touch(m, stack, top - below)
    if below == top:  # The index may have been clamped to the depth.
        pin(m, stack)
    drop(m, INTEGER, 1)
    m.fuel -= below >> 3
    return top - below


@instruction(effect="i:INTEGER ->", reads=(OWN, INTEGER))
def yank(m: Machine, stack: Stack) -> None:
    """Move the item at depth i to the top. The top is 0, and i is clamped to the stack."""
    at = pop_index(m, stack, 0)
    if at >= 0:
        handles, top = items(m, stack), depth(m, stack) - 1
        moved = handles[at]
        copy(handles, at, handles, at + 1, top - at)
        handles[top] = moved


def index_at(items: list[Any], depth: int) -> int:
    """Return the index of the item at a depth, which is clamped to the stack. The top is 0."""
    return len(items) - 1 - min(max(depth, 0), len(items) - 1)


def python_yank(items: list[Any], depth: int) -> None:
    items.append(items.pop(index_at(items, depth)))


@python_form(yank)
def python_run_yank(m: plain.Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, python_yank)


@instruction(effect="i:INTEGER -> {own}", reads=(OWN, INTEGER), writes=(OWN,))
def yankdup(m: Machine, stack: Stack) -> None:
    """Copy the item at depth i to the top. The top is 0, and i is clamped to the stack."""
    at = pop_index(m, stack, 1)
    if at >= 0:
        items(m, stack)[depth(m, stack)] = items(m, stack)[at]
        drop(m, stack, -1)


def python_yankdup(items: list[Any], depth: int) -> None:
    items.append(items[index_at(items, depth)])


@python_form(yankdup)
def python_run_yankdup(m: plain.Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, python_yankdup, growth=1)


@instruction(effect="i:INTEGER ->", reads=(OWN, INTEGER), blocks=1)
def shove(m: Machine, stack: Stack) -> None:
    """Move the top item down to depth i. The top is 0, and i is clamped to the stack."""
    at = pop_index(m, stack, 0)
    if at >= 0:
        handles, top = items(m, stack), depth(m, stack) - 1
        moved = handles[top]
        copy(handles, at + 1, handles, at, top - at)
        handles[at] = moved


def python_shove(items: list[Any], depth: int) -> None:
    items.insert(index_at(items, depth), items.pop())


@python_form(shove)
def python_run_shove(m: plain.Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, python_shove)
