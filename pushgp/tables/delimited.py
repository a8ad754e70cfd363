"""CSV, TSV and their like. Arrow parses them, but it counts no lines and expects no title, so
Python's `csv` looks at the first lines, and finds the line that a message names.
"""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from push.errors import PushError
from pushgp.tables.header import HEAD_LINES, Record, find_header, has_names, header_index
from pushgp.tables.sheets import Sheet, matches

MAX_LINE = 10_000_000
csv.field_size_limit(2**31 - 1)  # Arrow has no limit, and the two must read the same cells
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|.+")


def read_delimited(path: str, text: str, expected: Collection[str]) -> Sheet:
    head = "".join(islice(_lines(text), HEAD_LINES))
    splits = {each: [r for r in _records(head, each) if r.extent] for each in ",;\t|"}
    delimiter = max(splits, key=lambda each: _fit(splits[each], expected, each))
    records = splits[delimiter]
    cell = rf'"(?:[^"]|"")*"|[^"{delimiter}\r\n][^{delimiter}\r\n]*|'
    table = records[header_index(records, expected) :] if records else []
    spaced = all(each[:1] == " " for record in table for each in record.cells[1 : record.extent])
    if spaced and table and table[0].extent > 1:  # a space follows each delimiter
        text = re.sub(f" *({cell})", r"\1", text)
        records = [r for r in islice(_records(text, delimiter), HEAD_LINES) if r.extent]
    header, names, notes = find_header(path, records, expected)
    body = text[sum(map(len, islice(_lines(text), header.end))) :]

    def lines() -> Iterator[str]:
        """Name the line on which each row starts, up to the first row that is faulty."""
        end = 0
        for record in _records(body, delimiter, strict=True):
            line, end = f"line {header.end + record.line}", record.end
            if len(record.cells) == len(names):
                yield line
            elif record.extent:
                raise PushError(f"{path}, {line}: {_raggedness(record.cells, names)}")
        raise PushError(
            f"{path}, line {header.end + end + 1}: a quoted cell does not end properly; put "
            "cells in quotes, and double each quote inside them"
        )

    columns = None
    # Arrow would take an unclosed quote to enclose the rest of the file.
    if '"' not in body or matches(pa.array([body]), rf"(({cell})[{delimiter}\r\n])*({cell})")[0]:
        with suppress(pa.ArrowInvalid):
            columns = _parse(body, delimiter, len(names))
    if columns is None:
        list(lines())  # which raises the error that names the fault
    assert columns is not None
    return Sheet(
        path, [*names], columns, lambda at: next(islice(lines(), at, None)), delimiter, notes, head
    )


def _parse(body: str, delimiter: str, width: int) -> list[pa.ChunkedArray]:
    def unless_blank(row: pyarrow.csv.InvalidRow) -> str:
        return "error" if re.sub(rf'[\s"{delimiter}]', "", row.text) else "skip"

    data, keys = f"\n{body}".encode(), [*map(str, range(width))]
    return pyarrow.csv.read_csv(
        pa.py_buffer(data),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=2**30, column_names=keys),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, invalid_row_handler=unless_blank
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
    ).columns


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _records(text: str, delimiter: str, strict: bool = False) -> Iterator[Record]:
    reader, line = csv.reader(_lines(text), delimiter=delimiter, strict=strict), 1
    with suppress(csv.Error):
        for cells in reader:
            yield Record(cells, line, reader.line_num)
            line = reader.line_num + 1


def _fit(records: list[Record], expected: Collection[str], delimiter: str) -> tuple[int, ...]:
    """Rate a delimiter, which is best when a header and most rows have equally many cells."""
    if not records:
        return ()
    header = records[at := header_index(records, expected)]
    regular = sum(len(record.cells) == len(records[-1].cells) for record in records[at:])
    named, splits = has_names(header, expected), len(header.cells) > 1
    # In a tie, commas are the likelier to be part of a name or a number.
    return named, splits and not header.holds_values, regular * splits, splits and delimiter != ","


def _raggedness(row: list[str], names: list[str]) -> str:
    counts = f"the row has {len(row)} cell{'s' * (len(row) != 1)} instead of {len(names)}"
    if len(row) < len(names):
        return f"{counts}; it ends before column {names[len(row)] or len(row) + 1!r}"
    return f"{counts}; {row[len(names)]!r:.40} follows the last column, {names[-1]!r}"
