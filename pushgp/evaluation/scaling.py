"""Linear scaling (Keijzer 2003): a program's error after the best line through its answers."""

import math
from typing import NamedTuple

import numpy as np

from push.native import Pointer, compiled, inline, kernel, pointer
from pushgp.evaluation.distances import LEAST_ERROR
from pushgp.problems.tolerance import LAST_PLACE, Floats

_CLOSE = 1e-6  # below this share of the outputs' variation, an error is added up case by case


class Fit(NamedTuple):
    """The line `intercept + slope*answer`, and the sum of its squared errors.

    The error is 0 only if every case is within its tolerance. It is infinite if an answer is not
    finite.
    """

    intercept: float
    slope: float
    error: float


class Outputs(NamedTuple):
    """What the lines of all programs share, for one set of cases."""

    mean: float
    remainder: float  # what rounding took from the mean
    variation: float  # the sum of the squared distances from the mean
    close: float  # a line with a smaller error may get every case right

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, wanted: Floats, tolerances: Floats) -> "Outputs":
        mean = float(wanted.mean())
        distances = wanted - mean
        variation = float(distances.var()) * len(wanted)
        close = _CLOSE * variation + float(np.square(tolerances).sum())
        return cls(mean, float(distances.mean()), variation, close)


@compiled
def best_line(
    answers: Pointer, wanted: Pointer, tolerances: Pointer, count: int, outputs: Outputs
) -> Fit:
    """Give a line that gets every case right if one is found, and otherwise that of least
    squares.
    """
    first = answers[0]  # measuring from one case keeps the sums from cancelling
    sum_x = sum_xx = sum_xy = 0.0
    for case in range(count):
        x = answers[case] - first
        sum_x += x
        sum_xx += x * x
        sum_xy += x * (wanted[case] - outputs.mean)
    if not math.isfinite(sum_xx + outputs.variation):
        return Fit(0.0, 0.0, math.inf)
    shift = sum_x / count
    sum_xx -= sum_x * shift
    sum_xy -= sum_x * outputs.remainder
    is_useful = varies(math.sqrt(max(sum_xx, 0.0) / count), first + shift)
    slope = sum_xy / sum_xx if is_useful else 0.0
    intercept = outputs.mean - slope * (first + shift)
    error = outputs.variation - slope * sum_xy
    if error > outputs.close:
        return Fit(intercept, slope, error)

    line = Fit(intercept, slope, 0.0)
    if _is_exact(line, answers, wanted, tolerances, count):
        return line
    weighted = _weighted_line(line, answers, wanted, tolerances, count)
    if _is_exact(weighted, answers, wanted, tolerances, count):
        return weighted
    error = 0.0
    for case in range(count):
        error += _miss(line, answers[case], wanted[case]) ** 2
    return Fit(intercept, slope, max(error, LEAST_ERROR) if error == error else math.inf)


@inline
def varies(spread: float, mean: float) -> bool:
    """Tell whether values differ by more than their own rounding, so that a line can use them."""
    return spread > LAST_PLACE * abs(mean)


@inline
def case_error(line: Fit, answer: float, wanted: float) -> float:
    """Give one case's part of the line's error."""
    if line.error == 0 or line.error == math.inf:
        return line.error
    return max(_miss(line, answer, wanted) ** 2, LEAST_ERROR)


def fit_line(answers: Floats, wanted: Floats, tolerances: Floats) -> Fit:
    """Find the line that `best_line` finds, for callers in Python."""
    return _fit_line(answers, wanted, tolerances, Outputs.of(wanted, tolerances))


@kernel
def _fit_line(answers: Floats, wanted: Floats, tolerances: Floats, outputs: Outputs) -> Fit:
    return best_line(pointer(answers), pointer(wanted), pointer(tolerances), len(wanted), outputs)


@kernel
def scale_errors(
    answers: Floats,
    wanted: Floats,
    tolerances: Floats,
    outputs: Outputs,
    penalty: float,
    totals: Floats,
) -> None:
    """Turn answers by [program, case] into errors, in place, and write each program's total.

    A program with an answer that is not finite gets the penalty on every case.
    """
    count = len(wanted)
    for program in range(len(totals)):
        row = pointer(answers[program])
        line = best_line(row, pointer(wanted), pointer(tolerances), count, outputs)
        failed = line.error == np.inf
        for case in range(count):
            row[case] = penalty if failed else case_error(line, row[case], pointer(wanted)[case])
        totals[program] = penalty * count if failed else line.error


@inline
def _miss(line: Fit, answer: float, wanted: float) -> float:
    """The order of operations is that of the printed formula, so its rounding is the same."""
    return wanted - (line.intercept + line.slope * answer)


@compiled
def _is_exact(
    line: Fit, answers: Pointer, wanted: Pointer, tolerances: Pointer, count: int
) -> bool:
    for case in range(count):
        if not abs(_miss(line, answers[case], wanted[case])) <= tolerances[case]:
            return False
    return True


@compiled
def _weighted_line(
    line: Fit, answers: Pointer, wanted: Pointer, tolerances: Pointer, count: int
) -> Fit:
    """Give the line, corrected so that each case counts by its own tolerance.

    Least squares lets the rounding of the largest outputs swamp the smallest.
    """
    tightest = 0
    for case in range(count):
        tightest = case if tolerances[case] < tolerances[tightest] else tightest
    line = Fit(wanted[tightest] - line.slope * answers[tightest], line.slope, 0.0)
    total = sum_x = sum_y = sum_xx = sum_xy = 0.0
    for case in range(count):
        weight = (tolerances[tightest] / tolerances[case]) ** 2
        x = answers[case] - answers[tightest]
        y = _miss(line, answers[case], wanted[case])
        total += weight
        sum_x += weight * x
        sum_y += weight * y
        sum_xx += weight * x * x
        sum_xy += weight * x * y
    slope = (sum_xy - sum_x * sum_y / total) / (sum_xx - sum_x * sum_x / total)
    intercept = (sum_y - slope * sum_x) / total - slope * answers[tightest]
    return Fit(line.intercept + intercept, line.slope + slope, 0.0)
