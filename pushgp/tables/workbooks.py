"""Excel's and LibreOffice's workbooks. Each value becomes the text that a CSV cell would have."""

import io
from collections.abc import Collection
from datetime import timedelta
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from push.errors import PushError, unknown
from pushgp.tables.header import HEAD_LINES, Record, find_header, has_names
from pushgp.tables.names import folded
from pushgp.tables.sheets import Sheet
from pushgp.tables.writing import clock_text

SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how .xlsx or .ods, and .xls, begin


def read_workbook(path: str, data: bytes, expected: Collection[str], name: str | None) -> Sheet:
    """Read the named sheet, or else the first that is visible and holds a table."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if name is not None:
            titles = [title for title in book.sheet_names if folded(title) == folded(str(name))]
            if not titles:
                raise PushError(f"{path}: {unknown('sheet', name, book.sheet_names)}")
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
        grids = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}
    except CalamineError as error:
        raise PushError(f"{path} cannot be read as a workbook: {error}") from None
    heads = {title: head for title, grid in grids.items() if (head := _head(grid))}
    if not heads:
        raise PushError(f"{path} is empty" if name is None else f"{path}: sheet {name!r} is empty")
    title = max(heads, key=lambda title: _fit(heads[title], expected))
    header, names, notes = find_header(path, heads[title], expected, "row")
    if len(heads) > 1:
        notes.append(f"{path}: sheet {title!r} is read; --sheet chooses among {[*heads]}")
    rows = grids[title][header.end :]
    records = [at for at, row in enumerate(rows) if any(value != "" for value in row)]
    cells = ([_cell(rows[at][column]) for at in records] for column in range(len(names)))
    columns = [pa.chunked_array([each], pa.string()) for each in cells]
    first = header.end + 1
    return Sheet(path, names, columns, lambda at: f"row {first + records[at]}", ",", notes=notes)


def _head(grid: list[list[Any]]) -> list[Record]:
    records = (Record([*map(_cell, row)], n, n) for n, row in enumerate(grid[:HEAD_LINES], 1))
    return [record for record in records if record.extent]


def _fit(head: list[Record], expected: Collection[str]) -> tuple[bool, bool]:
    is_table = sum(record.extent > 1 for record in head) > 1
    return any(has_names(record, expected) for record in head), is_table


def _cell(value: Any) -> str:
    if isinstance(value, timedelta):
        return clock_text(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
