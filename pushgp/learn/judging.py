"""How well a model does on some rows, in terms that compare across tables of any size."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pushgp.evaluation.distances import FLOAT_TOLERANCE
from pushgp.learn.examples import NUMBERS, Rows
from pushgp.learn.model import Model
from pushgp.tables.table import Column

MOST_CLASSES = 10
_SAMPLE = 2000  # values that tell how a column was rounded
_FINE = 1e-3  # rounding is allowed for if its unit is at most this share of the values' spread


class Score(NamedTuple):
    rows: int
    wrong: int  # including those with no answer
    unanswered: int
    rmse: float | None  # for a quantity; a row with no answer counts as if given the mean
    r2: float | None

    @property
    def error(self) -> float:
        """0 if every row is right."""
        return self.wrong / self.rows if self.rmse is None or not self.wrong else self.rmse

    def __str__(self) -> str:
        text = f"{self.rows - self.wrong:,} of {self.rows:,} rows right"
        if self.rmse is not None and self.wrong:
            text = f"RMS error {self.rmse:.4g}" + (
                "" if self.r2 is None else f", R^2 {self.r2:.4f}"
            )
            text += f" on {self.rows:,} rows"
        return text + (f" ({self.unanswered:,} with no answer)" if self.unanswered else "")


class Judge:
    """The training rows decide what counts as right, and whether the target is a quantity."""

    def __init__(self, train: Rows) -> None:
        self.tolerances = [tolerance(target) for target in train.targets]
        first, *others = train.targets
        is_label = first.type == "integer" and is_categorical(first)
        self.measures_distance = first.type in NUMBERS and not others and not is_label

    def score(self, model: Model, rows: Rows) -> Score:
        answers = model.answers([column.values for column in rows.inputs])
        missing = np.any([np.ma.getmaskarray(column) for column in answers], axis=0)
        wrong = missing.copy()
        for found, target, allowed in zip(answers, rows.targets, self.tolerances, strict=True):
            wrong |= _differ(found.data, target, allowed)
        rmse = r2 = None
        if self.measures_distance:
            wanted = rows.targets[0].values.astype(float)
            with np.errstate(all="ignore"):
                signed = _minus(answers[0].data, rows.targets[0].values)
                misses = np.where(missing, wanted.mean() - wanted, signed)
                rmse, spread = _root_mean_square(misses), _root_mean_square(wanted - wanted.mean())
            r2 = 1 - (rmse / spread) * (rmse / spread) if spread else None
            rmse = max(rmse, math.ulp(0))
        return Score(rows.length, int(wrong.sum()), int(missing.sum()), rmse, r2)


def is_categorical(column: Column, most: int = MOST_CLASSES) -> bool:
    """Whether a few values come again and again."""
    if column.type not in ("integer", "boolean", "string"):
        return False
    values = column.values
    distinct = len(np.unique(values) if isinstance(values, np.ndarray) else set(values))
    return distinct <= min(most, max(2, len(values) // 3))


def tolerance(column: Column) -> float:
    """How far off a float may be: one unit of the last decimal that the column was rounded to."""
    if column.type not in ("float", "vector_float"):
        return 0.0
    some = column.values[:: 1 + len(column.values) // _SAMPLE]
    values = some if column.type == "float" else np.array([0.0, *(x for v in some for x in v)])
    with np.errstate(all="ignore"):
        largest, spread = float(abs(values).max()), float(values.std())
        units = (10.0**-d for d in range(16) if (np.round(values, d) == values).all())
        unit = next(units, 0.0)
    return max(unit if unit <= _FINE * spread else 0.0, FLOAT_TOLERANCE * largest)


def _differ(found: NDArray[Any], target: Column, allowed: float) -> NDArray[np.bool_]:
    if isinstance(target.values, np.ndarray):
        with np.errstate(over="ignore"):
            return abs(found - target.values) > allowed if allowed else found != target.values
    pairs = zip(found, target.values, strict=True)
    if not allowed:
        return np.array([a != b for a, b in pairs])
    return np.array(
        [np.shape(a) != (len(b),) or any(abs(np.subtract(a, b)) > allowed) for a, b in pairs]
    )


def _minus(found: NDArray[Any], wanted: NDArray[Any]) -> NDArray[np.float64]:
    """As floats, large integers that are near each other would seem equal."""
    rough = found.astype(float) - wanted
    return np.where(abs(rough) < 2**53, found - wanted, rough)


def _root_mean_square(values: NDArray[np.float64]) -> float:
    scale = float(abs(values).max())  # so that no square overflows
    return scale * math.sqrt(np.mean((values / scale) ** 2)) if 0 < scale < math.inf else scale
