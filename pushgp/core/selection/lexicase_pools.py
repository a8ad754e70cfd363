"""This module filters the pools of lexicase selection, which are sets of groups of individuals.

A large pool is a row of bits. Usually some of it is among the population's best on a case, and then
filtering is a bitwise and. Once that fails, or the pool is small, it becomes a list.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.native import Pointer, compiled, copy, inline, pointer
from push.native.primitives import count_bits, trailing_zeros

_BITS = 64
_FEW = 64  # A list is quicker than bits for a pool with one group in so many words.
_ROWS_AT_ONCE = 512  # So many rows stay in the processor's cache while they are transposed.


class GroupErrors(NamedTuple):
    """These are the errors of each group, in the forms that filtering reads."""

    by_case: NDArray[np.float64]  # [case, group]
    epsilons: NDArray[np.float64]  # how far behind the pool's best a group may be, on each case
    best: NDArray[np.int64]  # [case, word]: the groups with the least error
    passing: NDArray[np.int64]  # and those within epsilon of it
    everyone: NDArray[np.int64]

    @classmethod
    def of(cls, by_group: NDArray[np.float64], epsilons: NDArray[np.float64]) -> "GroupErrors":
        by_case = transposed(by_group)
        least = by_case.min(axis=1, keepdims=True)
        best = _bits(by_case == least)
        passing = _bits(by_case <= least + epsilons[:, None]) if epsilons.any() else best
        everyone = _bits(np.ones((1, len(by_group)), bool))[0]
        return cls(by_case, epsilons, best, passing, everyone)


class Pools(NamedTuple):
    """These are one thread's pools, which are known by their numbers."""

    bits: NDArray[np.int64]  # [pool, word]
    lists: NDArray[np.int64]  # [pool, position]
    listed: NDArray[np.int64]  # the length of each pool's list, or 0 while it is a row of bits

    @classmethod
    def of(cls, errors: GroupErrors, count: int) -> "Pools":
        """Make `count` pools, each of which holds every group."""
        bits = errors.everyone[None].repeat(count, axis=0)
        lists = np.empty((count, errors.by_case.shape[1]), np.int64)
        return cls(bits, lists, np.zeros(count, np.int64))


def transposed(table: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return `table.T.copy()`, which NumPy itself makes slowly when the table is long."""
    result = np.empty(table.shape[::-1])
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        result[:, rows] = table[rows].T
    return result


def _bits(table: NDArray[np.bool_]) -> NDArray[np.int64]:
    padded = np.zeros((len(table), -(-table.shape[1] // _BITS) * _BITS), bool)
    padded[:, : table.shape[1]] = table
    return np.packbits(padded, axis=1, bitorder="little").view("<i8")


@inline
def copy_previous(pools: Pools, pool: int) -> tuple[Pointer, Pointer, int]:
    """Make a pool the same as the one before it, and return its bits, its list and `listed`."""
    bits = pointer(pools.bits[pool])
    groups = pointer(pools.lists[pool])
    listed = pools.listed[pool - 1]
    if listed:
        copy(groups, 0, pointer(pools.lists[pool - 1]), 0, listed)
    else:
        copy(bits, 0, pointer(pools.bits[pool - 1]), 0, pools.bits.shape[1])
    return bits, groups, listed


@inline
def keep_best(errors: GroupErrors, case: int, bits: Pointer, groups: Pointer, listed: int) -> int:
    """Keep those within epsilon of a pool's best on one case, and return the new `listed`."""
    words = len(errors.everyone)
    if not listed and _overlap(bits, pointer(errors.best[case]), words):
        left = _intersect(bits, pointer(errors.passing[case]), words)
        return make_list(bits, words, groups) if left <= 1 + words // _FEW else 0
    return _filter_list(errors, case, groups, listed or make_list(bits, words, groups))


@inline
def _overlap(bits: Pointer, others: Pointer, words: int) -> bool:
    common = bits[0] & others[0]
    start = 0
    while not common and start < words:
        for word in range(start, min(start + _BITS, words)):  # Without a test, this vectorises.
            common |= bits[word] & others[word]
        start += _BITS
    return bool(common)


@inline
def _intersect(bits: Pointer, others: Pointer, words: int) -> int:
    """Keep the bits that `others` has too, and count them."""
    left = 0
    for word in range(words):
        bits[word] &= others[word]
        left += count_bits(bits[word])
    return left


@compiled
def make_list(bits: Pointer, words: int, groups: Pointer) -> int:
    """Write out the numbers of the bits that are set, and count them. Most words have none."""
    count = 0
    for start in range(0, words, _BITS):
        occupied = 0
        for offset in range(min(_BITS, words - start)):
            occupied |= int(bits[start + offset] != 0) << offset
        while occupied:
            word = start + trailing_zeros(occupied)
            occupied &= occupied - 1
            left = bits[word]
            while left:
                groups[count] = word * _BITS + trailing_zeros(left)
                count += 1
                left &= left - 1
    return count


@inline
def _filter_list(errors: GroupErrors, case: int, groups: Pointer, count: int) -> int:
    """Keep the list's best on one case, and count them."""
    row = pointer(errors.by_case[case])
    least = np.inf
    most = -np.inf
    for at in range(count):
        least = min(least, row[groups[at]])
        most = max(most, row[groups[at]])
    bar = least + errors.epsilons[case]
    if most <= bar:
        return count
    left = 0
    for at in range(count):
        groups[left] = group = groups[at]
        left += row[group] <= bar
    return left
