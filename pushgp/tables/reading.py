"""From files to a table: which columns are inputs and targets, and of what types."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from push.errors import PushError, unknown
from pushgp.tables.cells import (
    TYPES,
    BadCell,
    convert,
    infer_type,
    odd_one_out,
    plain_numbers,
    unusual_number,
)
from pushgp.tables.conflicts import conflict_notes
from pushgp.tables.escapes import unescaped
from pushgp.tables.names import match
from pushgp.tables.opening import Path, read_sheet
from pushgp.tables.sheets import Cells, Sheet
from pushgp.tables.table import Column, Table

IGNORE = "ignore"
_OUTPUT = re.compile(r"((test|train)_)?output_?[0-9]*", re.I)


def read_table(
    path: Path,
    *more: Path,
    targets: str | Iterable[str] = (),
    types: Mapping[str, str] | None = None,
) -> Table:
    """The rows of one or more files with the same columns, to learn from.

    The targets default to the `output` columns, or else to the last one. `types` overrides the
    types that are inferred; a column whose type is "ignore" is not read.
    """
    targets, types = [targets] if isinstance(targets, str) else list(targets), types or {}
    first = read_sheet(path)
    names = [name for name in first.names if name]
    given = dict(zip(match(types, names, first.path), map(_type, types.values()), strict=True))
    names = [name for name in names if given.get(name) != IGNORE]
    outputs = list(filter(_OUTPUT.fullmatch, names))
    targets = match(targets, first.names, first.path) or outputs or names[-1:]
    if ignored := set(targets).difference(names):
        raise PushError(f"{first.path}: column {ignored.pop()!r} is a target; it cannot be ignored")
    # One output of a benchmark is no input for another.
    withheld = {*targets, *(outputs if set(targets) <= set(outputs) else ())}
    inputs = [name for name in names if name not in withheld]
    if not inputs:
        raise PushError(
            f"{first.path}: no column is left as an input; a table needs inputs and a target, "
            "separated by commas, semicolons or tabs"
        )
    if "" in first.names:
        which = "the first column" if first.delimiter else "a column"
        first.notes.append(f"{first.path}: {which} has no name, so it is not an input")
    reader = _Reader([first, *(read_sheet(other, inputs) for other in more)], inputs + targets)
    table = reader.table(given, len(inputs))
    return replace(table, notes=(*table.notes, *conflict_notes(table)))


def read_inputs(path: Path, types: Mapping[str, str]) -> Table:
    """A file's rows, to predict for: the named columns, in that order and as those types."""
    given = {name: _type(kind, TYPES) for name, kind in types.items()}
    return _Reader([read_sheet(path, given)], list(given)).table(given, len(given))


def _type(name: str, known: tuple[str, ...] = (*TYPES, IGNORE)) -> str:
    if (kind := str(name).strip().lower()) not in known:
        raise unknown("type", name, known)
    return kind


class _Reader:
    """The named columns of several sheets."""

    def __init__(self, sheets: list[Sheet], names: list[str]) -> None:
        self.sheets, self.names = sheets, names
        self.notes = [note for sheet in sheets for note in sheet.notes]
        self.positions = []
        self.quoted: set[str] = set()
        for sheet in sheets:
            own = dict(zip(names, match(names, sheet.names, sheet.path), strict=True))
            index = {name: at for at, name in enumerate(sheet.names)}
            self.positions.append({name: index[own[name]] for name in names})
            self.quoted.update(name for name in names if own[name] in sheet.quoted)
        self.places = Table((), (), tuple(sheets))

    def table(self, given: Mapping[str, str], input_count: int) -> Table:
        types = {name: given.get(name) or self.inferred_type(name) for name in self.names}
        if set(types.values()) != {"string"}:
            for sheet in self.sheets:
                sheet.drop(sheet.empty_rows())
                if not len(sheet.lines):
                    raise PushError(f"{sheet.path} has a header but no rows")
        columns = tuple(self.column(name, types[name], name not in given) for name in self.names)
        pa.default_memory_pool().release_unused()
        inputs, targets = columns[:input_count], columns[input_count:]
        return Table(inputs, targets, tuple(self.sheets), tuple(self.notes))

    def parts(self, name: str) -> list[Cells]:
        pairs = zip(self.sheets, self.positions, strict=True)
        return [sheet.columns[position[name]] for sheet, position in pairs]

    def cells(self, name: str) -> Cells:
        return pa.chunked_array([chunk for part in self.parts(name) for chunk in part.chunks])

    def inferred_type(self, name: str) -> str:
        return "string" if name in self.quoted else infer_type(self.cells(name))

    def column(self, name: str, kind: str, inferred: bool) -> Column:
        texts = self.parts(name)
        if kind == "string":
            texts = unescaped(name, self.sheets, texts, self.notes)
        pairs = zip(self.sheets, texts, strict=True)
        parts = [self.values(sheet, cells, name, kind, inferred) for sheet, cells in pairs]
        if inferred and kind == "string":
            self.explain_text(name)
        if isinstance(parts[0], np.ndarray):
            return Column(name, kind, np.concatenate(parts))
        return Column(name, kind, [value for part in parts for value in part])

    def values(self, sheet: Sheet, cells: Cells, name: str, kind: str, inferred: bool) -> Any:
        point, numeric = "," if sheet.delimiter == ";" else ".", kind in ("integer", "float")
        if numeric and point == "." and (values := plain_numbers(cells, kind)) is not None:
            return values
        try:
            values = convert(cells, kind, point)
        except BadCell as bad:
            message = f"{sheet.place(bad.row)}, column {name!r}: {bad.cause}"
            if cells[bad.row].as_py():
                message += f" (the cell is {_shown(cells, bad.row)})"
            if inferred and kind != "string":
                message += f"; if the column is text, give --type {shlex.quote(f'{name}=string')}"
            raise PushError(message) from None
        if numeric and (row := unusual_number(cells, point)) is not None:
            found = f"{sheet.place(row)}, column {name!r}: {_shown(cells, row)}"
            self.notes.append(f"{found} is read as {values[row]}")
        return values

    def explain_text(self, name: str) -> None:
        """One mistyped number makes a whole column text, and the user should hear of it."""
        cells = self.cells(name)
        if (row := odd_one_out(cells)) is not None:
            cause = f"{_shown(cells, row)} in {self.places.place(row)}"
            self.notes.append(f"column {name!r} is read as text because of {cause}")


def _shown(cells: Cells, row: int) -> str:
    return f"{cells[row].as_py()!r:.60}"
