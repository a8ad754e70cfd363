"""This module has lexicase selection (Helmuth, Spector and Matheson 2015), and its semi-dynamic
epsilon form (La Cava, Helmuth, Spector and Moore 2019).

Each selection event filters a pool by the cases, in an order of its own. Events that begin with
the same cases are run one after another, so that their first and largest pools are made only once.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.language.rng import Stream, below, between, mix, new_stream
from push.native import Pointer, inline, kernel, pointer
from push.plumbing.workers import in_parts
from pushgp.core.duplicates import first_equal_rows
from pushgp.core.keys import Rng, key_from
from pushgp.core.selection import lexicase_pools
from pushgp.core.selection.lexicase_pools import GroupErrors, Pools
from pushgp.core.user_functions import Errors, Indices

_FEW_GROUPS = 1024  # With no more than this, sorting the events costs more than it saves.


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
    """This is a generation, ready to select from. Individuals with equal errors form a group."""

    errors: GroupErrors
    members: NDArray[np.int64]  # the individuals, group after group
    starts: NDArray[np.int64]  # where each group starts among them, and the last one ends

    @classmethod
    def of(cls, errors: NDArray[np.float64], epsilon: float | None) -> "Lexicase":
        """Arrange errors by [individual, case]. NaN ranks with infinity, as the worst."""
        errors = np.fmin(errors, np.inf, order="C", dtype=float)
        firsts = first_equal_rows(errors)
        leaders, sizes = np.unique(firsts, return_counts=True)
        cases = errors.shape[1]
        epsilons = _deviations(errors) if epsilon is None else np.full(cases, float(epsilon))
        return cls(
            GroupErrors.of(errors if len(leaders) == len(errors) else errors[leaders], epsilons),
            np.argsort(firsts, kind="stable"),
            np.append(0, np.cumsum(sizes)),
        )

    def select(self, count: int, key: int) -> NDArray[np.int64]:
        """Give an individual for each selection event. Its number and the key fix the outcome."""
        cases, groups = self.errors.by_case.shape
        # With this many first cases, there are about as many ways to begin as there are events.
        shared = min(cases, round(math.log(count + 1, cases + 2))) if groups > _FEW_GROUPS else 0
        events = _sorted_events(count, key, cases, shared) if shared else np.arange(count)
        chosen = np.empty(count, np.int64)

        def work(part: range) -> None:
            pools = Pools.of(self.errors, shared + 2)
            scratch = new_stream(), np.arange(cases), np.full(shared, -1)
            _select(self, pools, *scratch, key, events[part.start : part.stop], chosen)

        in_parts(work, count, 1 + cases + groups // 16)
        return chosen


def _sorted_events(count: int, key: int, cases: int, turns: int) -> NDArray[np.int64]:
    """Return the events' numbers, in the order of the cases that their first turns draw."""
    beginnings = np.empty(count, np.int64)
    _number_beginnings(new_stream(), key, np.arange(cases), turns, beginnings)
    return np.argsort(beginnings)


def _deviations(errors: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each case's median absolute deviation, or 0 where most errors are infinite."""
    with np.errstate(invalid="ignore", over="ignore"):
        by_case = lexicase_pools.transposed(errors)
        by_case -= _medians(by_case)[:, None]
        deviations = _medians(np.abs(by_case, out=by_case))
    return np.where(np.isfinite(deviations), deviations, 0.0)


def _medians(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """Sort each row and return its median. This is several times quicker than `np.median`."""
    rows.sort()
    count = rows.shape[1]
    return rows[:, (count - 1) // 2 : count // 2 + 1].mean(axis=1)


@inline
def _begin_event(stream: Stream, key: int, event: int, order: Pointer, cases: int) -> None:
    stream.random = mix(key, event)
    for turn in range(cases):
        order[turn] = turn


@inline
def _next_case(stream: Stream, order: Pointer, turn: int, cases: int) -> int:
    """Draw the case for a turn. The cases are shuffled only as far as they are needed."""
    swap = between(stream, turn, cases - 1)
    case = order[swap]
    order[swap] = order[turn]
    return int(case)


@kernel
def _number_beginnings(
    stream: Stream, key: int, order: NDArray[np.int64], turns: int, beginnings: NDArray[np.int64]
) -> None:
    """Give each event a number whose digits are its first cases."""
    cases = len(order)
    for event in range(len(beginnings)):
        _begin_event(stream, key, event, pointer(order), cases)
        number = 0
        for turn in range(turns):
            number = number * cases + _next_case(stream, pointer(order), turn, cases)
        beginnings[event] = number


@kernel
def _select(
    table: Lexicase,
    pools: Pools,
    stream: Stream,
    order: NDArray[np.int64],
    path: NDArray[np.int64],
    key: int,
    events: NDArray[np.int64],
    chosen: NDArray[np.int64],
) -> None:
    """Run the events. Pool n is what the first n cases of `path` leave, and the last is scratch."""
    errors = table.errors
    cases = len(order)
    for event in events:
        _begin_event(stream, key, event, pointer(order), cases)
        turns = _follow_path(errors, pools, stream, pointer(order), path)
        bits, groups, listed = lexicase_pools.copy_previous(pools, turns + 1)
        for turn in range(turns, cases):
            if listed == 1:
                break
            case = _next_case(stream, pointer(order), turn, cases)
            listed = lexicase_pools.keep_best(errors, case, bits, groups, listed)
        listed = listed or lexicase_pools.make_list(bits, len(errors.everyone), groups)
        chosen[event] = _any_member(table, stream, groups, listed)


@inline
def _follow_path(
    errors: GroupErrors, pools: Pools, stream: Stream, order: Pointer, path: NDArray[np.int64]
) -> int:
    """Take an event's first turns, and count them. Only the pools that are new are made."""
    turn = 0
    while turn < len(path) and pools.listed[turn] != 1:
        case = _next_case(stream, order, turn, len(errors.epsilons))
        if path[turn] != case:
            path[turn:] = -1
            path[turn] = case
            bits, groups, listed = lexicase_pools.copy_previous(pools, turn + 1)
            pools.listed[turn + 1] = lexicase_pools.keep_best(errors, case, bits, groups, listed)
        turn += 1
    return turn


@inline
def _any_member(table: Lexicase, stream: Stream, groups: Pointer, count: int) -> int:
    """Draw one of the groups' individuals, each as likely as any other."""
    starts = pointer(table.starts)
    seen = chosen = 0
    for at in range(count):
        size = starts[groups[at] + 1] - starts[groups[at]]
        seen += size
        place = below(stream, seen)
        chosen = starts[groups[at]] + place if place < size else chosen
    return int(table.members[chosen])
