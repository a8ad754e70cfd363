"""What is kept of a finished run: its result, and its numbers by generation."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pushgp.core.validation import NUMBER, require
from pushgp.studies.folders.system import System

Curve = NDArray[np.float64]

_ERROR = *NUMBER, NoneType
_SUMMARY = {"seed": int, "solved": bool, "generation": int, "program": str, "size": int}
_STORED = {
    "number": int,
    "limit": int,
    "succeeded_at": (int, NoneType),
    "summary": _SUMMARY | {"train_error": _ERROR, "test_error": _ERROR, "seconds": NUMBER},
}


@dataclass(frozen=True, eq=False)
class Record:
    number: int  # in the plan
    limit: int  # the generations that it was allowed
    succeeded_at: int | None  # the generation; a program that fails its test set is no success
    summary: dict[str, Any]  # the line that `--json` prints
    curves: dict[str, Curve] = field(repr=False)  # `mean_size`, `operators.fair-mutation.calls`
    extras: Any = field(default=None, repr=False)

    @classmethod
    def of(cls, number: int, run: System, result: Any) -> "Record":
        curves, summary, succeeded_at = curves_of(run.history), result.summary(), None
        if summary["solved"] and not getattr(result, "test_error", None):
            succeeded_at = summary["generation"]
            if not getattr(run.settings, "stop_when_solved", True):
                perfect = np.flatnonzero(curves["best_error"] == 0).tolist()
                succeeded_at = min(perfect, default=succeeded_at)
        extras = getattr(result, "extras", None)
        return cls(number, run.settings.generations, succeeded_at, summary, curves, extras)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Record":
        require(fields, _STORED)
        curves = {name: np.array(values, float) for name, values in fields["curves"].items()}
        if len({curve.shape for curve in curves.values()}) > 1 or any(
            curve.ndim != 1 for curve in curves.values()
        ):
            raise ValueError("its curves do not each have a number for every generation")
        return replace(cls(**fields), curves=curves)

    def line(self) -> str:
        return json_line(vars(self) | {"curves": {k: v.tolist() for k, v in self.curves.items()}})

    @property
    def succeeded(self) -> bool:
        return self.succeeded_at is not None

    @property
    def rank(self) -> tuple[float, int]:
        """The lowest is the best run. The test set has no say."""
        error = self.summary["train_error"]
        return math.inf if error is None else error, self.number

    def curve(self, pattern: str) -> Curve:
        """The sum of the curves whose names match, as in `*replications`. Empty if none does."""
        found = [self.curves[name] for name in _matching(tuple(self.curves), pattern)]
        return sum(found[1:], found[0].copy()) if found else np.zeros(0)


@lru_cache(maxsize=1000)  # a study's records mostly have the same names
def _matching(names: tuple[str, ...], pattern: str) -> list[str]:
    return [name for name in names if fnmatchcase(name, pattern)]


def curves_of(history: Sequence[Any]) -> dict[str, Curve]:
    """Each number in the generations' records. One that a generation lacks is 0 there."""
    curves: dict[str, Curve] = {}
    for index, generation in enumerate(history):
        for name, value in _numbers(generation, ""):
            if name not in curves:
                curves[name] = np.zeros(len(history))
            curves[name][index] = value if value is not None and math.isfinite(value) else math.nan
    curves.pop("number", None)
    return curves


def _numbers(group: Any, prefix: str) -> Iterator[tuple[str, float | None]]:
    for name, value in (group if isinstance(group, Mapping) else vars(group)).items():
        if value is None or isinstance(value, int | float):
            yield f"{prefix}{name}", value
        elif isinstance(value, Mapping) or is_dataclass(value):
            yield from _numbers(value, f"{prefix}{name}.")


def json_line(value: Any) -> str:
    """Strict and compact JSON: a number that is not finite is null."""
    return json.dumps(_plain(value), separators=(",", ":")) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return _plain(vars(value)) if is_dataclass(value) else value
