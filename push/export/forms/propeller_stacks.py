"""The forms of Propeller's instructions that copy items, or push many."""

import re
from collections.abc import Callable
from typing import Any

from push.export.forms.copies import deepdup, dup_items, dup_times
from push.export.forms.declaration import form
from push.export.forms.propeller_control import unless_large
from push.export.forms.push_all import TRIMMED, element_stack, split_words
from push.export.forms.stack import index_at, yankdup
from push.export.plain.machine import Machine
from push.instructions import propeller_stacks


def shove_above_bottom(items: list[Any], depth: int) -> None:
    items.insert(max(index_at(items, depth), 1), items.pop())


@form(propeller_stacks.shove)
def run_shove(m: Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, shove_above_bottom)


def _limit_copies(m: Machine, stack: str, first: int) -> None:
    """Apply the point limit to the items of code from index `first`."""
    if stack in ("code", "exec"):
        m.stacks[stack][first:] = [unless_large(m, code) for code in m.stacks[stack][first:]]


def _copy_one(m: Machine, stack: str, function: Callable[..., None]) -> None:
    if not m.supplies(("integer", stack)):
        return
    if m.room(stack) + (stack == "integer") > 0:
        m.rearrange(stack, function, growth=1)
        _limit_copies(m, stack, -1)
    else:
        m.stacks["integer"].pop()


@form(propeller_stacks.yank_dup)
def run_yank_dup(m: Machine, stack: str) -> None:
    _copy_one(m, stack, yankdup)


@form(propeller_stacks.deep_dup)
def run_deep_dup(m: Machine, stack: str) -> None:
    _copy_one(m, stack, deepdup)


@form(propeller_stacks.dup_times)
def run_dup_times(m: Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        first = len(m.stacks[stack])
        m.multiply(stack, dup_times, replaced=1, most=m.room(stack) + 1)
        _limit_copies(m, stack, first)


@form(propeller_stacks.dup_items)
def run_dup_items(m: Machine, stack: str) -> None:
    if m.has("integer", 1):
        first = len(m.stacks[stack])
        m.multiply(stack, dup_items, most=m.room(stack))
        _limit_copies(m, stack, first)


@form(propeller_stacks.push_elements)
def push_elements(m: Machine, stack: str) -> None:
    if m.has(stack, 1):
        target = element_stack(stack)
        m.unpack(stack, target, m.leading(m.stacks[stack][-1], m.room(target)))


@form(propeller_stacks.push_letters)
def push_letters(m: Machine) -> None:
    if m.has("string", 1) and m.stacks["string"][-1]:
        text = m.stacks["string"][-1] = m.leading(m.stacks["string"][-1], m.room("string") + 1)
        if m.may_hold(text):
            m.unpack("string", "string", text)


def first_words(text: str, most: int) -> str:
    """Return the text from the start of its first word to the end of word number `most`."""
    text = text.lstrip(TRIMMED)
    ends = [found.start() + 1 for found in re.finditer(r"[^ \t-\r][ \t-\r]", text)]
    return text[: ends[most - 1]] if most <= len(ends) else text


@form(propeller_stacks.push_words)
def push_words(m: Machine) -> None:
    if m.has("string", 1):
        text = m.call(first_words, m.stacks["string"][-1], m.room("string") + 1)
        words = m.call(split_words, text) if text else None
        m.stacks["string"][-1] = text
        if words is not None and m.may_hold(words):
            m.unpack("string", "string", words)
