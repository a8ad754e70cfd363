"""What is kept of a finished run: its result, and its numbers by generation."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, TypedDict

import msgspec
import numpy as np
from numpy.typing import NDArray

from pushgp.core.loop import Loop

Curve = NDArray[np.float64]

METRICS = "metrics."  # The curve of each metric has this in front of the metric's name.


class _Summary(TypedDict):
    seed: int
    solved: bool
    generation: int
    program: str
    size: int
    train_error: float | None
    test_error: float | None
    seconds: float


@dataclass(frozen=True, eq=False)
class Record:
    """One finished run. Its curves have names such as `mean_size` and `metrics.median-error`."""

    number: int  # The run's place in the plan.
    limit: int  # The number of generations that it was allowed.
    succeeded_at: int | None  # The generation. A program that fails its test set is no success.
    summary: dict[str, Any]  # The line that `--json` prints.
    curves: dict[str, Any] = field(repr=False)  # Each is a `Curve`, with a value by generation.
    extras: Any = field(default=None, repr=False)

    @classmethod
    def of(cls, number: int, run: Loop, result: Any) -> "Record":
        curves = curves_of(run.history)
        summary = result.summary()
        succeeded_at = None
        if summary["solved"] and not getattr(result, "test_error", None):
            succeeded_at = summary["generation"]
            if not getattr(run.settings, "stop_when_solved", True):
                perfect = np.flatnonzero(curves["best_error"] == 0).tolist()
                succeeded_at = min(perfect, default=succeeded_at)
        extras = getattr(result, "extras", None)
        return cls(number, run.settings.generations, succeeded_at, summary, curves, extras)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Record":
        """Return the record that `line` wrote, after checking it."""
        record = msgspec.convert(fields, cls)
        msgspec.convert(record.summary, _Summary)
        curves = msgspec.convert(record.curves, dict[str, list[float | None]])
        if len(set(map(len, curves.values()))) > 1:
            raise ValueError("its curves do not each have a number for every generation")
        return replace(record, curves={name: np.array(v, float) for name, v in curves.items()})

    def line(self) -> str:
        return json_line(vars(self) | {"curves": {k: v.tolist() for k, v in self.curves.items()}})

    @property
    def succeeded(self) -> bool:
        return self.succeeded_at is not None

    def is_final_under(self, limit: int) -> bool:
        """Say whether the run would end just as it did, had this been its limit on generations."""
        reached = self.summary["generation"]
        return limit == self.limit or (reached < self.limit and reached <= limit)

    @property
    def rank(self) -> tuple[float, int]:
        """A key by which the best run sorts first. The test set has no say in it."""
        error = self.summary["train_error"]
        return math.inf if error is None else error, self.number

    def curve(self, pattern: str) -> Curve:
        """Add up the curves whose names match a wildcard. The result is empty if none does."""
        found = [self.curves[name] for name in _matching(tuple(self.curves), pattern)]
        return sum(found[1:], found[0].copy()) if found else np.zeros(0)


@lru_cache(maxsize=1000)  # A study's records mostly have the same names.
def _matching(names: tuple[str, ...], pattern: str) -> list[str]:
    return [name for name in names if fnmatchcase(name, pattern)]


def curves_of(history: Sequence[Any]) -> dict[str, Curve]:
    """Return a curve for each number in the generations' records.

    Where a generation lacks one, a metric is unknown, and an operator's count is 0.
    """
    curves: dict[str, Curve] = {}
    for index, generation in enumerate(history):
        for name, value in _numbers(generation, ""):
            if name not in curves:
                curves[name] = np.full(len(history), math.nan if name.startswith(METRICS) else 0.0)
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
    """Return a line of strict and compact JSON, in which a number that is not finite is null."""
    return json.dumps(_plain(value), separators=(",", ":")) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return _plain(vars(value)) if is_dataclass(value) else value
