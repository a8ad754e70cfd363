"""The forms of the further stack instructions that every Clojush type has."""

from typing import Any

from push.export.forms.declaration import form
from push.export.plain.machine import Machine
from push.instructions import copies


@form(copies.empty)
def empty(m: Machine, stack: str) -> bool:
    return m.is_empty(stack)


def deepdup(items: list[Any], index: int) -> None:
    items.append(items[min(max(index, 0), len(items) - 1)])


def dup_times(items: list[Any], count: int) -> None:
    items.extend([items.pop()] * count)


def dup_items(items: list[Any], count: int) -> None:
    items.extend(items[-count:] if count > 0 else [])


@form(copies.deepdup)
def run_deepdup(m: Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, deepdup, growth=1)


@form(copies.dup_times)
def run_dup_times(m: Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.multiply(stack, dup_times, replaced=1)


@form(copies.dup_items)
def run_dup_items(m: Machine, stack: str) -> None:
    if m.has("integer", 1):
        m.multiply(stack, dup_items)
