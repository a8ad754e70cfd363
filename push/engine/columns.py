"""This module turns a function of one case's values into a vector loop over a whole group."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from push.engine.groups import keep
from push.engine.heap import (
    allocate,
    allocate_lines,
    first_word,
    mark,
    mark_undefined,
    shared,
    word_of,
    words,
)
from push.engine.layout import LANES, LIMITED, LINE, NUMBER, UNDEFINED, Machine
from push.engine.scalars import DECODERS, ENCODERS, Encoded, encode_exact, number_range
from push.language.opcodes import BOOLEAN, INTEGER
from push.native import Pointer, inline
from push.native.loops import fold_lanes, unrolled
from push.native.primitives import leading_zeros, trailing_zeros

Handles: TypeAlias = tuple[int, ...]
Lifted: TypeAlias = Callable[[Machine, Handles], Handles]
_Operand: TypeAlias = tuple[int, int, int]  # a column's offset, a mask for it, a shared word
_Marks: TypeAlias = tuple[int, int, int]  # the lanes that are true, not a number, and clamped


@inline
def _always(*arguments: Any) -> bool:
    return True


def lift(
    body: Any,
    operands: Sequence[int],
    results: Sequence[int],
    *,
    encoders: Sequence[Any] = (),
    when: Any = None,
    costly: bool = False,
) -> Lifted:
    """Return a compiled `compute(m, handles)` that gives the handles of `body`'s results.

    `operands` and `results` are stacks. Cases for which `when` is false or a result is not a
    number leave the group; if that is all of them, `m.reason` says so. Unless it is `costly`,
    `body` also runs on the junk in lanes outside the group, which is faster than skipping them.
    """
    when = when or _always
    columns = sum(stack != BOOLEAN for stack in results)
    places = [sum(stack != BOOLEAN for stack in results[:index]) for index in range(len(results))]
    blank = ((0, 0, 0),) * len(results)
    each_varies = unrolled([(_never,), *((_varies_at, i, s) for i, s in enumerate(operands))])
    prepare = unrolled((_prepare, stack) for stack in operands)
    read = unrolled((_read, stack) for stack in operands)
    decode = unrolled((_DECODE[stack],) for stack in operands)
    encode = unrolled((encoder,) for encoder in encoders or [ENCODERS[s] for s in results])
    store = unrolled((_store, stack, place) for stack, place in zip(results, places, strict=True))
    finish = unrolled((_handle, stack, place) for stack, place in zip(results, places, strict=True))

    @inline
    def one_lane(context: Any, lane: int, bit: int) -> tuple[int, tuple[_Marks, ...]]:
        heap, prepared, out, width, lanes, limits = context
        if costly and not lanes & bit:
            return 0, blank
        arguments = decode(0, read((heap, lane), prepared))
        if not when(*arguments):
            return bit, blank
        return 0, store((heap, out + lane, width, bit), encode(limits, body(*arguments)))

    @inline
    def compute(m: Machine, handles: Handles) -> Handles:
        lanes, first, limits = m.lanes, trailing_zeros(m.lanes), number_range(m)
        if max(each_varies((m, (*handles, 0)), None)):
            prepared = prepare((m, -1), handles)
            start, stop = first & -LINE, (LANES - leading_zeros(lanes) + LINE - 1) & -LINE
            width = stop - start
            out = allocate_lines(m, columns * width) - start
            context = words(m), prepared, out, width, lanes, limits
            undefined, marks = fold_lanes(one_lane, start, stop, context)
            place = (out << 1) | 1, width
        else:
            prepared = prepare((m, first & (LANES - 1)), handles)
            out = allocate(m, 2 * columns)
            context = words(m), prepared, out - first, 2, lanes, limits
            undefined, marks = one_lane(context, first, -1)
            place = out << 1, 2
        _settle_marks(m, undefined, marks)
        return finish(place, marks)

    return compute


def lift_bitwise(body: Callable[..., bool], arity: int) -> Lifted:
    """Lift a function of Booleans by its truth table, which serves all the cases at once."""
    rows = itertools.product((False, True), repeat=arity)
    table = sum(bool(body(*reversed(row))) << index for index, row in enumerate(rows))

    @inline
    def compute(m: Machine, handles: Handles) -> Handles:
        result = 0
        for row in range(1 << arity):
            lanes = -((table >> row) & 1)
            for index in range(arity):
                lanes &= handles[index] if (row >> index) & 1 else ~handles[index]
            result |= lanes
        return (result,)

    return compute


def on_integers(result: int) -> Callable[[Any], Any]:
    """Turn a function of integers into `f(m, *handles)`, for an instruction's own bookkeeping.

    The number limit does not apply to its result.
    """

    def decorate(function: Any) -> Any:
        operands = [INTEGER] * function.__code__.co_argcount
        encoders = [encode_exact] if result == INTEGER else []
        compute = lift(inline(function), operands, [result], encoders=encoders)

        @inline
        def apply(m: Machine, *handles: int) -> int:
            return compute(m, handles)[0]

        return apply

    return decorate


@inline
def varies(m: Machine, handle: int, stack: int) -> bool:
    """Tell whether a number or a Boolean may differ between the group's cases."""
    if stack == BOOLEAN:
        return bool(((handle & m.lanes) != 0) & ((~handle & m.lanes) != 0))
    return bool(((handle & 1) != 0) & ((m.lanes & (m.lanes - 1)) != 0))


@inline
def _never(context: Any) -> bool:
    return False


@inline
def _varies_at(context: Any, index: int, stack: int) -> bool:
    return varies(context[0], context[1][index], stack)


@inline
def operand(m: Machine, handle: int) -> _Operand:
    """Prepare a handle for `lane_word`, so that one loop serves columns and shared words."""
    is_column = -(handle & 1)
    return handle >> 1, is_column, words(m)[handle >> 1] & ~is_column


@inline
def lane_word(heap: Pointer, prepared: _Operand, lane: int) -> int:
    offset, is_column, word = prepared
    return int((heap[offset + lane] & is_column) | word)


@inline
def _prepare(context: tuple[Machine, int], handle: int, stack: int) -> _Operand:
    """Prepare an operand for one lane, or for every lane if that is -1."""
    m, lane = context
    if stack == BOOLEAN:
        return 0, 0, handle
    return operand(m, handle) if lane < 0 else (0, 0, word_of(m, handle, lane))


@inline
def _read(context: tuple[Pointer, int], prepared: _Operand, stack: int) -> int:
    heap, lane = context
    return (prepared[2] >> lane) & 1 if stack == BOOLEAN else lane_word(heap, prepared, lane)


def _ignoring_context(decoder: Any) -> Any:
    return inline(lambda _, word: decoder(word))


_DECODE = {stack: _ignoring_context(decoder) for stack, decoder in DECODERS.items()}


@inline
def _store(context: Any, encoded: Encoded, stack: int, place: int) -> _Marks:
    heap, at, width, bit = context
    word, invalid, clamped = encoded
    if stack != BOOLEAN:
        heap[at + place * width] = word
    return word & bit, bit if invalid else 0, bit if clamped | invalid else 0


@inline
def _handle(place: tuple[int, int], marks: _Marks, stack: int, index: int) -> int:
    return marks[0] if stack == BOOLEAN else place[0] + 2 * index * place[1]


@inline
def _settle_marks(m: Machine, undefined: int, marks: tuple[_Marks, ...]) -> None:
    """Record the limits that were met, and split off the cases for which there is no result."""
    if undefined:
        mark_undefined(m, undefined)
    refused = undefined
    for _, invalid, clamped in marks:
        mark(m, NUMBER, clamped)
        refused |= invalid
    if m.lanes & ~refused:
        keep(m, ~refused)
    else:
        m.reason = UNDEFINED if m.lanes & undefined else LIMITED + NUMBER


@on_integers(BOOLEAN)
def equal(a: int, b: int) -> bool:
    return a == b


@inline
def agreed(m: Machine, handle: int) -> int:
    """Return the first case's word of a number, and split off the cases whose word differs."""
    word = first_word(m, handle)
    if varies(m, handle, INTEGER):
        keep(m, equal(m, handle, shared(m, word)))
    return word
