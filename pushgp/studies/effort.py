"""Koza's computational effort, with the interval of Walker, Edwards and Messom (2007)."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Z = 0.99  # This is how sure of a solution we want to be.
NORMAL_95 = NormalDist().inv_cdf(0.975)  # 1.96
_ROUNDING = 1e-9  # 90% success needs exactly 2 runs, which floats put just above 2


class Effort(NamedTuple):
    """The effort, in individuals. With no success there is only `low`; `high` may be infinite."""

    koza: int | None  # The minimum of I(M, i, z), in which runs are rounded up.
    generation: int | None  # The generation at which that minimum lies.
    unrounded: float | None  # The same without the rounding. The 95% interval is for this.
    low: float
    high: float


def wilson(successes: int, runs: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a probability."""
    p = successes / runs
    spread = NORMAL_95**2 / runs
    middle = p + spread / 2
    half = math.sqrt(spread * p * (1 - p) + spread**2 / 4)
    low, high = (middle - half) / (1 + spread), (middle + half) / (1 + spread)
    return low if successes else 0.0, high if successes < runs else 1.0


def runs_needed(p: float, z: float = Z) -> float:
    """Say how many runs, each a success with probability p, give one with probability z."""
    if p <= 0:
        return math.inf
    return 1.0 if p >= z else math.log1p(-z) / math.log1p(-p)


def individuals_needed(population: int, generation: int, p: float, z: float = Z) -> float:
    """Return I(M, i, z), where p is the share of runs solved by generation i."""
    runs = math.ceil(runs_needed(p, z) - _ROUNDING) if p > 0 else math.inf
    return population * (generation + 1) * runs


def effort(solved_at: Sequence[int | None], population: int, z: float = Z) -> Effort:
    """Return the effort from each run's generation of success, which is `None` for a failure."""
    runs = len(solved_at)
    generations = sorted(at for at in solved_at if at is not None)
    if not generations:  # the failures bound the chance of success at every generation, even 0
        return Effort(None, None, None, population * runs_needed(wilson(0, runs)[1], z), math.inf)
    solved_by = {at: count for count, at in enumerate(generations, 1)}
    koza, at = min(
        (individuals_needed(population, i, n / runs, z), i) for i, n in solved_by.items()
    )
    unlucky, lucky = wilson(solved_by[at], runs)
    chances = solved_by[at] / runs, lucky, unlucky
    unrounded, low, high = (population * (at + 1) * runs_needed(p, z) for p in chances)
    return Effort(int(koza), at, unrounded, low, high)
