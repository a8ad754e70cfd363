"""These instructions work on strings and vectors. A string's elements are characters."""

from typing import Any

from push.engine.declaration import Boolean, Element, Heap, Integer, Series, Stack, instruction
from push.engine.heap import words
from push.engine.sequences import (
    appended,
    copied,
    extended,
    item,
    length,
    part,
    same_element,
    same_sequence,
    start,
    stop,
    undefined,
)
from push.instructions.plain.forms import python_form
from push.language.opcodes import VECTOR_STRING
from push.native import compiled, inline


@instruction
def count(items: Series) -> Integer:
    """The number of elements."""
    return length(items)


@python_form(count)
def python_count(items: Any) -> int:
    return len(items)


@instruction
def is_empty(items: Series) -> Boolean:
    """Whether there are no elements."""
    return length(items) == 0


@python_form(is_empty)
def python_is_empty(items: Any) -> bool:
    return not items


@instruction
def take(items: Series, n: Integer) -> Series:
    """The first n elements."""
    return part(items, 0, n)


@python_form(take)
def python_take(items: Any, n: int) -> Any:
    return items[: max(n, 0)]


@instruction
def between(items: Series, i: Integer, j: Integer) -> Series:
    """Elements i to j - 1, counting from 0. Both are clamped to the length."""
    return part(items, i, j)


@python_form(between)
def python_between(items: Any, i: int, j: int) -> Any:
    return items[max(i, 0) : max(j, 0)]


@instruction
def rest(items: Series) -> Series:
    """All but the first element."""
    return part(items, 1, length(items))


@python_form(rest)
def python_rest(items: Any) -> Any:
    return items[1:]


@instruction
def butlast(items: Series) -> Series:
    """All but the last element."""
    return part(items, 0, length(items) - 1)


@python_form(butlast)
def python_butlast(items: Any) -> Any:
    return items[:-1]


@instruction
def first(m: Heap, items: Series) -> Element:
    """The first element. A no-op if there is none."""
    return item(m, items, 0) if length(items) else undefined(m)


@python_form(first, when=lambda items: items)
def python_first(items: Any) -> Any:
    return items[0]


@instruction
def last(m: Heap, items: Series) -> Element:
    """The last element. A no-op if there is none."""
    return item(m, items, length(items) - 1) if length(items) else undefined(m)


@python_form(last, when=lambda items: items)
def python_last(items: Any) -> Any:
    return items[-1]


@instruction
def nth(m: Heap, items: Series, i: Integer) -> Element:
    """Element i, modulo the length. A no-op if there is none."""
    return item(m, items, i % length(items)) if length(items) else undefined(m)


@python_form(nth, when=lambda items, i: items)
def python_nth(items: Any, i: int) -> Any:
    return items[i % len(items)]


@instruction(costly=True)
def equal(m: Heap, stack: Stack, a: Series, b: Series) -> Boolean:
    """Whether the top two items are equal."""
    if stack == VECTOR_STRING:
        m.fuel -= (length(a) * m.length_limit) >> 4
    return a == b or same_sequence(stack, words(m), a, words(m), b)


@python_form(equal)
def python_equal(a: Any, b: Any) -> bool:
    return a == b


@instruction(costly=True)
def concat(m: Heap, a: Series, b: Series) -> Series:
    """The elements of the second item, then those of the top one."""
    return extended(m, a, words(m), b)


@instruction(costly=True)
def conj(m: Heap, items: Series, new: Element) -> Series:
    """The elements, then one more."""
    return appended(m, items, new)


@python_form(concat, builds=True)
@python_form(conj, on="string", builds=True)
def python_concat(a: Any, b: Any) -> Any:
    return a + b


@python_form(conj, builds=True)
def python_conj(items: list[Any], new: Any) -> list[Any]:
    return items + [new]  # noqa: RUF005 - a single operator can be written in place


@instruction(costly=True)
def reverse(m: Heap, items: Series) -> Series:
    """The elements in the opposite order."""
    result, heap = copied(m, items), words(m)
    for index in range(length(result)):
        heap[start(result) + index] = heap[stop(items) - 1 - index]
    return result


@python_form(reverse, builds=True)
def python_reverse(items: Any) -> Any:
    return items[::-1]


@compiled
def _find(m: Heap, stack: int, items: int, wanted: int) -> int:
    if stack == VECTOR_STRING:
        for index in range(length(items)):
            if same_element(m, stack, item(m, items, index), wanted):
                return index
        return -1
    heap, first = words(m), stop(items)
    for at in range(start(items), stop(items)):  # with no early exit, it vectorises
        first = min(first, at if heap[at] == wanted else stop(items))
    return first - start(items) if first < stop(items) else -1


@instruction(costly=True)
def contains(m: Heap, stack: Stack, items: Series, wanted: Element) -> Boolean:
    """Whether the element occurs."""
    return _find(m, stack, items, wanted) >= 0


@python_form(contains)
def python_contains(items: Any, wanted: Any) -> bool:
    return wanted in items


@instruction(costly=True)
def index_of(m: Heap, stack: Stack, items: Series, wanted: Element) -> Integer:
    """Where the element first occurs, from 0; -1 if it does not."""
    return _find(m, stack, items, wanted)


@python_form(index_of)
def python_index_of(items: list[Any], wanted: Any) -> int:
    return items.index(wanted) if wanted in items else -1


@python_form(index_of, on="string")
def python_index_of_char(text: str, wanted: str) -> int:
    return text.find(wanted)


@instruction(costly=True)
def occurrences(m: Heap, stack: Stack, items: Series, wanted: Element) -> Integer:
    """How often the element occurs."""
    total = 0
    for index in range(length(items)):
        total += same_element(m, stack, item(m, items, index), wanted)
    return total


@python_form(occurrences)
def python_occurrences(items: Any, wanted: Any) -> int:
    return items.count(wanted)


@inline
def _with_element_at(m: Heap, items: int, index: int, new: int) -> int:
    result = copied(m, items)
    if not m.reason:
        words(m)[start(result) + index] = new
    return result


@instruction(costly=True)
def set_nth(m: Heap, items: Series, new: Element, i: Integer) -> Series:
    """With a new element in place of element i, modulo the length, if there is one."""
    return _with_element_at(m, items, i % length(items), new) if length(items) else items


@python_form(set_nth, builds=True)
def python_with_item(items: Any, new: Any, index: int) -> Any:
    """Put a new item at an index, which is taken modulo the length."""
    if not items:
        return items
    index %= len(items)
    return items[:index] + (new if isinstance(items, str) else [new]) + items[index + 1 :]


@instruction(costly=True)
def replace_first(m: Heap, stack: Stack, items: Series, old: Element, new: Element) -> Series:
    """With the top element in place of the first occurrence of the second."""
    index = _find(m, stack, items, old)
    return _with_element_at(m, items, index, new) if index >= 0 else items


def _length_if_found(items: Any, old: Any, new: Any) -> int:
    return len(items) if old in items else 0


@python_form(replace_first, length=_length_if_found)
def python_replace_first(items: list[Any], old: Any, new: Any) -> list[Any]:
    return python_with_item(items, new, items.index(old)) if old in items else items


@python_form(replace_first, on="string", length=_length_if_found)
def python_replace_first_char(text: str, old: str, new: str) -> str:
    return text.replace(old, new, 1)


@instruction(costly=True)
def replace(m: Heap, stack: Stack, items: Series, old: Element, new: Element) -> Series:
    """With the top element in place of every occurrence of the second."""
    result, heap = copied(m, items), words(m)
    for at in range(start(result), stop(result)):
        heap[at] = new if same_element(m, stack, heap[at], old) else heap[at]
    return result


@python_form(replace, builds=True)
def python_replaced(items: list[Any], old: Any, new: Any) -> list[Any]:
    return [new if item == old else item for item in items]


@python_form(replace, on="string", builds=True)
def python_replace_char(text: str, old: str, new: str) -> str:
    return text.replace(old, new)


@instruction(costly=True)
def remove(m: Heap, stack: Stack, items: Series, old: Element) -> Series:
    """Without any occurrence of the element."""
    result, heap, kept = copied(m, items), words(m), 0
    for at in range(start(result), stop(result)):
        heap[start(result) + kept] = heap[at]
        kept += not same_element(m, stack, heap[at], old)
    return part(result, 0, kept)


@python_form(remove, length=lambda items, old: len(items))
def python_without(items: list[Any], old: Any) -> list[Any]:
    return [item for item in items if item != old]


@python_form(remove, on="string", length=lambda text, old: len(text))
def python_remove_char(text: str, old: str) -> str:
    return text.replace(old, "")
