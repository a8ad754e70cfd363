"""How a study shows its results: its columns, its plots and the figures that were published."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from push.errors import PushError
from pushgp.stored_names import find_stored
from pushgp.studies.effort import Effort, effort
from pushgp.studies.folders.record import Curve, Record
from pushgp.studies.significance import mann_whitney

MISSING = "-"  # This is displayed where a row has no figure.

Group = Literal["main", "details", "tests"]


@dataclass(frozen=True, eq=False)
class Row:
    """The finished runs of one problem with one choice of settings. There is at least one."""

    labels: dict[str, Any]  # The problem's name, and the settings that vary.
    settings: dict[str, Any]  # All the settings.
    records: list[Record] = field(repr=False)

    @cached_property
    def successes(self) -> list[Record]:
        return [record for record in self.records if record.succeeded]

    @cached_property
    def effort(self) -> Effort:
        return effort([record.succeeded_at for record in self.records], self.settings["population"])

    def mean_curve(self, pattern: str, carry: bool = False) -> Curve:
        """Return the mean by generation over the runs still going or, with `carry`, over all."""
        curves = self.curves(pattern, carry)
        with np.errstate(invalid="ignore"):
            return np.nansum(curves, axis=0) / np.isfinite(curves).sum(axis=0)

    def curves(self, pattern: str, carry: bool = False) -> Curve:
        """Return an array of `[run, generation]`.

        After a run has ended it has NaN or, with `carry`, its last value.
        """
        curves = [record.curve(pattern) for record in self.records]
        table = np.full((len(curves), max(map(len, curves))), np.nan)
        for line, curve in zip(table, curves, strict=True):
            line[: len(curve)] = curve
            if carry and len(curve):
                line[len(curve) :] = curve[-1]
        return table

    def total(self, pattern: str) -> float:
        """Add up the matching curves over all runs and generations."""
        return sum(float(record.curve(pattern).sum()) for record in self.records)


def mean(values: Iterable[float | None]) -> float | None:
    """Return the mean of the values that are known, or `None` if none is."""
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def _always(row: Row) -> bool:
    return True


@dataclass(frozen=True)
class Column:
    """A figure for each row, or `None`.

    A table displays the column only if it applies to one of its rows, and that row has a figure.
    """

    key: str  # Its name in JSON and CSV.
    heading: str | None  # A column with no heading is only in JSON and CSV.
    value: Callable[[Row], Any]
    format: str = ",.0f"
    text: Callable[[Row], str] | None = None  # This is displayed in place of the formatted value.
    group: Group = "main"  # Each group of columns is displayed as a table of its own.
    applies: Callable[[Row], bool] = _always
    note: str = ""  # An explanation, which goes under the tables if the column is displayed.
    # To compare two rows by this figure, `test` is given the `sample` of each one's runs.
    sample: Callable[[Row], Sequence[float]] | None = None
    test: Callable[[Sequence[float], Sequence[float]], float] = mann_whitney


@dataclass(frozen=True)
class Plot:
    """A line for each row, by generation unless `x` says otherwise. NaN leaves a gap."""

    title: str
    y: str  # The unit and, after a comma, how the runs are combined.
    line: Callable[[Row], Curve]
    log: bool = False
    x: str = "generation"
    first: int = 0  # The x of a line's first value.
    needs_several_runs: bool = False
    applies: Callable[[Row], bool] = _always


@dataclass(frozen=True)
class Layout:
    """The columns and plots of one kind of study, and what a single run shows as it goes."""

    columns: Sequence[Column]
    plots: Sequence[Plot]
    # Each published row has its labels, and its figures under the keys of columns.
    published: Sequence[Mapping[str, Any]] = ()
    notes: Sequence[str] = ()  # Paragraphs of plain text that go under the tables.
    # A single run shows its introduction, a line of progress for each generation, and advice.
    introduction: Callable[[Any], Sequence[str]] = lambda run: ()
    progress: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)
    advice: Callable[[Any], str] | None = None

    def published_for(self, row: Row) -> Mapping[str, Any]:
        """Return the published figures whose labels are the row's, if there are any."""
        matches = (
            p for p in self.published if all(p.get(k, v) == v for k, v in row.labels.items())
        )
        return next(matches, {})


def import_layout(reference: str) -> Layout:
    if not isinstance(found := find_stored(reference), Layout):
        raise PushError(f"{reference!r} is not a layout")
    return found
