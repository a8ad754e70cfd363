"""How a study shows its results: its columns, its plots and the figures that were published."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from push.errors import PushError
from pushgp.stored_names import find_stored
from pushgp.studies.effort import Effort, effort
from pushgp.studies.folders.record import Curve, Record


@dataclass(frozen=True, eq=False)
class Row:
    """The finished runs of one problem with one choice of settings. There is at least one."""

    labels: dict[str, Any]  # `problem`, and the settings that vary
    settings: dict[str, Any]  # all of them
    records: list[Record] = field(repr=False)

    @cached_property
    def successes(self) -> list[Record]:
        return [record for record in self.records if record.succeeded]

    @cached_property
    def effort(self) -> Effort:
        return effort([record.succeeded_at for record in self.records], self.settings["population"])

    def mean_curve(self, pattern: str, carry: bool = False) -> Curve:
        """By generation, over the runs still going or, with `carry`, holding each one's last."""
        curves = self.curves(pattern, carry)
        with np.errstate(invalid="ignore"):
            return np.nansum(curves, axis=0) / np.isfinite(curves).sum(axis=0)

    def curves(self, pattern: str, carry: bool = False) -> Curve:
        """`[run, generation]`, with NaN or the last value after a run has ended."""
        curves = [record.curve(pattern) for record in self.records]
        table = np.full((len(curves), max(map(len, curves))), np.nan)
        for line, curve in zip(table, curves, strict=True):
            line[: len(curve)] = curve
            if carry and len(curve):
                line[len(curve) :] = curve[-1]
        return table

    def total(self, pattern: str) -> float:
        """The sum over all runs and generations."""
        return sum(float(record.curve(pattern).sum()) for record in self.records)


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


@dataclass(frozen=True)
class Column:
    """A figure for each row, or `None`. A column with no figure at all is not displayed."""

    key: str  # in JSON and CSV
    heading: str | None  # with none, it is only in JSON and CSV
    value: Callable[[Row], Any]
    format: str = ",.0f"
    text: Callable[[Row], str] | None = None  # to display in place of the formatted value
    wide: bool = False  # it goes in a second table where space is short


@dataclass(frozen=True)
class Plot:
    """A line for each row, by generation unless `x` says otherwise. NaN is a gap."""

    title: str
    y: str  # the unit and, after a comma, how the runs are combined
    line: Callable[[Row], Curve]
    log: bool = False
    x: str = "generation"
    first: int = 0  # the x of a line's first value
    of_many: bool = False  # it means nothing for one run


@dataclass(frozen=True)
class Layout:
    columns: Sequence[Column]
    plots: Sequence[Plot]
    # Each has a row's labels, and figures under the keys of columns.
    published: Sequence[Mapping[str, Any]] = ()
    notes: Sequence[str] = ()  # paragraphs of plain text to go with the tables
    # What a run alone shows: a line for each generation, and advice on using its result.
    progress: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)
    advice: Callable[[Any], str] | None = None
    introduction: Callable[[Any], Sequence[str]] = lambda run: ()  # lines that come before those

    def published_for(self, row: Row) -> Mapping[str, Any]:
        matches = (
            p for p in self.published if all(p.get(k, v) == v for k, v in row.labels.items())
        )
        return next(matches, {})


def import_layout(reference: str) -> Layout:
    if not isinstance(found := find_stored(reference), Layout):
        raise PushError(f"{reference!r} is not a layout")
    return found
