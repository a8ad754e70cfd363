"""This module converts between words and the values that a user's compiled function works on.

A *reader* is a compiled `read(m, word)`. A *writer* is a compiled `write(m, value)` that gives a
word. It raises for a value that only Python can deal with, and the call is then made again there.
"""

import math
from typing import Any

from numba import types

from push.engine.heap import words
from push.engine.layout import LENGTH, LIMITED, MOST_LIVE, Machine
from push.engine.scalars import DECODERS, ENCODERS, Encoded, number_range
from push.engine.sequences import EMPTY, item, length, may_hold, start, stop
from push.language.datatypes import DATATYPES, Datatype
from push.language.opcodes import (
    BOOLEAN,
    CHAR,
    ELEMENTS,
    FLOAT,
    INTEGER,
    STRING,
    VECTOR_FLOAT,
    VECTOR_INTEGER,
    VECTORS,
)
from push.native import Pointer, inline
from push.native.loops import unrolled
from push.native.primitives import as_float, as_word
from push.native.sequences import View, allocating, string_of, view_maker, write_string

NUMBER_TYPES = {INTEGER: types.int64, FLOAT: types.float64, BOOLEAN: types.boolean}
VIEWED = (VECTOR_INTEGER, VECTOR_FLOAT)  # These can be read where they lie.

_ACCEPTED = {
    INTEGER: (types.int64, types.int32, types.boolean),
    FLOAT: (types.int64, types.int32, types.float64),
    BOOLEAN: (types.boolean,),
    CHAR: (types.unicode_type,),
    STRING: (types.unicode_type,),
}


def numba_type(stack: int, as_view: bool = False) -> Any:
    """Return the type in which a compiled function gets a value of this stack."""
    if stack in DATATYPES:
        fields = [NUMBER_TYPES[field] for field in DATATYPES[stack].fields]
        return types.BaseTuple.from_types(fields, DATATYPES[stack].kind)
    if stack in VECTORS:
        element = numba_type(ELEMENTS[stack])
        return View(element) if as_view and stack in VIEWED else types.List(element)
    return NUMBER_TYPES.get(stack, types.unicode_type)


def accepts(stack: int, kind: Any) -> bool:
    """Tell whether a compiled function's result of this type can go on the stack."""
    kind = types.unliteral(kind)
    if stack in DATATYPES:
        record = DATATYPES[stack]
        is_named = isinstance(kind, types.BaseNamedTuple) and kind.fields == record.kind._fields
        is_named = is_named and kind.instance_class.__name__ == record.kind.__name__
        return is_named and all(map(accepts, record.fields, kind))
    if stack in VECTORS:
        is_vector = isinstance(kind, types.List | View | types.Array)
        is_vector = is_vector and getattr(kind, "ndim", 1) == 1
        is_mixed = is_vector and stack == VECTOR_INTEGER and kind.dtype == types.boolean
        return is_vector and not is_mixed and accepts(ELEMENTS[stack], kind.dtype)
    return kind in _ACCEPTED[stack]


def reader(stack: int, as_view: bool = False) -> Any:
    """Make the reader that gives values of `numba_type(stack, as_view)`."""
    if stack in NUMBER_TYPES:
        decode = DECODERS[stack]
        return inline(lambda m, word: decode(word))
    if stack == CHAR:
        return allocating(lambda m, word: chr(word))
    if stack == STRING:
        return allocating(lambda m, word: string_of(words(m), start(word), length(word)))
    if stack in DATATYPES:
        kind, fields = DATATYPES[stack].kind, field_reader(DATATYPES[stack])
        return inline(lambda m, word: kind(*fields(words(m), word)))
    if as_view and stack in VIEWED:
        view = view_maker(NUMBER_TYPES[ELEMENTS[stack]])
        return inline(lambda m, word: view(m.heap + 8 * start(word), length(word)))
    element = reader(ELEMENTS[stack])
    return allocating(lambda m, word: [element(m, item(m, word, at)) for at in range(length(word))])


def field_reader(record: Datatype) -> Any:
    """Make a compiled `fields(items, word)` that gives a record's fields as a plain tuple."""
    each = unrolled((_field(DECODERS[stack]), at) for at, stack in enumerate(record.fields))
    return inline(lambda items, word: each((items, start(word)), None))


def _field(decode: Any) -> Any:
    return inline(lambda place, at: decode(place[0][place[1] + at]))


_WORDS = {
    INTEGER: inline(lambda value: int(value)),
    FLOAT: inline(lambda value: as_word(value + 0.0)),
    BOOLEAN: inline(lambda value: -int(value)),
}


def writer(stack: int) -> Any:
    """Make the writer for a stack that holds something other than numbers and Booleans."""
    if stack == CHAR:
        return allocating(lambda m, value: ord(value))
    if stack == STRING:
        return _write_string
    if stack in DATATYPES:
        return _record_writer(DATATYPES[stack])
    element = _ELEMENT_WRITERS[ELEMENTS[stack]]

    @allocating
    def write(m: Machine, values: Any) -> int:
        vector = _reserved(m, len(values))
        heap = words(m)
        at = start(vector)
        if not m.reason:
            for value in values:
                heap[at] = element(m, value)
                at += 1
        return vector

    return write


@inline
def _reserved(m: Machine, count: int) -> int:
    """Return a new sequence of `count` items, unless that passes a limit."""
    if m.top + count > min(m.ceiling + MOST_LIVE, m.heap_size):
        m.reason = LIMITED + LENGTH
    if not may_hold(m, count):
        return EMPTY
    m.top += count
    m.fuel -= count >> 2
    return int((m.top - count) | (count << 32))


@allocating
def _write_string(m: Machine, text: Any) -> int:
    string = _reserved(m, len(text))
    if not m.reason:
        write_string(text, words(m), start(string))
    return int(string)


@inline
def _finite(m: Machine, value: Any) -> int:
    if not math.isfinite(value):
        raise ValueError
    return int(as_word(value + 0.0))


_ELEMENT_WRITERS = {
    INTEGER: inline(lambda m, value: int(value)),
    FLOAT: _finite,
    BOOLEAN: inline(lambda m, value: -int(value)),
    STRING: _write_string,
}


def _record_writer(record: Datatype) -> Any:
    count = len(record.fields)
    store = unrolled((_storer(_WORDS[stack]), at) for at, stack in enumerate(record.fields))

    @inline
    def write(m: Machine, value: Any) -> int:
        store((words(m), m.top), value)
        m.top += count
        return int((m.top - count) | (count << 32))

    return write


def _storer(word: Any) -> Any:
    @inline
    def store(place: tuple[Pointer, int], value: Any, at: int) -> None:
        place[0][place[1] + at] = word(value)

    return store


def record_limiter(record: Datatype) -> Any:
    """Make a compiled `limit(m, word)` that applies the number limit to a new record's fields."""
    fields = record.fields
    encode_integer, encode_float = ENCODERS[INTEGER], ENCODERS[FLOAT]

    @inline
    def limit(m: Machine, word: int) -> Encoded:
        heap = words(m)
        is_invalid = is_clamped = False
        for at in range(start(word), stop(word)):
            encoded = heap[at], False, False
            if fields[at - start(word)] == INTEGER:
                encoded = encode_integer(number_range(m), heap[at])
            elif fields[at - start(word)] == FLOAT:
                encoded = encode_float(number_range(m), as_float(heap[at]))
            heap[at] = encoded[0]
            is_invalid |= encoded[1]
            is_clamped |= encoded[2]
        return word, is_invalid, is_clamped

    return limit
