"""CSV, TSV and their like.

Python's parser reads the records, because it is strict about quotes and knows its line.
"""

import csv
from collections.abc import Collection, Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from push.errors import PushError
from pushgp.tables.header import Header, find_header
from pushgp.tables.sheets import LINES_AT_ONCE, Block, Cells, Sheet


def read_delimited(
    path: str, head: list[str], rest: Iterator[str], expected: Collection[str]
) -> Sheet:
    header = find_header(path, head, expected)
    sheet = Sheet(path, header.names, header.delimiter, "".join(head))
    if header.titled:
        sheet.notes.append(f"{path}: the header is line {header.line}; text above it is skipped")
    sheet.fill(_blocks(path, header, chain(head[header.end :], rest)))
    _drop_unnamed(sheet)
    return sheet


def _blocks(path: str, header: Header, lines: Iterator[str]) -> Iterator[Block]:
    width, line = len(header.names), header.end + 1
    while some := list(islice(lines, LINES_AT_ONCE)):
        if columns := _split(some, header):
            yield np.arange(line, line + len(some)), columns
            line += len(some)
            continue
        reader = csv.reader(  # the last record may go on past these lines
            chain(some, lines),
            delimiter=header.delimiter,
            skipinitialspace=header.spaced,
            strict=True,
        )
        first, starts, cells = line, [], []
        try:
            for row in reader:
                if len(row) == width:
                    starts.append(line)
                    cells += row
                elif "".join(row).strip():
                    raise PushError(f"{path}, line {line}: {_raggedness(row, header.names)}")
                line = first + reader.line_num
                if reader.line_num >= len(some):
                    break
        except csv.Error as error:
            raise PushError(
                f"{path}, line {line}: a quoted cell does not end properly, or a cell is too "
                f"long ({error}); put cells in quotes, and double each quote inside them"
            ) from None
        yield starts, [pa.array(cells[index::width], pa.string()) for index in range(width)]


def _split(lines: list[str], header: Header) -> list[Cells] | None:
    """The columns, several times as quickly, if these are whole rows that need no parsing."""
    width, longest = len(header.names), max(map(len, lines))
    if header.spaced or width == 1 or longest > csv.field_size_limit() or '"' in "".join(lines):
        return None
    rows = pc.split_pattern(pc.ascii_rtrim(pa.array(lines), "\r\n"), header.delimiter)
    if (np.asarray(pc.list_value_length(rows)) != width).any():
        return None
    cells = pc.list_flatten(rows)
    return [cells.take(np.arange(index, len(cells), width)) for index in range(width)]


def _raggedness(row: list[str], names: list[str]) -> str:
    counts = f"the row has {len(row)} cell{'s' * (len(row) != 1)} instead of {len(names)}"
    if len(row) < len(names):
        return f"{counts}; it ends before column {names[len(row)] or len(row) + 1!r}"
    return f"{counts}; {row[len(names)]!r:.40} follows the last column, {names[-1]!r}"


def _drop_unnamed(sheet: Sheet) -> None:
    """Spreadsheets save empty margins, and pandas and R save row labels under no name."""
    for index in reversed(range(len(sheet.names))):
        if not sheet.names[index]:
            filled = pc.not_equal(pc.utf8_trim_whitespace(sheet.columns[index]), "")
            row = pc.index(filled, True).as_py()
            if row < 0:
                del sheet.names[index], sheet.columns[index]
            elif index:
                raise PushError(f"{sheet.place(row)}: column {index + 1} has a value, but no name")
