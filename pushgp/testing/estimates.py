"""Mean size changes and their confidence intervals, from running sums."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Sizes: TypeAlias = NDArray[np.int64]

FAIR, UNFAIR, INCONCLUSIVE = "fair", "unfair", "inconclusive"
FEWEST_CALLS = 30  # with fewer, the normal approximation says nothing


@dataclass(frozen=True)
class Estimate:
    """The mean of child size minus parent size over one group of calls."""

    group: str
    calls: int
    mean_change: float
    margin: float  # infinite when there were too few calls

    @property
    def interval(self) -> tuple[float, float]:
        """The confidence interval of `mean_change`."""
        return self.mean_change - self.margin, self.mean_change + self.margin

    def verdict(self, tolerance: float) -> str:
        """Give "fair" if the whole interval is within the tolerance, and "unfair" if none of it
        is.
        """
        if abs(self.mean_change) + self.margin <= tolerance:
            return FAIR
        return UNFAIR if abs(self.mean_change) - self.margin > tolerance else INCONCLUSIVE


@dataclass
class Tally:
    """All that an estimate needs of the changes seen so far."""

    calls: int = 0
    total: int = 0
    squares: int = 0
    largest: int = 1

    def add(self, changes: Sizes) -> None:
        self.calls += len(changes)
        self.total += int(changes.sum())
        self.squares += int(changes @ changes)
        self.largest = int(np.abs(changes).max(initial=self.largest))

    def estimate(self, group: str, error_rate: float) -> Estimate:
        calls, mean = self.calls, self.total / self.calls
        if calls < FEWEST_CALLS:
            return Estimate(group, calls, mean, math.inf)
        variance = (calls * self.squares - self.total**2) / (calls * (calls - 1))
        normal = -NormalDist().inv_cdf(error_rate / 2) * math.sqrt(variance / calls)
        # The variance misses changes so rare that none turned up. Allow for as many as could hide.
        unseen = self.largest * math.log(2 / error_rate) / calls
        return Estimate(group, calls, mean, normal + unseen)


class Bands:
    """Changes tallied by a size: 0, 1 to 3, 4 to 7, 8 to 15 and so on."""

    def __init__(self) -> None:
        self._tallies: dict[int, Tally] = defaultdict(Tally)  # by the size's bit length

    def add(self, sizes: Sizes, changes: Sizes) -> None:
        bits = np.frexp(sizes)[1]
        bits[bits == 1] = 2
        for band in np.unique(bits).tolist():
            self._tallies[band].add(changes[bits == band])

    def estimates(self, error_rate: float) -> tuple[Estimate, ...]:
        bands = sorted(self._tallies.items())
        return tuple(tally.estimate(_band(bits), error_rate / len(bands)) for bits, tally in bands)


def _band(bits: int) -> str:
    return f"{2 ** (bits - 1) if bits > 2 else 1}-{2**bits - 1}" if bits else "0"
