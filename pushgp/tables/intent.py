"""What the task as a whole says of its columns: which are text, and which cells are gaps."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from push.errors import PushError
from pushgp.tables.cells import NO_VALUE
from pushgp.tables.escapes import PSB_NAME
from pushgp.tables.names import are_labels
from pushgp.tables.numbers import FLOAT
from pushgp.tables.sheets import Cells, Sheet, all_match
from pushgp.tables.table import Column, Table, missing

_TOTALS = re.compile(r"(Grand [Tt]otal|Total|TOTAL|Sum|SUM)s?:?\t\W*\d.*", re.S)
_DECORATED = re.compile(r"[^-+\d.,eE\s']")  # as a date, a time or an amount is


def drop_captions(sheet: Sheet) -> None:
    """Leave out a row of units under the header, and a row of totals at the end."""
    if len(sheet.records) < 4 or not sheet.delimiter or any(map(PSB_NAME.fullmatch, sheet.names)):
        return
    first, last = ([cells[row].as_py().strip() for cells in sheet.columns] for row in (0, -1))
    if _TOTALS.fullmatch("\t".join(last).strip()):
        sheet.notes.append(f"{sheet.place(-1)} holds totals, so it is left out")
        sheet.drop(sheet.records == sheet.records[-1])
    above = (cells[1:] for unit, cells in zip(first, sheet.columns, strict=True) if _is_unit(unit))
    if not re.search(r"\d", "".join(first)) and any(_holds_numbers(cells) for cells in above):
        sheet.notes.append(f"{sheet.place(0)} holds units and no number, so it is left out")
        sheet.drop(sheet.records == sheet.records[0])


def text_columns(
    samples: Mapping[str, list[str]], types: Mapping[str, str], targets: Sequence[str]
) -> set[str]:
    """Name the columns that a task works on as text, though they could be read otherwise.

    Those are a target that is cut from an input, such as a phone number's area code, and the dates
    and amounts from which a text is made.
    """
    spelt = [
        name
        for name, kind in types.items()
        if name not in targets
        and kind != "boolean"
        and not kind.startswith("vector")
        and (kind in ("string", "date") or any(map(_is_decorated, samples[name])))
    ]
    found: set[str] = set()
    for target in targets:
        cells = samples[target]
        if types[target] == "string" and not are_labels(cells):
            found.update(spelt)
        elif types[target] in ("integer", "float", "date", "time") and len(set(cells)) > 2:
            sources = [name for name in spelt if types[name] not in ("integer", "float")]
            if cut := [name for name in sources if _is_cut(cells, samples[name])]:
                found.update([target, *cut])
    return found


def _holds_numbers(cells: Cells) -> bool:
    return all_match(cells[:2], FLOAT) and all_match(cells, f"({FLOAT})?")


def _is_unit(cell: str) -> bool:
    return not re.fullmatch(f"{NO_VALUE}?", cell)


def _is_decorated(cell: str) -> bool:
    return bool(_DECORATED.search(cell)) and any(map(str.isdigit, cell))


def _is_cut(pieces: list[str], wholes: list[str]) -> bool:
    """Whether each piece's digits are in its own row's text, and mostly not in the next row's."""

    def holds(piece: str, whole: str) -> bool:
        return all(digits in whole for digits in re.findall(r"\d+", piece))

    by_chance = sum(map(holds, pieces, wholes[1:] + wholes[:1]))
    return all(map(holds, pieces, wholes)) and by_chance < len(pieces) / 2


def without_gaps(table: Table) -> Table:
    """Leave out the rows that have a missing value, and count them in a note."""
    gaps = {column.name: _gaps(column) for column in (*table.inputs, *table.targets)}
    lost = np.any(list(gaps.values()), axis=0)
    if not lost.any():
        return table
    counts = ", ".join(f"{rows.sum():,} in {name!r}" for name, rows in gaps.items() if rows.any())
    note = (
        f"{lost.sum():,} of {len(table):,} rows are left out for a missing value ({counts}). "
        f"The first is {table.place(int(lost.argmax()))}"
    )
    ends = np.cumsum([len(sheet.records) for sheet in table.sheets])
    for sheet, rows in zip(table.sheets, np.split(lost, ends[:-1]), strict=True):
        if rows.all():
            raise PushError(
                f"{sheet.path}: every row has a missing value ({counts}); to leave a column out, "
                "give --type COLUMN=ignore"
            )
        sheet.drop(rows)
    inputs, targets = (
        tuple(_unmasked(column[np.flatnonzero(~lost)]) for column in columns)
        for columns in (table.inputs, table.targets)
    )
    return Table(inputs, targets, table.sheets, (*table.notes, note))


def _gaps(column: Column) -> np.ndarray:
    """Mark the missing values. A blank among categories is one, unless blanks are common."""
    gaps = missing(column.values)
    if column.type == "string" and not PSB_NAME.fullmatch(column.name):
        blank = np.array([not (text or "").strip() for text in column.values])
        if 0 < blank.mean() < 0.2 and are_labels([text for text in column.values if text]):
            return blank
    return gaps


def _unmasked(column: Column) -> Column:
    return replace(column, values=column.values.data) if np.ma.isMA(column.values) else column
