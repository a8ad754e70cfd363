"""This module finds equal programs, or equal rows of errors, by hashing."""

import numpy as np
from numpy.typing import NDArray

from push.language.rng import mix
from push.native import Pointer, inline, kernel, pointer

_MINUS_ZERO = -(2**63)  # These are the bits of -0.0, which equals 0.0.


def first_equals(
    words: NDArray[np.int64], starts: NDArray[np.int64], lengths: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Return, for each run of words, the index of the first run that equals it."""
    firsts = np.empty(len(starts), np.int64)
    _find(words, starts, lengths, np.full(2 << len(starts).bit_length(), -1), firsts)
    return firsts


def first_equal_rows(table: NDArray[np.float64]) -> NDArray[np.int64]:
    """Return, for each row of a table, the index of the first row that equals it."""
    count, width = table.shape
    words = np.ascontiguousarray(table, float).view(np.int64).reshape(-1)
    if words.min(initial=0) == _MINUS_ZERO:
        words = np.where(words == _MINUS_ZERO, 0, words)
    return first_equals(words, np.arange(count) * width, np.full(count, width))


@kernel
def _find(
    array: NDArray[np.int64],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
    slots: NDArray[np.int64],
    firsts: NDArray[np.int64],
) -> None:
    words, mask = pointer(array), len(slots) - 1
    for index in range(len(starts)):
        start, length, digest = starts[index], lengths[index], 0
        for offset in range(length):
            digest += mix(words[start + offset], offset)  # A sum lets the loop vectorise.
        slot = digest & mask
        while slots[slot] >= 0:
            other = slots[slot]
            if lengths[other] == length and _same(words, starts[other], start, length):
                break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot] = index
        firsts[index] = slots[slot]


@inline
def _same(words: Pointer, one: int, other: int, length: int) -> bool:
    difference = 0
    for offset in range(length):
        difference |= words[one + offset] ^ words[other + offset]
    return difference == 0
