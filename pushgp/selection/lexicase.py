"""Lexicase selection (Helmuth, Spector and Matheson 2015), and its semi-dynamic epsilon form
(La Cava, Helmuth, Spector and Moore 2019).

Individuals with the same errors form one group, and a set of groups is a row of bits. Usually
some of the pool is among the population's best on a case, and then filtering is a bitwise and.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.draws import Stream, below, between, mix, new_stream
from push.native import Pointer, copy, inline, kernel, pointer
from push.native.primitives import count_bits, trailing_zeros
from push.plumbing.workers import Workers
from pushgp.duplicates import first_equals
from pushgp.sharing import in_parts

_BITS = 64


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
    def of(cls, errors: NDArray[np.float64], epsilon: bool = False) -> "Lexicase":
        """From errors by [individual, case]. NaN ranks with infinity, as the worst."""
        errors = np.fmin(errors, np.inf, order="C", dtype=float)
        count, cases = errors.shape
        rows = np.arange(count) * cases
        firsts = first_equals(errors.view(np.int64).reshape(-1), rows, np.full(count, cases))
        leaders, sizes = np.unique(firsts, return_counts=True)
        by_case = np.ascontiguousarray(errors[leaders].T)
        epsilons = _deviations(errors) if epsilon else np.zeros(cases)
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

    def select(self, count: int, key: int, workers: Workers) -> NDArray[np.int64]:
        """An individual for each selection event. Its number and the key fix the outcome."""
        chosen = np.empty(count, np.int64)

        def work(part: range) -> None:
            order, pool = np.empty(len(self.errors), np.int64), self.everyone.copy()
            some = chosen[part.start : part.stop]
            _select(self, new_stream(), key, part.start, order, pool, some)

        in_parts(workers, work, count, len(self.errors) + self.best.size)
        return chosen


def _deviations(errors: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each case's median absolute deviation, or 0 where most errors are infinite."""
    with np.errstate(invalid="ignore", over="ignore"):
        deviations = np.median(np.abs(errors - np.median(errors, axis=0)), axis=0)
    return np.where(np.isfinite(deviations), deviations, 0.0)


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
    scratch: NDArray[np.int64],
    chosen: NDArray[np.int64],
) -> None:
    pool, words, cases = pointer(scratch), len(scratch), len(order)
    for event in range(len(chosen)):
        stream.random = mix(key, first_event + event)
        copy(pool, 0, pointer(table.everyone), 0, words)
        for turn in range(cases):
            order[turn] = turn
        for turn in range(cases):  # the cases are shuffled only as far as they are needed
            swap = between(stream, turn, cases - 1)
            case, order[swap] = order[swap], order[turn]
            if _filter(table, case, pool, words) == 1:
                break
        chosen[event] = _any_member(table, stream, pool, words)


@inline
def _filter(table: Lexicase, case: int, pool: Pointer, words: int) -> int:
    """Keep the pool's best on one case, and count them."""
    best, passing = pointer(table.best[case]), pointer(table.passing[case])
    shared = left = 0
    for word in range(words):
        shared |= pool[word] & best[word]
    if shared:
        for word in range(words):
            pool[word] &= passing[word]
            left += count_bits(pool[word])
        return left
    errors, least = pointer(table.errors[case]), np.inf
    for word in range(words):
        bits = pool[word]
        while bits:
            least = min(least, errors[word * _BITS + trailing_zeros(bits)])
            bits &= bits - 1
    bar = least + table.epsilons[case]
    for word in range(words):
        bits, kept = pool[word], 0
        while bits:
            bit = trailing_zeros(bits)
            kept |= int(errors[word * _BITS + bit] <= bar) << bit
            bits &= bits - 1
        pool[word] = kept
        left += count_bits(kept)
    return left


@inline
def _any_member(table: Lexicase, stream: Stream, pool: Pointer, words: int) -> int:
    """One of the pool's individuals, each as likely as any other."""
    starts, seen, chosen = pointer(table.starts), 0, 0
    for word in range(words):
        bits = pool[word]
        while bits:
            group = word * _BITS + trailing_zeros(bits)
            size = starts[group + 1] - starts[group]
            seen += size
            place = below(stream, seen)
            chosen = starts[group] + place if place < size else chosen
            bits &= bits - 1
    return int(table.members[chosen])
