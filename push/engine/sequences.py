"""This module reads and builds strings and vectors, as `push.language.values` lays them out.

They never change, so a part of one is only a new word. A result is built with `grown` and the
functions that call it. Past the length limit those refuse the instruction and write nothing more.
"""

from push.engine.heap import allocate, view_words, words
from push.engine.layout import LENGTH, LIMITED, UNDEFINED, Machine
from push.engine.pool import SIZE
from push.language.opcodes import CHAR, ELEMENTS, STRING, VECTOR_STRING
from push.language.values import START
from push.native import Pointer, compiled, copy, inline

EMPTY = 0
_ELEMENTS = sum(element << (4 * (stack - CHAR)) for stack, element in ELEMENTS.items())


@inline
def element_stack(stack: int) -> int:
    return (_ELEMENTS >> (4 * (stack - CHAR))) & 15


@inline
def pool(m: Machine) -> Pointer:
    return view_words(m.pool, SIZE)


@inline
def start(sequence: int) -> int:
    return sequence & START


@inline
def length(sequence: int) -> int:
    return sequence >> 32


@inline
def stop(sequence: int) -> int:
    return start(sequence) + length(sequence)


@inline
def part(sequence: int, first: int, last: int) -> int:
    """Return the items from `first` to `last` - 1, with both indices clamped to the sequence."""
    first = min(max(first, 0), length(sequence))
    return (start(sequence) + first) | ((min(max(last, first), length(sequence)) - first) << 32)


@inline
def item(m: Machine, sequence: int, index: int) -> int:
    return int(words(m)[start(sequence) + index])


@inline
def undefined(m: Machine) -> int:
    """Make the instruction a no-op for this case. Return this in place of a result."""
    m.reason = UNDEFINED
    return 0


@inline
def may_hold(m: Machine, count: int) -> bool:
    """Tell whether the result may have `count` items. If not, the instruction becomes a no-op."""
    if count > m.length_limit:
        m.reason = LIMITED + LENGTH
    return not m.reason


@compiled
def grown(m: Machine, sequence: int, count: int) -> int:
    """Return the sequence followed by `count` items that are yet to be written."""
    if not may_hold(m, length(sequence) + count):
        return EMPTY
    if stop(sequence) != m.top:  # otherwise it can grow where it is
        copy(words(m), m.top, words(m), start(sequence), length(sequence))
        sequence += m.top - start(sequence)
    m.top = stop(sequence) + count
    return sequence + (count << 32)


@inline
def appended(m: Machine, sequence: int, word: int) -> int:
    result = grown(m, sequence, 1)
    if not m.reason:
        words(m)[stop(result) - 1] = word
    return result


@compiled
def extended(m: Machine, sequence: int, source: Pointer, more: int) -> int:
    """Return the sequence followed by the items of `more`, which lies in `source`."""
    result = grown(m, sequence, length(more))
    if not m.reason:
        copy(words(m), stop(result) - length(more), source, start(more), length(more))
    return result


@inline
def copied(m: Machine, sequence: int) -> int:
    """Return a new copy of the sequence, which the running instruction may change."""
    return extended(m, EMPTY, words(m), sequence)


@inline
def finish_building(m: Machine) -> None:
    """Round the top of the heap up to an even offset, and pause if the heap is full."""
    allocate(m, m.top & 1)


@compiled
def from_pool(m: Machine, stack: int, literal: int) -> int:
    """Copy a literal from the pool into the heap."""
    heap, result = words(m), extended(m, EMPTY, pool(m), literal)
    if stack == VECTOR_STRING:
        for at in range(start(result), stop(result)):
            heap[at] = extended(m, EMPTY, pool(m), heap[at])
    m.fuel -= (m.top - start(result)) >> 3 if length(result) else 0
    finish_building(m)
    return result


@compiled
def same_items(source: Pointer, a: int, other: Pointer, b: int) -> bool:
    if length(a) != length(b):
        return False
    index = 0
    while index < length(a) and source[start(a) + index] == other[start(b) + index]:
        index += 1
    return index == length(a)


@compiled
def same_sequence(stack: int, source: Pointer, a: int, other: Pointer, b: int) -> bool:
    if stack != VECTOR_STRING or length(a) != length(b):
        return same_items(source, a, other, b)
    for index in range(length(a)):
        if not same_items(source, source[start(a) + index], other, other[start(b) + index]):
            return False
    return True


@inline
def same_element(m: Machine, stack: int, a: int, b: int) -> bool:
    """Tell whether two items of a sequence of that type are equal."""
    if a == b or element_stack(stack) != STRING:
        return a == b
    m.fuel -= length(a) >> 3
    return same_items(words(m), a, words(m), b)
