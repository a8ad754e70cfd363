"""These instructions work on strings, and have no counterpart for vectors."""

from collections.abc import Callable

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
from push.instructions.plain.forms import python_form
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


@python_form(includes)
def python_includes(text: str, wanted: str) -> bool:
    return wanted in text


@instruction(costly=True)
def position(m: Heap, text: Text, wanted: Text) -> Integer:
    """Where the top string first occurs in the second, from 0. A no-op if it does not."""
    at = _search(m, text, wanted)
    return at if at >= 0 else undefined(m)


@python_form(position, when=python_includes)
def python_position(text: str, wanted: str) -> int:
    return text.index(wanted)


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


@python_form(replace_all, length=lambda text, old, new: (old in text) * len(text.replace(old, new)))
def python_replace_all(text: str, old: str, new: str) -> str:
    return text.replace(old, new)


@instruction(costly=True)
def replace_once(m: Heap, text: Text, old: Text, new: Text) -> Text:
    """The third string, with the top one in place of the first occurrence of the second."""
    return _replaced(m, text, old, new, False)


@python_form(
    replace_once, length=lambda text, old, new: (old in text) * (len(text + new) - len(old))
)
def python_replace_once(text: str, old: str, new: str) -> str:
    return text.replace(old, new, 1)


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


@python_form(capitalize, builds=True)
def python_capitalize(text: str) -> str:
    return python_in_upper_case(text[:1]) + python_in_lower_case(text[1:])


@instruction(costly=True)
def in_upper_case(m: Heap, text: Text) -> Text:
    """The string in upper case."""
    return _cased(m, text, UPPER, UPPER)


def recased(text: str, change: Callable[[str], str]) -> str:
    """Change the case of each 16-bit character that then stays one character."""
    return "".join(change(c) if len(change(c)) == 1 and c <= "\uffff" else c for c in text)


@python_form(in_upper_case, builds=True)
def python_in_upper_case(text: str) -> str:
    return recased(text, str.upper)


@instruction(costly=True)
def in_lower_case(m: Heap, text: Text) -> Text:
    """The string in lower case."""
    return _cased(m, text, LOWER, LOWER)


@python_form(in_lower_case, builds=True)
def python_in_lower_case(text: str) -> str:
    return recased(text, str.lower)
