"""This module copies the answers that programs leave out of the machine, into arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.engine.cases import DTYPES, Cases
from push.engine.columns import lane_word, operand
from push.engine.heap import view_words, words
from push.engine.layout import LANES, MARKS, NO_ANSWER, NUMBER, OUTPUT_FULL, PROTECTED, Machine
from push.engine.sequences import length, start, stop
from push.engine.stacks import depth, items, peek
from push.errors import PushError
from push.language.opcodes import (
    BOOLEAN,
    OUTPUTS,
    PRINTED,
    STACKS,
    STRING,
    VECTOR_STRING,
    output_stack,
)
from push.language.values import START, Words, unpack
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.loops import fold_lanes
from push.native.memory import viewer
from push.native.primitives import leading_zeros, trailing_zeros

_FIELDS = "output", "words", "word_count", "marks", "mark_count", "items", "capacity", "used"
REQUEST = np.dtype([(name, np.int64) for name in (*_FIELDS, "wanted")], align=True)
_view_requests = viewer(REQUEST)


@dataclass
class Answers:
    """This holds what each program left in one output for each case, as the kernel writes it.

    A string's or vector's word names a run of `items`, which each call of `Runner.answer`
    overwrites and may replace. Threads can share only answers that are not sequences.
    """

    output: int
    words: Words  # [program, case]
    marks: Words  # [program, block, mark]: a bit for each case
    items: Words = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def empty(cls, output: int, programs: int, cases: Cases) -> "Answers":
        marks = np.zeros((programs, cases.blocks, MARKS), np.int64)
        return cls(output, np.zeros((programs, len(cases)), np.int64), marks)

    @property
    def stack(self) -> int:
        return output_stack(self.output)

    @property
    def values(self) -> NDArray[Any]:
        """Return the answers as [program, case]. Characters, strings and lists are objects."""
        if self.stack not in DTYPES:
            values = unpack(self.words.reshape(-1), self.stack, self.items)
            return np.fromiter(values, object, len(values)).reshape(self.words.shape)
        return self.words != 0 if self.stack == BOOLEAN else self.words.view(DTYPES[self.stack])

    def marked(self, mark: int) -> NDArray[np.bool_]:
        """Return a Boolean array [program, case] that says which cases have the mark."""
        octets = self.marks[:, :, mark].astype("<i8", order="C").view(np.uint8)
        bits = np.unpackbits(octets, axis=1, count=self.words.shape[1], bitorder="little")
        return bits.view(bool)

    def request(self, used: int = 0, wanted: int = 0) -> tuple[int, ...]:
        """Return a REQUEST for the kernel, with room for `wanted` items and `used` of them kept."""
        if wanted > START:
            raise PushError(f"the answers have more than {START:,} items; run fewer at a time")
        if wanted > len(self.items):
            grown = np.empty(min(2 * wanted + 2**12, START), np.int64)
            grown[:used] = self.items[:used]
            self.items = grown
        arrays = self.words, self.marks, self.items
        return self.output, *(n for a in arrays for n in (a.ctypes.data, a.size)), used, 0


@inline
def output_index(m: Machine, output: int) -> int:
    """Find a register's or the printed text's handle on OUTPUTS. It is past the top if unset."""
    at = 0
    while at < depth(m, OUTPUTS) and items(m, OUTPUTS)[at] != output:
        at += 2
    return at + 1


@kernel
def write_answers(m: Machine) -> None:
    """Serve each request for the group that has ended. After OUTPUT_FULL, it is called again."""
    requests = _view_requests(m.requests, m.request_count)
    for index in range(m.request_count):
        request = requests[index]
        stack, handle, missing = request.output & (STACKS - 1), 0, 0
        if request.output == stack and depth(m, stack):
            handle = peek(m, stack, 0)
        elif request.output != stack and output_index(m, request.output) < depth(m, OUTPUTS):
            handle = items(m, OUTPUTS)[output_index(m, request.output)]
        elif request.output != PRINTED:
            missing = -1
        if m.strict:
            missing |= pointer(m.marks)[NUMBER] | pointer(m.marks)[PROTECTED]
        marks, at = view_words(request.marks, request.mark_count), m.job * MARKS
        copy(marks, at, pointer(m.marks), 0, NO_ANSWER)
        marks[at + NO_ANSWER] = (marks[at + NO_ANSWER] & ~m.lanes) | (missing & m.lanes)
        answers = view_words(request.words, request.word_count)
        _write_words(m, answers, stack, handle)  # handle 0 is a shared word of 0
        if stack >= STRING:
            _export_all(m, request, answers, stack)


@inline
def _write_words(m: Machine, answers: Pointer, stack: int, handle: int) -> None:
    booleans, handle = (handle, 0) if stack == BOOLEAN else (0, handle)
    context = answers, m.first_answer, words(m), operand(m, handle), booleans, m.lanes
    fold_lanes(_write_word, trailing_zeros(m.lanes), LANES - leading_zeros(m.lanes), context)


@inline
def _write_word(context: Any, lane: int, bit: int) -> int:
    answers, first, heap, prepared, booleans, lanes = context
    if lanes & bit:
        answers[first + lane] = lane_word(heap, prepared, lane) | ((booleans >> lane) & 1)
    return 0


@inline
def _export_all(m: Machine, request: Any, answers: Pointer, stack: int) -> None:
    """Copy out the sequences that the answers name, and name the copies instead."""
    left, used, previous, exported = m.lanes, request.used, 0, 0
    while left:
        at, left = m.first_answer + trailing_zeros(left), left & (left - 1)
        if answers[at] != previous:
            previous, exported = answers[at], used | (length(answers[at]) << 32)
            used = _export(m, request, used, stack, previous)
        answers[at] = exported
    if used > request.capacity:
        m.status, request.wanted = OUTPUT_FULL, used
    else:
        request.used = used


@compiled
def _export(m: Machine, request: Any, at: int, stack: int, sequence: int) -> int:
    """Copy a sequence to the items from `at` if they have room, and return where it ends."""
    heap, out = words(m), view_words(request.items, request.capacity)
    end = _copy_if_room(out, at, request.capacity, heap, sequence)
    if stack == VECTOR_STRING:
        for source in range(start(sequence), stop(sequence)):
            if end <= request.capacity:
                out[at + source - start(sequence)] = end | (length(heap[source]) << 32)
            end = _copy_if_room(out, end, request.capacity, heap, heap[source])
    m.fuel -= (end - at) >> 3
    return end


@inline
def _copy_if_room(out: Pointer, at: int, capacity: int, heap: Pointer, sequence: int) -> int:
    if at + length(sequence) <= capacity:
        copy(out, at, heap, start(sequence), length(sequence))
    return at + length(sequence)
