"""Lexicase selection (Helmuth, Spector and Matheson 2015), and its semi-dynamic epsilon form
(La Cava, Helmuth, Spector and Moore 2019).

Individuals with the same errors form one group. A large pool of groups is a row of bits: usually
some of it is among the population's best on a case, and then filtering is a bitwise and. Once that
fails, or the pool is small, it becomes a list.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.language.rng import Stream, below, between, mix, new_stream
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.primitives import count_bits, trailing_zeros
from push.plumbing.workers import in_parts
from pushgp.core.duplicates import first_equal_rows
from pushgp.core.keys import Rng, key_from
from pushgp.core.user_functions import Errors, Indices

_BITS = 64
_FEW = 64  # a list is quicker than bits for a pool with one group in so many words


def lexicase(errors: Errors, count: int, rng: Rng) -> Indices:
    """Go through the cases in a random order, keeping the individuals that are best on each."""
    return Lexicase.of(errors, 0.0).select(count, key_from(rng))


def epsilon_lexicase(
    errors: Errors, count: int, rng: Rng, *, epsilon: float | None = None
) -> Indices:
    """Select as lexicase does, but also keep those within `epsilon` of the best that remain.

    By default, each case's epsilon is its median absolute deviation in the whole population.
    """
    return Lexicase.of(errors, epsilon).select(count, key_from(rng))


class Lexicase(NamedTuple):
    """A generation's errors, arranged for selecting from. Kernels take the whole tuple."""

    errors: NDArray[np.float64]  # [case, group]
    epsilons: NDArray[np.float64]  # how far behind the pool's best a group may be, on each case
    best: NDArray[np.int64]  # [case, word]: the groups with the least error
    passing: NDArray[np.int64]  # and those within epsilon of it
    everyone: NDArray[np.int64]
    members: NDArray[np.int64]  # the individuals, group after group
    starts: NDArray[np.int64]  # where each group starts among them, and the last one ends

    @classmethod
    def of(cls, errors: NDArray[np.float64], epsilon: float | None) -> "Lexicase":
        """Arrange errors by [individual, case]. NaN ranks with infinity, as the worst."""
        errors = np.fmin(errors, np.inf, order="C", dtype=float)
        firsts = first_equal_rows(errors)
        leaders, sizes = np.unique(firsts, return_counts=True)
        by_case = np.ascontiguousarray(errors[leaders].T)
        epsilons = _deviations(errors) if epsilon is None else np.full(len(by_case), float(epsilon))
        least = by_case.min(axis=1, keepdims=True)
        return cls(
            by_case,
            epsilons,
            _bits(by_case == least),
            _bits(by_case <= least + epsilons[:, None]),
            _bits(np.ones((1, len(leaders)), bool))[0],
            np.argsort(firsts, kind="stable"),
            np.append(0, np.cumsum(sizes)),
        )

    def select(self, count: int, key: int) -> NDArray[np.int64]:
        """Give an individual for each selection event. Its number and the key fix the outcome."""
        chosen = np.empty(count, np.int64)

        def work(part: range) -> None:
            order, pool = (np.empty(length, np.int64) for length in self.errors.shape)
            scratch = order, self.everyone.copy(), pool
            _select(self, new_stream(), key, part.start, *scratch, chosen[part.start : part.stop])

        in_parts(work, count, len(self.errors) + self.best.size)
        return chosen


def _deviations(errors: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each case's median absolute deviation, or 0 where most errors are infinite."""
    with np.errstate(invalid="ignore", over="ignore"):
        by_case = errors.T.copy()
        by_case -= _medians(by_case)[:, None]
        deviations = _medians(np.abs(by_case, out=by_case))
    return np.where(np.isfinite(deviations), deviations, 0.0)


def _medians(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """Sorts each row, which NumPy does several times quicker than it finds a median."""
    rows.sort()
    count = rows.shape[1]
    return rows[:, (count - 1) // 2 : count // 2 + 1].mean(axis=1)


def _bits(table: NDArray[np.bool_]) -> NDArray[np.int64]:
    padded = np.zeros((len(table), -(-table.shape[1] // _BITS) * _BITS), bool)
    padded[:, : table.shape[1]] = table
    return np.packbits(padded, axis=1, bitorder="little").view("<i8")


@kernel
def _select(
    table: Lexicase,
    stream: Stream,
    key: int,
    first_event: int,
    order: NDArray[np.int64],
    bits: NDArray[np.int64],
    pool: NDArray[np.int64],
    chosen: NDArray[np.int64],
) -> None:
    words, cases = len(bits), len(order)
    for event in range(len(chosen)):
        stream.random = mix(key, first_event + event)
        copy(pointer(bits), 0, pointer(table.everyone), 0, words)
        for turn in range(cases):
            order[turn] = turn
        listed = 0  # how many groups `pool` has, once it stands in for `bits`
        for turn in range(cases):  # the cases are shuffled only as far as they are needed
            swap = between(stream, turn, cases - 1)
            case, order[swap] = order[swap], order[turn]
            if not listed and _has_best(table, case, pointer(bits), words):
                if _filter_bits(table, case, pointer(bits), words) <= 1 + words // _FEW:
                    listed = _list(pointer(bits), words, pointer(pool))
            else:
                listed = listed or _list(pointer(bits), words, pointer(pool))
                listed = _filter_list(table, case, pointer(pool), listed)
            if listed == 1:
                break
        listed = listed or _list(pointer(bits), words, pointer(pool))
        chosen[event] = _any_member(table, stream, pointer(pool), listed)


@inline
def _has_best(table: Lexicase, case: int, bits: Pointer, words: int) -> bool:
    best, shared = pointer(table.best[case]), 0
    for word in range(words):
        shared |= bits[word] & best[word]
    return shared != 0


@inline
def _filter_bits(table: Lexicase, case: int, bits: Pointer, words: int) -> int:
    """Keep those that pass one case, and count them."""
    passing, left = pointer(table.passing[case]), 0
    for word in range(words):
        bits[word] &= passing[word]
        left += count_bits(bits[word])
    return left


@compiled
def _list(bits: Pointer, words: int, pool: Pointer) -> int:
    count = 0
    for word in range(words):
        left = bits[word]
        while left:
            pool[count] = word * _BITS + trailing_zeros(left)
            count, left = count + 1, left & left - 1
    return count


@inline
def _filter_list(table: Lexicase, case: int, pool: Pointer, count: int) -> int:
    """Keep the pool's best on one case, and count them."""
    errors, least, most = pointer(table.errors[case]), np.inf, -np.inf
    for at in range(count):
        least, most = min(least, errors[pool[at]]), max(most, errors[pool[at]])
    bar, left = least + table.epsilons[case], 0
    if most <= bar:
        return count
    for at in range(count):
        pool[left] = group = pool[at]
        left += errors[group] <= bar
    return left


@inline
def _any_member(table: Lexicase, stream: Stream, pool: Pointer, count: int) -> int:
    """One of the pool's individuals, each as likely as any other."""
    starts, seen, chosen = pointer(table.starts), 0, 0
    for at in range(count):
        size = starts[pool[at] + 1] - starts[pool[at]]
        seen += size
        place = below(stream, seen)
        chosen = starts[pool[at]] + place if place < size else chosen
    return int(table.members[chosen])
