"""From files to a table: which columns are inputs and targets, and of what types."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os.path import splitext
from typing import Any

import numpy as np
import pyarrow as pa

from push.errors import PushError, unknown
from pushgp.tables.cells import TYPES, convert, decimal_mark, infer_type
from pushgp.tables.conflicts import conflict_notes
from pushgp.tables.dates import settle_order
from pushgp.tables.escapes import PSB_NAME, unescaped
from pushgp.tables.intent import drop_captions, text_columns, without_gaps
from pushgp.tables.names import match
from pushgp.tables.opening import Path, read_sheet
from pushgp.tables.sheets import BadCell, Cells, Sheet, matches
from pushgp.tables.table import Column, Table

IGNORE = "ignore"
_OUTPUT = re.compile(r"((test|train)_)?output_?[0-9]*", re.I)
_BLANK = r"[\s\pZ]*"


def read_table(
    path: Path,
    *more: Path,
    targets: str | Iterable[str] = (),
    types: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> Table:
    """Read one or more files with the same columns, to learn from.

    The targets default to the `output` columns, or else to the last one. `types` overrides the
    types that are inferred; a column whose type is "ignore" is not read. `sheet` names the sheet
    of a workbook. Rows with a missing value are left out, and counted in the table's notes.
    """
    targets = [targets] if isinstance(targets, str) else list(targets)
    first = _open(path, (), sheet)
    names = [name for name in first.names if name]
    given = _types_of(types or {}, names, first.path, (*TYPES, IGNORE))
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
    sheets = [
        first,
        *(_open(other, inputs, sheet if _alike(other, path) else None) for other in more),
    ]
    table = without_gaps(_Reader(sheets, inputs, targets).table(given))
    return replace(table, notes=(*table.notes, *conflict_notes(table)))


def read_inputs(path: Path, types: Mapping[str, str], sheet: str | None = None) -> Table:
    """Read a file's rows to predict for: the named columns, in that order and as those types.

    A missing value is masked in an array, and is None in a list.
    """
    given = _types_of(types, list(types), str(path), TYPES)
    return _Reader([_open(path, list(given), sheet)], list(given), []).table(given)


def _alike(one: Path, other: Path) -> bool:
    return splitext(one)[1] == splitext(other)[1]


def _types_of(
    types: Mapping[str, str], names: list[str], path: str, known: tuple[str, ...]
) -> dict[str, str]:
    kinds = [str(kind).strip().lower() for kind in types.values()]
    if odd := [kind for kind in kinds if kind not in known]:
        raise unknown("type", odd[0], known)
    return dict(zip(match(types, names, path), kinds, strict=True))


def _open(path: Path, expected: Iterable[str], name: str | None) -> Sheet:
    """Read a file without its empty margins. pandas and R save row labels under no name."""
    sheet = read_sheet(path, list(expected), name)
    if not len(sheet.records):
        raise PushError(f"{path} has a header but no rows")
    for index in reversed(range(len(sheet.names))):
        if sheet.delimiter and not sheet.names[index]:
            if (blank := matches(sheet.columns[index], _BLANK)).all():
                del sheet.names[index], sheet.columns[index]
            elif index:
                place = sheet.place(int(blank.argmin()))
                raise PushError(f"{place}: column {index + 1} has a value, but no name")
    drop_captions(sheet)
    return sheet


class _Reader:
    """It converts the named columns of several sheets."""

    def __init__(self, sheets: list[Sheet], inputs: list[str], targets: list[str]) -> None:
        self.sheets, self.inputs, self.targets = sheets, inputs, targets
        self.notes = [note for sheet in sheets for note in sheet.notes]
        self.place = Table((), (), tuple(sheets)).place
        names = inputs + targets
        spellings = zip(*(match(names, sheet.names, sheet.path) for sheet in sheets), strict=True)
        self.sources = {
            name: list(zip(sheets, own, strict=True))
            for name, own in zip(names, spellings, strict=True)
        }

    def table(self, given: Mapping[str, str]) -> Table:
        types = {name: given.get(name) or self.inferred_type(name) for name in self.sources}
        samples = {name: self.cells(name)[:1000].fill_null("").to_pylist() for name in types}
        texts = text_columns(samples, types, self.targets)
        types |= {name: "string" for name in texts if name not in given}
        for sheet in self.sheets:
            if sheet.delimiter and set(types.values()) != {"string"}:
                empty = np.ones(len(sheet.records), bool)
                for cells in sheet.columns:
                    empty &= empty.any() and matches(cells, _BLANK)
                sheet.drop(empty)
                if empty.all():
                    raise PushError(f"{sheet.path} has a header but no rows")
        types |= {n: settle_order(self.cells(n)) for n in types if types[n] == "date"}
        floats = [self.parts(name) for name in types if types[name] == "float"]
        marks = [
            decimal_mark([parts[at] for parts in floats], sheet.delimiter)
            for at, sheet in enumerate(self.sheets)
        ]
        inputs, targets = (
            tuple(self.column(name, types[name], name not in given, marks) for name in names)
            for names in (self.inputs, self.targets)
        )
        pa.default_memory_pool().release_unused()
        return Table(inputs, targets, tuple(self.sheets), tuple(self.notes))

    def parts(self, name: str) -> list[Cells]:
        return [sheet.columns[sheet.names.index(own)] for sheet, own in self.sources[name]]

    def cells(self, name: str) -> Cells:
        return pa.chunked_array([chunk for part in self.parts(name) for chunk in part.chunks])

    def inferred_type(self, name: str) -> str:
        kind, odd = infer_type(cells := self.cells(name))
        if any(own in sheet.quoted for sheet, own in self.sources[name]):
            return kind if kind == "date" else "string"  # JSON can write a date only as a string
        if odd is not None:  # One mistyped number makes a whole column text.
            cause = f"{cells[odd].as_py()!r:.60} in {self.place(odd)}"
            self.notes.append(f"column {name!r} is read as text because of {cause}")
        return kind

    def column(self, name: str, kind: str, inferred: bool, marks: list[tuple[str, bool]]) -> Column:
        parts: list[Any] = []
        try:
            for sheet, cells, (point, is_sure) in zip(
                self.sheets, self.parts(name), marks, strict=True
            ):
                if kind == "string" and sheet.head and PSB_NAME.fullmatch(name):
                    cells = unescaped(name, cells, self.cells(name), sheet, self.notes)
                parts.append(convert(cells, kind, point, is_sure))
                odd = r".*\d[.'\pZ]\d.*" if sheet.delimiter == ";" else r".*\d[,'\pZ]\d.*"
                if kind in ("integer", "float") and (found := matches(cells, odd)).any():
                    row = int(found.argmax())  # It has separators or an unusual mark.
                    cell = f"{sheet.place(row)}, column {name!r}: {cells[row].as_py()!r:.60}"
                    self.notes.append(f"{cell} is read as {parts[-1][row]}")
        except BadCell as bad:
            row, cause = bad.args[0], bad.args[1].replace("{column}", shlex.quote(name))
            message = f"{sheet.place(row)}, column {name!r}: {cause}"
            message += f" (the cell is {cells[row].as_py()!r:.60})"
            if inferred and kind != "string":
                message += f"; if the column is text, give --type {shlex.quote(f'{name}=string')}"
            raise PushError(message) from None
        if isinstance(parts[0], list):
            return Column(name, kind, [value for part in parts for value in part])
        values = np.ma.concatenate(parts)  # type: ignore[no-untyped-call]
        return Column(name, kind, values if np.ma.is_masked(values) else values.data)
