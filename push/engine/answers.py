"""What programs leave in one output, and the kernel that copies out any number of those."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.data.values import START, Words, unpack
from push.engine.cases import DTYPES, Cases
from push.engine.heap import view_words, words
from push.engine.lanes import case_word
from push.engine.layout import CRAMPED, LANES, MARKS, NO_ANSWER, Machine
from push.engine.sequences import length, start, stop
from push.engine.stacks import depth, items, peek
from push.errors import PushError
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.memory import viewer
from push.native.primitives import trailing_zeros
from push.opcodes import BOOLEAN, OUTPUTS, PRINTED, STACKS, STRING, VECTOR_STRING, output_stack

_FIELDS = "output", "words", "word_count", "marks", "mark_count", "items", "capacity", "used"
REQUEST = np.dtype([(name, np.int64) for name in (*_FIELDS, "wanted")], align=True)
_view_requests = viewer(REQUEST)


@dataclass
class Answers:
    """What each program left in one output for each case, as the kernel writes it.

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
        """[program, case]. Characters, strings and lists come in an array of objects."""
        if self.stack not in DTYPES:
            values = unpack(self.words.reshape(-1), self.stack, self.items)
            return np.fromiter(values, object, len(values)).reshape(self.words.shape)
        return self.words != 0 if self.stack == BOOLEAN else self.words.view(DTYPES[self.stack])

    def marked(self, mark: int) -> NDArray[np.bool_]:
        """Which [program, case] have the mark."""
        octets = self.marks[:, :, mark].astype("<i8", order="C").view(np.uint8)
        bits = np.unpackbits(octets, axis=1, count=self.words.shape[1], bitorder="little")
        return bits.view(bool)

    def request(self, used: int = 0, wanted: int = 0) -> tuple[int, ...]:
        """A REQUEST for the kernel, with room for `wanted` items, of which `used` are written."""
        if wanted > START:
            raise PushError(f"the answers have more than {START:,} items; run fewer at a time")
        if wanted > len(self.items):
            grown = np.empty(min(2 * wanted + 2**12, START), np.int64)
            grown[:used] = self.items[:used]
            self.items = grown
        arrays = self.words, self.marks, self.items
        return self.output, *(n for a in arrays for n in (a.ctypes.data, a.size)), used, 0


@inline
def place_of(m: Machine, output: int) -> int:
    """Where a register's or the printed text's handle is on OUTPUTS; past the top if unset."""
    at = 0
    while at < depth(m, OUTPUTS) and items(m, OUTPUTS)[at] != output:
        at += 2
    return at + 1


@kernel
def write_answers(m: Machine) -> None:
    """Serve each request for the group that has ended. If CRAMPED, this is called again."""
    requests, blocks = _view_requests(m.requests, m.request_count), (m.cases - 1) // LANES + 1
    first = m.job // blocks * m.cases + m.job % blocks * LANES
    for index in range(m.request_count):
        request = requests[index]
        stack, handle, missing = request.output & STACKS - 1, 0, 0
        if request.output == stack and depth(m, stack):
            handle = peek(m, stack, 0)
        elif request.output != stack and place_of(m, request.output) < depth(m, OUTPUTS):
            handle = items(m, OUTPUTS)[place_of(m, request.output)]
        elif request.output != PRINTED:
            missing = -1
        marks = view_words(request.marks, request.mark_count)
        for mark in range(MARKS):
            lanes = missing if mark == NO_ANSWER else pointer(m.marks)[mark]
            marks[m.job * MARKS + mark] = marks[m.job * MARKS + mark] & ~m.lanes | lanes & m.lanes
        _write(m, request, first, stack, handle)  # handle 0 is a shared word of 0


@inline
def _write(m: Machine, request: Any, first: int, stack: int, handle: int) -> None:
    answers, left = view_words(request.words, request.word_count), m.lanes
    used, previous, exported = request.used, 0, 0
    while left:
        lane, left = trailing_zeros(left), left & left - 1
        word = case_word(m, handle, stack, lane)
        if stack >= STRING:
            if word != previous:
                previous, exported = word, used | length(word) << 32
                used = _export(m, request, used, stack, word)
            word = exported
        answers[first + lane] = word & 1 if stack == BOOLEAN else word
    if used > request.capacity:
        m.status, request.wanted = CRAMPED, used
    else:
        request.used = used


@compiled
def _export(m: Machine, request: Any, at: int, stack: int, sequence: int) -> int:
    """Copy a sequence to the items from `at`, as far as they have room. Returns where it ends."""
    heap, out = words(m), view_words(request.items, request.capacity)
    end = _copy_if_room(out, at, request.capacity, heap, sequence)
    if stack == VECTOR_STRING:
        for source in range(start(sequence), stop(sequence)):
            if end <= request.capacity:
                out[at + source - start(sequence)] = end | length(heap[source]) << 32
            end = _copy_if_room(out, end, request.capacity, heap, heap[source])
    m.fuel -= (end - at) >> 3
    return end


@inline
def _copy_if_room(out: Pointer, at: int, capacity: int, heap: Pointer, sequence: int) -> int:
    if at + length(sequence) <= capacity:
        copy(out, at, heap, start(sequence), length(sequence))
    return at + length(sequence)
