"""Excel's and LibreOffice's workbooks. Each value becomes the text that a CSV cell would have."""

import io
from collections.abc import Collection
from typing import Any
from zipfile import BadZipFile, ZipFile

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from push.errors import PushError
from pushgp.tables.header import HEAD_LINES, Row, find_header
from pushgp.tables.names import match
from pushgp.tables.sheets import Sheet
from pushgp.tables.writing import as_text

MAX_BYTES = 500_000_000  # of a workbook's unpacked contents; the library limits a sheet's cells


def read_workbook(path: str, data: bytes, expected: Collection[str], name: str | None) -> Sheet:
    """Read the named sheet, or else the first that is visible and holds a table."""

    def head(title: str) -> list[Row]:
        cells = ([*map(_cell, row)] for row in sheets[title].to_python(False, HEAD_LINES))
        return [Row(row, n, n, expected) for n, row in enumerate(cells, 1) if "".join(row).strip()]

    def fit(title: str) -> tuple[bool, bool]:
        rows = heads[title]
        return any(row.is_named for row in rows), sum(row.extent > 1 for row in rows) > 1

    try:
        parts = ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        if max(len(data), sum(part.file_size for part in parts)) > MAX_BYTES:
            raise PushError(f"{path} unpacks to over {MAX_BYTES:,} bytes; save the table as CSV")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        titles = titles if name is None else match([name], book.sheet_names, path, "sheet")
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
    except (CalamineError, BadZipFile, NotImplementedError, UnicodeError) as error:
        raise PushError(f"{path} cannot be read as a workbook: {error}") from None
    if not (heads := {title: top for title in titles if (top := head(title))}):
        raise PushError(f"{path} is empty" if name is None else f"{path}: sheet {name!r} is empty")
    end, names, notes = find_header(path, heads[title := max(heads, key=fit)], "row")
    if len(heads) > 1:
        notes.append(f"{path}: sheet {title!r} is read; --sheet chooses among {[*heads]}")
    grid = sheets[title].to_python(skip_empty_area=False)
    rows = [at for at in range(end, len(grid)) if grid[at].count("") < len(grid[at])]
    cells = ([_cell(grid[at][column]) for at in rows] for column in range(len(names)))
    columns = [pa.chunked_array([each], pa.string()) for each in cells]
    return Sheet(path, names, columns, lambda n: f"row {rows[n] + 1}", ",", notes)


def _cell(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else as_text(value)
