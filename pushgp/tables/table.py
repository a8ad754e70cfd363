"""Named, typed columns, and the cells that they were read from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np
from numpy.typing import NDArray

from pushgp.tables.writing import csv_lines

if TYPE_CHECKING:
    from pushgp.tables.sheets import Sheet

_ROWS_AT_ONCE = 10_000
_ITEMS = {"integer": int, "float": float, "boolean": bool, "string": str}


def missing(values: Any) -> NDArray[np.bool_]:
    """Mark the values that are masked, None, NaN or NaT."""
    if isinstance(values, np.ndarray) and values.dtype != object:
        data = np.ma.getdata(values)
        gaps = np.ma.getmaskarray(values) | (data != data)
        return gaps.any(axis=1) if gaps.ndim > 1 else gaps
    return np.array([*map(_is_missing, values)], bool)


def _is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating | np.datetime64 | np.timedelta64):
        return bool(np.isnan(value))
    return value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    type: str
    values: Any = field(repr=False)  # a NumPy array of numbers or Booleans, or else a list

    @property
    def is_sound(self) -> bool:
        """Whether the values are what the type says, which compiled code takes on trust."""
        values, item = self.values, _ITEMS.get(self.type.removeprefix("vector_"))
        if self.type in ("integer", "float", "boolean"):
            return values.dtype == item and values.ndim == 1 and bool(np.isfinite(values).all())
        if self.type != "string":
            if set(map(type, values)) - {list}:
                return False
            values = [*chain.from_iterable(values)]
        return isinstance(values, list) and set(map(type, values)) <= {item}

    def __getitem__(self, rows: slice | Sequence[int] | NDArray[np.integer]) -> Column:
        if isinstance(self.values, np.ndarray) or isinstance(rows, slice):
            return replace(self, values=self.values[rows])
        return replace(self, values=[self.values[row] for row in rows])


@dataclass(frozen=True, eq=False)
class Table:
    inputs: tuple[Column, ...]
    targets: tuple[Column, ...]
    sheets: tuple[Sheet, ...] = field(repr=False)  # one for each file
    notes: tuple[str, ...] = ()  # what the user should know about how it was read

    def __len__(self) -> int:
        return sum(len(sheet.records) for sheet in self.sheets)

    def __str__(self) -> str:
        parts = [f"{len(self):,} row{'s' * (len(self) != 1)}"]
        for role, columns in (("inputs", self.inputs), ("targets", self.targets)):
            if columns:
                parts.append(f"{role}: {', '.join(f'{c.name} ({c.type})' for c in columns)}")
        return "; ".join(parts)

    def place(self, row: int) -> str:
        """The file and line of a row, for a message."""
        for sheet in self.sheets:
            if row < len(sheet.records):
                return sheet.place(row)
            row -= len(sheet.records)
        raise IndexError(row)

    def by_file(self) -> list[Table]:
        """A table for each file that was read. They have the same columns and types."""
        tables, start = [], 0
        for sheet in self.sheets:
            rows = slice(start, start + len(sheet.records))
            inputs, targets = (tuple(c[rows] for c in cs) for cs in (self.inputs, self.targets))
            tables.append(Table(inputs, targets, (sheet,)))
            start = rows.stop
        return tables

    def write_csv(self, file: TextIO, further: Mapping[str, Sequence[Any] | NDArray[Any]]) -> None:
        """Write one file's own cells, then further columns. None and masked values stay empty."""
        (sheet,) = self.sheets
        names = list(sheet.names)
        for name, values in further.items():
            if len(values) != len(self):
                raise ValueError(f"{name} has {len(values)} values for {len(self)} rows")
            while name in names:  # the table may be an earlier prediction
                name += "_"
            names.append(name)
        columns = [*sheet.columns, *further.values()]
        file.write(csv_lines([[name] for name in names]))
        for start in range(0, len(self), _ROWS_AT_ONCE):
            parts = (column[start : start + _ROWS_AT_ONCE] for column in columns)
            file.write(csv_lines([*map(_as_list, parts)]))


def _as_list(values: Any) -> Sequence[Any]:
    if isinstance(values, np.ndarray):
        return values.tolist()
    return values if isinstance(values, Sequence) else values.to_pylist()
