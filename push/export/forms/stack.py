"""The forms of the stack instructions that do more than reorder their operands."""

from typing import Any

from push.export.forms.declaration import form
from push.export.plain.code import Code, same_code
from push.export.plain.machine import Machine
from push.instructions import stack as declared


@form(declared.flush)
def flush(m: Machine, stack: str) -> None:
    m.flush(stack)


@form(declared.stackdepth)
def stackdepth(m: Machine, stack: str) -> int:
    return m.depth(stack)


@form(declared.equal_code)
def equal_code(m: Machine, a: Code, b: Code) -> bool:
    return same_code(a, b)


def index_at(items: list[Any], depth: int) -> int:
    """Return the index of the item at a depth, which is clamped to the stack. The top is 0."""
    return len(items) - 1 - min(max(depth, 0), len(items) - 1)


def yank(items: list[Any], depth: int) -> None:
    items.append(items.pop(index_at(items, depth)))


def yankdup(items: list[Any], depth: int) -> None:
    items.append(items[index_at(items, depth)])


def shove(items: list[Any], depth: int) -> None:
    items.insert(index_at(items, depth), items.pop())


@form(declared.yank)
def run_yank(m: Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, yank)


@form(declared.yankdup)
def run_yankdup(m: Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, yankdup, growth=1)


@form(declared.shove)
def run_shove(m: Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, shove)
