"""CSV, TSV and their like. Arrow parses them, but it counts no lines and expects no title, so
Python's `csv` looks at the first lines, and finds the line that a message names.
"""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice

import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from push.errors import PushError
from pushgp.tables.header import HEAD_LINES, Row, find_header, without_title
from pushgp.tables.sheets import Sheet

csv.field_size_limit(2**31 - 1)  # Arrow has no limit, and the two must read the same cells.


def read_delimited(path: str, data: bytes, expected: Collection[str]) -> Sheet:
    def lines(start: int, stop: int | None) -> Iterator[str]:
        return islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), start, stop)

    def head(delimiter: str) -> list[Row]:
        reader, rows = csv.reader(lines(0, HEAD_LINES), delimiter=delimiter), list[Row]()
        for cells in reader:
            rows.append(Row(cells, rows[-1].end + 1 if rows else 1, reader.line_num, expected))
        return [row for row in rows if row.extent]

    def places() -> Iterator[str]:
        """Name the line on which each row starts, and raise an error at a faulty row."""
        reader, line = csv.reader(lines(end, None), delimiter=delimiter, strict=True), end + 1
        try:
            for cells in reader:
                if len(cells) == len(names):
                    yield f"line {line}"
                elif "".join(cells).strip():
                    raise PushError(f"{path}, line {line}: {_raggedness(cells, names)}")
                line = end + reader.line_num + 1
        except csv.Error:
            advice = "put cells in quotes, and double each quote inside them"
            raise PushError(f"{path}, line {line}: a quoted cell does not end; {advice}") from None

    delimiter = max(",;\t|", key=lambda each: _fit(without_title(head(each)), each))
    rows = without_title(head(delimiter))
    starts = {cell[:1] for row in rows for cell in row.cells[1 : row.extent]}
    if starts == {" "} and rows[0].extent > 1:  # A space follows each delimiter.
        cell = rf'"(?:[^"]|"")*"|[^"{delimiter}\r\n][^{delimiter}\r\n]*|'
        data = re.sub(f" *({cell})".encode(), rb"\1", data)
    end, names, notes = find_header(path, head(delimiter), "line")
    keys, ragged = [*map(str, range(len(names)))], dict[int, str]()
    layout = ParseOptions(delimiter=delimiter, newlines_in_values=True)
    layout.invalid_row_handler = lambda row: ragged.setdefault(row.actual_columns, "skip")
    cells = read_csv(
        pa.py_buffer(data),
        ReadOptions(use_threads=False, block_size=2**30, skip_rows=end, column_names=keys),
        layout,
        ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
    ).columns
    pa.default_memory_pool().release_unused()
    if ragged or b'"' in data:  # Arrow lets an unclosed quote enclose the rest of the file.
        max(places(), default="")
    return Sheet(path, [*names], cells, lambda n: next(islice(places(), n, None)), delimiter, notes)


def _fit(rows: list[Row], delimiter: str) -> tuple[int, ...]:
    """Rate a delimiter, which is best when a header and most rows have equally many cells."""
    if not rows:
        return ()
    header, splits = rows[0], len(rows[0].cells) > 1
    regular = splits * sum(len(row.cells) == len(rows[-1].cells) for row in rows)
    # In a tie, commas are the likelier to be part of a name or a number.
    return header.is_named, splits and not header.is_data, regular, splits and delimiter != ","


def _raggedness(row: list[str], names: list[str]) -> str:
    counts = f"the row has {len(row)} cell{'s' * (len(row) != 1)} instead of {len(names)}"
    if len(row) < len(names):
        return f"{counts}; it ends before column {names[len(row)] or len(row) + 1!r}"
    return f"{counts}; {row[len(names)]!r:.40} follows the last column, {names[-1]!r}"
