"""How far an answer may be from the number wanted, and still be right.

Tables, `pushgp.Problem` and `cgp.Problem` all take their tolerances from here.
"""

import sys
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LAST_PLACE = 2 * sys.float_info.epsilon  # the share of a float that its own rounding can explain
_ARITHMETIC = 1e-11  # the share of a result that the rounding of a formula's steps can explain
_FINE = 1e-3  # a last digit may be rounded if its unit is at most this share of the spread
_ALMOST = 0.999  # an answer that is off by a whole unit of the last digit is wrong
_MOST_DIGITS = 15  # numbers with more were written in full
_SAMPLE = 1000  # the number of values whose digits are counted


class Precision(NamedTuple):
    """What the training values of one output say about how closely they can be matched.

    The sizes are quantiles, so that no outlier loosens the tolerance of the other rows.
    """

    centre: float = 0.0  # the median
    spread: float = 0.0  # the median distance from it
    small: float = 0.0  # the lower quartile of the sizes
    unit: float = 0.0  # that of the last decimal place written, or 0 for numbers written in full
    digits: int = 0  # the most significant digits written
    may_be_rounded: bool = False

    @classmethod
    def of(cls, values: Floats) -> "Precision":
        """Make the precision of a column of finite numbers."""
        distinct = np.unique(values)
        if not distinct.any():
            return cls()
        centre = _quantile(distinct, 0.5)
        with np.errstate(over="ignore"):
            distances = abs(distinct[distinct != centre] - centre)
        spread = _quantile(distances, 0.5) if len(distances) else abs(centre)
        distinct = distinct[distinct != 0]
        small = _quantile(abs(distinct), 0.25)

        sample = distinct[:: 1 + len(distinct) // _SAMPLE].tolist()
        written = [Decimal(repr(value)) for value in sample]
        spellings = [number.normalize().as_tuple() for number in written]
        digits = max(len(spelling.digits) for spelling in spellings)
        if digits > _MOST_DIGITS:
            return cls(centre, spread, small)
        unit = 10.0 ** min(int(spelling.exponent) for spelling in spellings)
        # Rounding to decimal places would hardly leave only whole numbers, halves and quarters.
        exact = all(number == value for number, value in zip(written, sample, strict=True))
        return cls(centre, spread, small, unit, digits, not exact)

    def tolerances(self, values: Floats, declared: float = 0.0) -> Floats:
        """Give how far the answer for each value may be off.

        A tolerance that the user declared takes the place of the one for written digits.
        """
        return np.maximum(self.rounding(values), declared or self.written(values))

    def rounding(self, values: Floats) -> Floats:
        """Give the error that floating-point arithmetic alone can leave in the answer for each
        value.
        """
        sizes = np.minimum(np.maximum(abs(values), self.small), self._spreads(values))
        allowed = _ARITHMETIC * sizes
        if self.unit:  # a digit that was written is never put down to arithmetic
            allowed = np.minimum(allowed, self.unit / 4)
        return np.maximum(allowed, LAST_PLACE * abs(values))

    def written(self, values: Floats) -> Floats:
        """Give just under a unit of each value's last digit, if that may have been rounded, or
        0.
        """
        if not self.may_be_rounded:
            return np.zeros(len(values))
        with np.errstate(all="ignore"):
            last_digits = 10.0 ** (np.floor(np.log10(abs(values))) + 1 - self.digits)
            units = np.maximum(self.unit, last_digits)
            counts = values / units
            is_whole = abs(counts - np.rint(counts)) <= 2 * LAST_PLACE * abs(counts)
        is_fine = units <= _FINE * self._spreads(values)
        return np.where(is_whole & is_fine, _ALMOST * units, 0.0)

    def _spreads(self, values: Floats) -> Floats:
        """Give the spread as each value sees it: one far from the others is measured by its
        distance.
        """
        with np.errstate(over="ignore"):
            return np.maximum(self.spread, abs(values - self.centre))


def _quantile(values: Floats, share: float) -> float:
    return float(np.quantile(values, share, method="lower"))
