"""These instructions work on strings, and have no counterpart for vectors."""

from push.engine.declaration import Boolean, Heap, Integer, Text, instruction
from push.engine.heap import words
from push.engine.pool import CHARACTERS, LOWER, UPPER
from push.engine.sequences import (
    EMPTY,
    copied,
    extended,
    item,
    length,
    part,
    same_items,
    start,
    stop,
    undefined,
)
from push.instructions.chars import properties
from push.native import compiled, inline

_BASE = 0x5851F42D4C957F2D  # of the rolling hash


@compiled
def _search(m: Heap, text: int, wanted: int) -> int:
    """Return the index at which `wanted` first occurs in the text, or -1."""
    count, heap, effort = length(wanted), words(m), 0
    if not count:
        return 0
    first, last = heap[start(wanted)], heap[stop(wanted) - 1]
    for at in range(start(text), stop(text) - count + 1):
        if (heap[at] == first) & (heap[at + count - 1] == last):
            if same_items(heap, at | (count << 32), heap, wanted):
                return at - start(text)
            effort += count
            if effort > 4 * length(text):
                return _search_by_hash(m, text, wanted)
    return -1


@inline
def _search_by_hash(m: Heap, text: int, wanted: int) -> int:
    """A rolling hash (Karp and Rabin) keeps the search linear where near misses abound."""
    count, target, window, power = length(wanted), 0, 0, 1
    for index in range(count):
        target = target * _BASE + item(m, wanted, index)
        window, power = window * _BASE + item(m, text, index), power * _BASE
    for at in range(length(text) - count + 1):
        if at:
            window = window * _BASE + item(m, text, at + count - 1) - power * item(m, text, at - 1)
        if window == target and same_items(words(m), part(text, at, at + count), words(m), wanted):
            return at
    return -1


@instruction(costly=True)
def includes(m: Heap, text: Text, wanted: Text) -> Boolean:
    """Whether the top string occurs in the second."""
    return _search(m, text, wanted) >= 0


@instruction(costly=True)
def position(m: Heap, text: Text, wanted: Text) -> Integer:
    """Where the top string first occurs in the second, from 0. A no-op if it does not."""
    at = _search(m, text, wanted)
    return at if at >= 0 else undefined(m)


@compiled
def _replaced(m: Heap, text: int, old: int, new: int, every: bool) -> int:
    result, heap, at = EMPTY, words(m), _search(m, text, old)
    if at < 0:
        return text
    while at >= 0 and not m.reason:
        result = extended(m, extended(m, result, heap, part(text, 0, at)), heap, new)
        text = part(text, at + length(old), length(text))
        if not every:
            break
        # The empty string occurs before each character, and at the end.
        at = _search(m, text, old) if length(old) else 1 if length(text) else -1
    return extended(m, result, heap, text)


@instruction(costly=True)
def replace_all(m: Heap, text: Text, old: Text, new: Text) -> Text:
    """The third string, with the top one in place of every occurrence of the second."""
    return _replaced(m, text, old, new, True)


@instruction(costly=True)
def replace_once(m: Heap, text: Text, old: Text, new: Text) -> Text:
    """The third string, with the top one in place of the first occurrence of the second."""
    return _replaced(m, text, old, new, False)


@inline
def _cased(m: Heap, text: int, first: int, others: int) -> int:
    result = copied(m, text)
    for index in range(length(result)):
        if item(m, text, index) < CHARACTERS:
            both = properties(m, item(m, text, index))
            words(m)[start(result) + index] = (both >> (others if index else first)) & (
                CHARACTERS - 1
            )
    return result


@instruction(costly=True)
def capitalize(m: Heap, text: Text) -> Text:
    """The first character in upper case, and the others in lower case."""
    return _cased(m, text, UPPER, LOWER)


@instruction(costly=True)
def in_upper_case(m: Heap, text: Text) -> Text:
    """The string in upper case."""
    return _cased(m, text, UPPER, UPPER)


@instruction(costly=True)
def in_lower_case(m: Heap, text: Text) -> Text:
    """The string in lower case."""
    return _cased(m, text, LOWER, LOWER)
