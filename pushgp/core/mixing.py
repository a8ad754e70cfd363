"""A weighted mix of operators: drawing one for a child, and counting what each has done."""

from collections.abc import Collection, Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from push.language.rng import Stream, uniform
from push.native import inline
from pushgp.core.result import OperatorTally

Thresholds: TypeAlias = NDArray[np.float64]  # between the operators' shares of [0, 1)
Tally: TypeAlias = NDArray[np.int64]  # a row for each operator, with OperatorTally's fields


def thresholds(weights: Collection[float]) -> Thresholds:
    return np.cumsum(list(weights))[:-1] / sum(weights)


@inline
def draw(stream: Stream, thresholds: Thresholds) -> int:
    """An operator's place in the mix, which is its row in the tally."""
    mark, row = uniform(stream), 0
    for threshold in thresholds:
        row += mark >= threshold
    return row


def new_tally(operators: int) -> Tally:
    return np.zeros((operators, 4), np.int64)


@inline
def count(tally: Tally, row: int, size_change: int, replicated: bool, punted: bool) -> None:
    """Count one child."""
    tally[row, 0] += 1
    tally[row, 1] += size_change
    tally[row, 2] += replicated
    tally[row, 3] += punted


def summed(names: Iterable[str], tallies: list[Tally]) -> dict[str, OperatorTally]:
    """A generation's tallies, from those of its parts. Generation 0 has none."""
    rows = sum(tallies[1:], tallies[0]).tolist() if tallies else []
    return {name: OperatorTally(*row) for name, row in zip(names, rows, strict=False)}
