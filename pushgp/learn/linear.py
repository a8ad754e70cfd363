"""Least squares over a few terms, keeping only those that pay for their size."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_POINTS_PER_PARAMETER = 3
_LEAST_COST = 0.001
_ROUNDING_COST = 1e-4  # the share by which shorter coefficients may raise the error
_EXACT_ROUNDING_COST = 0.2  # likewise, when the only error is the rounding of the target
_LEAST_ERROR = 1e-20
_FLAT = 1e-9  # values whose spread is below this share of their size are a constant


class Line(NamedTuple):
    """`intercept + sum(slope * term)`, with the slopes by the terms' numbers."""

    intercept: float
    slopes: dict[int, float]
    error: float  # the mean square, as a share of the target's variance
    merit: float  # the lowest is the best: the error's logarithm, and the cost of the points


def point_cost(rows: int) -> float:
    """The share of the squared error that one more point must save, after Schwarz's criterion."""
    return max(_LEAST_COST, math.log(rows) / rows / _POINTS_PER_PARAMETER)


def standardised(terms: Floats) -> tuple[Floats, Floats, Floats]:
    """Each row less its mean and over its spread; then those. A useless row becomes zeros."""
    with np.errstate(all="ignore"):
        means, spreads = terms.mean(axis=1), terms.std(axis=1)
        useful = np.isfinite(spreads) & (spreads > _FLAT * abs(means))
        means, spreads = np.where(np.isfinite(means), means, 0.0), np.where(useful, spreads, 1.0)
        scaled = np.where(useful[:, None], (terms - means[:, None]) / spreads[:, None], 0.0)
    return scaled, means, spreads


class Fitter:
    """Fits one target. Errors below that of rounding it to `tolerance` count as equal."""

    def __init__(self, target: Floats, tolerance: float) -> None:
        (self.target,), (self._mean,), (self._spread,) = standardised(target[None])
        self.floor = max(min(tolerance / self._spread, 1.0) ** 2 / 8, _LEAST_ERROR)
        self.cost = point_cost(len(target))

    def merit(self, error: Floats | float, points: Floats | float) -> Floats:
        return np.log(np.maximum(error, self.floor)) + self.cost * points

    def fit(self, terms: Floats, points: Sequence[int]) -> Line:
        """From all the terms, drop one at a time for as long as that does the merit no harm."""
        scaled, means, spreads = standardised(terms)
        # The triangle stands in for all the rows: any combination has the same length in both.
        triangle: Any = np.linalg.qr(np.vstack([scaled, self.target]).T, mode="r")
        triangle, sizes = triangle / math.sqrt(len(self.target)), np.array(points, float)
        kept, best = np.flatnonzero(scaled.any(axis=1)), None
        while True:
            columns, wanted = triangle[:, kept], triangle[:, -1]
            slopes = np.linalg.lstsq(columns, wanted, rcond=1e-10)[0]
            error = float(np.sum((wanted - columns @ slopes) ** 2))
            merit = float(self.merit(error, sizes[kept].sum()))
            if best is not None and merit > best.merit:
                return best
            own = slopes * self._spread / spreads[kept]
            intercept = float(self._mean - own @ means[kept])
            best = Line(
                intercept, dict(zip(kept.tolist(), own.tolist(), strict=True)), error, merit
            )
            if not len(kept):
                return best
            inverse = np.linalg.inv(columns.T @ columns + 1e-12 * np.eye(len(kept)))
            merits = self.merit(error + slopes**2 / abs(inverse.diagonal()), -sizes[kept])
            kept = np.delete(kept, merits.argmin())

    def errors_with(self, fixed: Floats, candidates: Floats) -> Floats:
        """The error of the best line through the fixed terms and each one of the candidates."""
        basis = np.linalg.qr(standardised(fixed)[0].T)[0]
        both = np.vstack([standardised(candidates)[0], self.target])
        both -= both @ basis @ basis.T
        news, left = both[:-1], both[-1]
        slopes = news @ left / np.maximum((news * news).sum(axis=1), _FLAT)
        return np.mean((left - slopes[:, None] * news) ** 2, axis=1)

    def rounded(self, line: Line, terms: Floats) -> Line:
        """With as few digits in each coefficient as the data allows."""
        slack = _EXACT_ROUNDING_COST if line.error <= self.floor else _ROUNDING_COST
        allowed, slopes = max(line.error * (1 + slack), _LEAST_ERROR), dict(line.slopes)
        left = self.target - line.intercept / self._spread + self._mean / self._spread
        left -= sum(slope / self._spread * terms[term] for term, slope in slopes.items())

        def shortest(value: float, term: Floats | float, spread: bool) -> tuple[float, Floats]:
            for short in (0.0, *(float(f"{value:.{digits}g}") for digits in range(1, 17))):
                after = left + (value - short) / self._spread * term
                if (after.var() if spread else np.mean(after**2)) <= allowed:
                    return short, after
            return value, left

        with np.errstate(all="ignore"):
            for term, slope in line.slopes.items():
                slopes[term], left = shortest(slope, terms[term], spread=True)
            intercept, left = line.intercept + left.mean() * self._spread, left - left.mean()
            intercept = shortest(float(intercept), 1.0, spread=False)[0]
        return line._replace(intercept=intercept, slopes={t: s for t, s in slopes.items() if s})
