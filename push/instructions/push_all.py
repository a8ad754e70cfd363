"""These instructions push all the pieces of a sequence, with the first on top."""

import re

from push.engine.columns import agreed, lift, varies
from push.engine.declaration import ELEMENT, OWN, Stack, instruction
from push.engine.heap import allocate, first_word, word_of, words, work_through
from push.engine.layout import LANES, Machine
from push.engine.per_case import as_booleans, crowded, on_each
from push.engine.scalars import encode_exact
from push.engine.sequences import (
    EMPTY,
    element_stack,
    grown,
    item,
    length,
    start,
    stop,
)
from push.engine.stacks import depth, drop, fits, has, items, peek, push
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language.opcodes import BOOLEAN, INTEGER, STRING, VECTOR_STRING
from push.native import compiled, inline
from push.native.primitives import leading_zeros, trailing_zeros

_SPACE = ord(" ")
_SPACES = sum(1 << code for code in b" \t\n\v\f\r")
_TRIMMED = _SPACES | sum(1 << code for code in range(0x1C, 0x20))

_lengths = lift(inline(lambda word: length(word)), [STRING], [INTEGER], encoders=[encode_exact])

TRIMMED = " \t\n\v\f\r\x1c\x1d\x1e\x1f"


@compiled
def elements_at(m: Machine, handle: int, index: int, stack: int) -> int:
    """Return the handle of element `index`, which every case's sequence must have."""
    if not varies(m, handle, STRING):
        result = (start(first_word(m, handle)) + index) << 1
    else:
        left, first = m.lanes, trailing_zeros(m.lanes)
        out = allocate(m, (LANES - leading_zeros(left) - first + 1) & -2) - first
        while left:
            lane, left = trailing_zeros(left), left & (left - 1)
            words(m)[out + lane] = item(m, word_of(m, handle, lane), index)
        result = (out << 1) | 1
    return as_booleans(m, result) if stack == BOOLEAN else result


@compiled
def _push_elements(m: Machine, source: int, handle: int, target: int) -> None:
    """Pop `source`, and push the elements of a sequence on `target`."""
    count = agreed(m, _lengths(m, (handle,))[0])
    if fits(m, target, count - (source == target)):
        drop(m, source, 1)
        m.fuel -= count
        work_through(m, count)
        if not varies(m, handle, STRING) and target != BOOLEAN:  # neighbours' handles differ by 2
            handles, top = items(m, target), depth(m, target) + count - 1
            first = elements_at(m, handle, 0, target)
            for index in range(count):
                handles[top - index] = first + 2 * index
            drop(m, target, -count)
            return
        for index in range(count - 1, -1, -1):
            if varies(m, handle, STRING) and crowded(m):
                return
            push(m, elements_at(m, handle, index, target), target)


@instruction(effect="{own} -> each element", reads=(OWN,), writes=(ELEMENT,))
def push_all(m: Machine, stack: Stack) -> None:
    """Push every element, so that the first is on top."""
    if has(m, stack, 1):
        _push_elements(m, stack, peek(m, stack, 0), element_stack(stack))


@python_form(push_all)
def python_push_all(m: plain.Machine, stack: str) -> None:
    if m.has(stack, 1):
        m.unpack(stack, plain.element_stack(stack), m.stacks[stack][-1])


@on_each([STRING], VECTOR_STRING, costly=True)
def _letters(m: Machine, text: int) -> int:
    result, heap = grown(m, EMPTY, length(text)), words(m)
    for index in range(length(result)):
        heap[start(result) + index] = (start(text) + index) | (1 << 32)
    return result


@inline
def _is_one_of(char: int, chars: int) -> bool:
    return ((chars >> min(char, 63)) & 1) != 0


@on_each([STRING], INTEGER)
def _token_counts(m: Machine, text: int) -> int:
    """Estimate how many pieces splitting at blanks gives, which is quicker than splitting."""
    heap, count = words(m), 0
    for at in range(start(text), stop(text)):
        follows = (at + 1 < stop(text)) & (heap[at + 1] > _SPACE)
        count += (heap[at] > _SPACE) & (not follows)
    return count


@on_each([STRING], VECTOR_STRING, costly=True)
def _tokens(m: Machine, text: int) -> int:
    first, last = 0, length(text)
    while first < last and _is_one_of(item(m, text, first), _TRIMMED):
        first += 1
    while first < last and _is_one_of(item(m, text, last - 1), _TRIMMED):
        last -= 1
    heap, top, count = words(m), m.top, 0
    first, last = start(text) + first, start(text) + last
    for at in range(first, last + 1):  # without branches, which blanks would mispredict
        blank = (at == last) | _is_one_of(heap[at], _SPACES)
        heap[top + count] = first | ((at - first) << 32)
        count, first = count + (blank & (first < at)), at + 1 if blank else first
    return grown(m, EMPTY, count)  # claims what was written at the top


@instruction(effect="STRING -> STRING for each character", reads=(STRING,), writes=(STRING,))
def push_letters(m: Machine) -> None:
    """Push each character as a string, so that the first is on top."""
    if has(m, STRING, 1):
        agreed(m, _lengths(m, (peek(m, STRING, 0),))[0])
        pieces = _letters(m, peek(m, STRING, 0))
        if not m.reason:
            _push_elements(m, STRING, pieces, STRING)


@python_form(push_letters)
def python_push_letters(m: plain.Machine) -> None:
    if m.has("string", 1) and m.may_hold(m.stacks["string"][-1]):
        m.unpack("string", "string", m.stacks["string"][-1])


@instruction(effect="STRING -> STRING for each word", reads=(STRING,), writes=(STRING,))
def push_words(m: Machine) -> None:
    """Push each word between blanks, so that the first is on top."""
    if has(m, STRING, 1):
        if varies(m, peek(m, STRING, 0), STRING):
            counts = _token_counts(m, peek(m, STRING, 0))
            if m.reason:
                return
            agreed(m, counts)  # split first, or each part would cut all the strings up again
        pieces = _tokens(m, peek(m, STRING, 0))
        if not m.reason:
            _push_elements(m, STRING, pieces, STRING)


def split_words(text: str) -> list[str]:
    """Split a text at its blanks, as Java does."""
    return re.findall(r"[^ \t-\r]+", text.strip(TRIMMED))


@python_form(push_words)
def python_push_words(m: plain.Machine) -> None:
    if m.has("string", 1):
        words = m.call(split_words, m.stacks["string"][-1])
        if m.may_hold(words):
            m.unpack("string", "string", words)
