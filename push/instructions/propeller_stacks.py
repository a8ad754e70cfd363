"""These are Propeller's instructions that copy items, or push many. They push as many as fit."""

import re
from collections.abc import Callable
from typing import Any

from push.engine.columns import agreed, lift, on_integers
from push.engine.declaration import ELEMENT, OWN, Stack, instruction
from push.engine.groups import decide
from push.engine.heap import mark, shared
from push.engine.layout import DEPTH, Machine
from push.engine.per_case import on_each
from push.engine.sequences import element_stack, item, length, part
from push.engine.stacks import depth, drop, has, items, peek, push, whole_depth
from push.instructions import plain, push_all
from push.instructions.copies import python_deepdup, python_dup_items, python_dup_times
from push.instructions.plain.forms import python_form
from push.instructions.points import has_items
from push.instructions.propeller_limits import offer, room, unless_large
from push.instructions.push_all import TRIMMED, split_words
from push.instructions.stack import clamped, index_at, pop_index, python_yankdup
from push.language.opcodes import BOOLEAN, INTEGER, STRING
from push.native import copy, inline

_SPACES = tuple(b" \t\n\v\f\r")
_TRIMMED = (*_SPACES, *range(0x1C, 0x20))  # Java trims these four too, but does not split at them.

_exceeds = on_integers(BOOLEAN)(lambda count, most: count > most)
_is_longer = on_integers(BOOLEAN)(lambda items, most: length(items) > most)
_leading = lift(inline(lambda items, most: part(items, 0, most)), [STRING, INTEGER], [STRING])
_push_all = inline(push_all.push_all.function)
_push_letters = inline(push_all.push_letters.function)
_push_words = inline(push_all.push_words.function)


@instruction(effect="i:INTEGER ->", reads=(OWN, INTEGER), blocks=1)
def shove(m: Machine, stack: Stack) -> None:
    """Move the top item down to depth i. The top is 0, and it never passes the bottom item."""
    at = pop_index(m, stack, 0)
    top = depth(m, stack) - 1
    if 0 <= at < top:
        at = max(at, 1)
        handles = items(m, stack)
        moved = handles[top]
        copy(handles, at + 1, handles, at, top - at)
        handles[at] = moved


def shove_above_bottom(items: list[Any], depth: int) -> None:
    items.insert(max(index_at(items, depth), 1), items.pop())


@python_form(shove)
def python_run_shove(m: plain.Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        m.rearrange(stack, shove_above_bottom)


@instruction(effect="i:INTEGER -> {own}", reads=(OWN, INTEGER), writes=(OWN,))
def yank_dup(m: Machine, stack: Stack) -> None:
    """Copy the item at depth i to the top. The top is 0, and i is clamped to the stack."""
    at = pop_index(m, stack, 0)
    if at >= 0:
        offer(m, peek(m, stack, depth(m, stack) - 1 - at), stack)


def _limit_copies(m: plain.Machine, stack: str, first: int) -> None:
    """Apply the point limit to the items of code from index `first`."""
    if stack in ("code", "exec"):
        m.stacks[stack][first:] = [unless_large(m, code) for code in m.stacks[stack][first:]]


def _copy_one(m: plain.Machine, stack: str, function: Callable[..., None]) -> None:
    if not m.supplies(("integer", stack)):
        return
    if m.room(stack) + (stack == "integer") > 0:
        m.rearrange(stack, function, growth=1)
        _limit_copies(m, stack, -1)
    else:
        m.stacks["integer"].pop()


@python_form(yank_dup)
def python_run_yank_dup(m: plain.Machine, stack: str) -> None:
    _copy_one(m, stack, python_yankdup)


@instruction(effect="i:INTEGER -> {own}", reads=(OWN, INTEGER), writes=(OWN,))
def deep_dup(m: Machine, stack: Stack) -> None:
    """Copy item i to the top. The bottom is 0, and i is clamped to the stack."""
    whole_depth(m, stack)  # Counting from the bottom needs an entry for each of EXEC's items.
    at = pop_index(m, stack, 0)
    if at >= 0:
        offer(m, peek(m, stack, at), stack)


@python_form(deep_dup)
def python_run_deep_dup(m: plain.Machine, stack: str) -> None:
    _copy_one(m, stack, python_deepdup)


@inline
def _pop_count(m: Machine, allowed: int, useful: int) -> int:
    """Pop a count, cut down to what the depth limit allows and to what is of any use."""
    wanted = peek(m, INTEGER, 0)
    count = agreed(m, clamped(m, wanted, shared(m, max(min(allowed, useful), 0))))
    if allowed < useful:
        mark(m, DEPTH, _exceeds(m, wanted, shared(m, max(allowed, 0))))
    drop(m, INTEGER, 1)
    m.fuel -= count
    return count


@instruction(effect="{own} n:INTEGER -> n x {own}", reads=(OWN, INTEGER), writes=(OWN,), blocks=1)
def dup_times(m: Machine, stack: Stack) -> None:
    """Leave n copies in place of the top item, or as many as fit."""
    if has(m, INTEGER, 1) and has(m, stack, 1 + (stack == INTEGER)):
        count = _pop_count(m, room(m, stack) + 1, 2**62)
        handle = peek(m, stack, 0)
        if not count:
            drop(m, stack, 1)
        for _ in range(count - 1):
            offer(m, handle, stack)


@python_form(dup_times)
def python_run_dup_times(m: plain.Machine, stack: str) -> None:
    if m.supplies(("integer", stack)):
        first = len(m.stacks[stack])
        m.multiply(stack, python_dup_times, replaced=1, most=m.room(stack) + 1)
        _limit_copies(m, stack, first)


@instruction(effect="n:INTEGER -> n x {own}", reads=(OWN, INTEGER), writes=(OWN,))
def dup_items(m: Machine, stack: Stack) -> None:
    """Copy the top n items, or as many as there are and as fit."""
    if has(m, INTEGER, 1):
        count = _pop_count(m, room(m, stack), whole_depth(m, stack) - (stack == INTEGER))
        for _ in range(count):
            offer(m, peek(m, stack, count - 1), stack)


@python_form(dup_items)
def python_run_dup_items(m: plain.Machine, stack: str) -> None:
    if m.has("integer", 1):
        first = len(m.stacks[stack])
        m.multiply(stack, python_dup_items, most=m.room(stack))
        _limit_copies(m, stack, first)


@inline
def _replace_top(m: Machine, stack: int, handle: int) -> None:
    drop(m, stack, 1)
    push(m, handle, stack)


@inline
def _cut_top(m: Machine, stack: int, count: int) -> None:
    """Cut the top sequence to `count` elements.

    Cases that split off later in the step cut it again, which changes nothing.
    """
    most = shared(m, count)
    mark(m, DEPTH, _is_longer(m, peek(m, stack, 0), most))
    _replace_top(m, stack, _leading(m, (peek(m, stack, 0), most))[0])


@instruction(effect="{own} -> each element", reads=(OWN,), writes=(ELEMENT,))
def push_elements(m: Machine, stack: Stack) -> None:
    """Push as many of the first elements as fit, so that the first is on top."""
    if has(m, stack, 1):
        _cut_top(m, stack, room(m, element_stack(stack)))
        _push_all(m, stack)


@python_form(push_elements)
def python_push_elements(m: plain.Machine, stack: str) -> None:
    if m.has(stack, 1):
        target = plain.element_stack(stack)
        m.unpack(stack, target, m.leading(m.stacks[stack][-1], m.room(target)))


@instruction(effect="STRING -> STRING for each character", reads=(STRING,), writes=(STRING,))
def push_letters(m: Machine) -> None:
    """Push each character that fits as a string, the first on top. An empty string stays."""
    if has(m, STRING, 1) and decide(m, has_items(m, peek(m, STRING, 0))):
        _cut_top(m, STRING, room(m, STRING) + 1)
        _push_letters(m)


@python_form(push_letters)
def python_push_letters(m: plain.Machine) -> None:
    if m.has("string", 1) and m.stacks["string"][-1]:
        text = m.stacks["string"][-1] = m.leading(m.stacks["string"][-1], m.room("string") + 1)
        if m.may_hold(text):
            m.unpack("string", "string", text)


@on_each([STRING, INTEGER], STRING)
def _first_words(m: Machine, text: int, most: int) -> int:
    """Return the text from the start of its first word to the end of word number `most`."""
    first = 0
    while first < length(text) and item(m, text, first) in _TRIMMED:
        first += 1
    for at in range(first + 1, length(text)):
        most -= item(m, text, at) in _SPACES and item(m, text, at - 1) not in _SPACES
        if not most:
            return part(text, first, at)
    return part(text, first, length(text))


@instruction(effect="STRING -> STRING for each word", reads=(STRING,), writes=(STRING,))
def push_words(m: Machine) -> None:
    """Push each word that fits, the first on top. A string without words becomes an empty one."""
    if has(m, STRING, 1):
        text = _first_words(m, peek(m, STRING, 0), shared(m, room(m, STRING) + 1))
        if not m.reason:
            has_words = decide(m, has_items(m, text))
            _replace_top(m, STRING, text)
            if has_words:
                _push_words(m)


def first_words(text: str, most: int) -> str:
    """Return the text from the start of its first word to the end of word number `most`."""
    text = text.lstrip(TRIMMED)
    ends = [found.start() + 1 for found in re.finditer(r"[^ \t-\r][ \t-\r]", text)]
    return text[: ends[most - 1]] if most <= len(ends) else text


@python_form(push_words)
def python_push_words(m: plain.Machine) -> None:
    if m.has("string", 1):
        text = m.call(first_words, m.stacks["string"][-1], m.room("string") + 1)
        words = m.call(split_words, text) if text else None
        m.stacks["string"][-1] = text
        if words is not None and m.may_hold(words):
            m.unpack("string", "string", words)
