"""This module sorts strings and vectors. Evolved loops sort often, so speed matters."""

from typing import Any

from push.engine.declaration import Heap, Series, Stack, instruction
from push.engine.heap import words
from push.engine.layout import LINE
from push.engine.sequences import EMPTY, copied, grown, item, length, part, start, stop
from push.instructions.plain.forms import python_form
from push.language.opcodes import (
    STRING,
    VECTOR_BOOLEAN,
    VECTOR_FLOAT,
    VECTOR_INTEGER,
    VECTOR_STRING,
)
from push.native import Pointer, compiled, inline
from push.native.loops import fold_lanes
from push.native.primitives import as_float, count_bits

_FEW = 32  # Up to this many elements, comparing each pair in vectors beats the other methods.
_SPREAD = 16  # counting beats merging when there are at most this many values for each element


@instruction(costly=True)
def sort(m: Heap, stack: Stack, items: Series) -> Series:
    """The elements in rising order."""
    if length(items) < 2:
        return items
    if stack == STRING or stack == VECTOR_INTEGER:
        heap, falls = words(m), 0
        low = high = heap[start(items)]
        for at in range(start(items) + 1, stop(items)):
            low, high = min(low, heap[at]), max(high, heap[at])
            falls += heap[at] < heap[at - 1]
        if not falls:
            return items
        if length(items) <= _FEW:
            return _rank_sort(m, items)
        if float(high) - float(low) < _SPREAD * length(items) and abs(float(low)) < 2**53:
            return _counting_sort(m, items, low, high - low + 1)
    return _merge_sort(m, stack, items)


@python_form(sort, builds=True)
def python_sort(items: list[Any]) -> list[Any]:
    return sorted(items)


@python_form(sort, on="string", builds=True)
def python_sort_string(text: str) -> str:
    return "".join(sorted(text))


@compiled
def _rank_sort(m: Heap, items: int) -> int:
    """Put each element after all those that are smaller, or are equal and come earlier."""
    result = grown(m, EMPTY, length(items))
    heap = words(m)
    for index in range(length(result)):
        context = heap, start(items), index, heap[start(items) + index]
        earlier = fold_lanes(_bit_if_before, 0, (length(items) + LINE - 1) & -LINE, context)
        rank = count_bits(earlier & ((1 << length(items)) - 1))
        heap[start(result) + rank] = context[3]
    return result


@inline
def _bit_if_before(context: tuple[Pointer, int, int, int], other: int, bit: int) -> int:
    heap, first, index, value = context
    is_tied = (heap[first + other] == value) & (other < index)
    return bit if (heap[first + other] < value) | is_tied else 0


@compiled
def _counting_sort(m: Heap, items: int, low: int, values: int) -> int:
    """Count each value, then write its run. A run is written whole lines at a time."""
    result, heap = copied(m, items), words(m)
    if m.reason:
        return result
    counts, target = m.top + LINE, start(result)
    for at in range(counts, counts + values):
        heap[at] = 0
    for at in range(start(items), stop(items)):
        heap[counts + heap[at] - low] += 1
    for value in range(values):
        count = heap[counts + value]
        for at in range(target, target + LINE):
            heap[at] = low + value
        for at in range(target + LINE, target + count):
            heap[at] = low + value
        target += count
    return result


@compiled
def _merge_sort(m: Heap, stack: int, items: int) -> int:
    result, spare, heap = copied(m, items), copied(m, items), words(m)
    run = 1
    while run < length(spare):
        for at in range(0, length(spare), 2 * run):
            left, right = part(result, at, at + run), part(result, at + run, at + 2 * run)
            for target in range(start(spare) + at, start(spare) + at + length(left + right)):
                if not length(right) or (length(left) and not _before(m, stack, right, left)):
                    heap[target], left = heap[start(left)], part(left, 1, run)
                else:
                    heap[target], right = heap[start(right)], part(right, 1, run)
        result, spare, run = spare, result, 2 * run
        m.fuel -= length(spare)
    return result


@inline
def _before(m: Heap, stack: int, items: int, others: int) -> bool:
    """Tell whether the first of `items` sorts before the first of `others`."""
    a, b = item(m, items, 0), item(m, others, 0)
    if stack == VECTOR_FLOAT:
        return bool(as_float(a) < as_float(b))
    if stack != VECTOR_STRING:
        return a > b if stack == VECTOR_BOOLEAN else a < b  # true is -1
    for index in range(min(length(a), length(b)) if a != b else 0):
        m.fuel -= 1
        if item(m, a, index) != item(m, b, index):
            return item(m, a, index) < item(m, b, index)
    return length(a) < length(b)
