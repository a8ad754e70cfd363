"""Which of a file's first rows is the header, and which are a title above it."""

import re
from collections.abc import Collection
from statistics import mode
from typing import NamedTuple

from push.errors import PushError
from pushgp.tables.names import check_names, folded

HEAD_LINES = 200
_VALUE = re.compile(r"[-+]?([0-9]*+[.,])?[0-9]++(e[-+]?[0-9]+)?|true|false|\[[-0-9., ]*\]", re.I)


class Record(NamedTuple):
    cells: list[str]
    line: int  # its first line
    end: int  # its last line

    @property
    def extent(self) -> int:
        """The number of cells, without the empty ones at the end."""
        return max((n for n, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    @property
    def values(self) -> list[str]:
        """The cells that are numbers, Booleans or vectors."""
        return list(filter(_VALUE.fullmatch, map(str.strip, self.cells)))

    @property
    def holds_values(self) -> bool:
        """Whether it looks like data. A few whole numbers, such as years, may still be names."""
        filled = sum(bool(cell.strip()) for cell in self.cells)
        return len(self.values) == filled or not all(map(str.isalnum, self.values))


def find_header(
    path: str, records: list[Record], expected: Collection[str], unit: str = "line"
) -> tuple[Record, list[str], list[str]]:
    """Return the header, a name (perhaps empty) for each cell of a row, and notes for the user."""
    if not records:
        raise PushError(f"{path} has no header that names its columns")
    at = header_index(records, expected)
    header, *rows = records[at:]
    place = f"{path}, {unit} {header.line}"
    if header.holds_values and not has_names(header, expected):
        raise PushError(f"{place}: the first row must name the columns, but it holds values")
    names = check_names(header.cells[: header.extent], place)
    width = mode(len(row.cells) for row in rows or [header])
    if width > len(header.cells) and any(row.extent > len(names) for row in rows):
        width = len(header.cells)  # those rows are ragged; they do not just end in a delimiter
    note = f"{path}: the header is {unit} {header.line}; text above it is skipped"
    return header, names + [""] * (width - len(names)), [note] if at else []


def has_names(record: Record, expected: Collection[str]) -> bool:
    return bool(expected) and set(map(folded, expected)) <= set(map(folded, record.cells))


def header_index(records: list[Record], expected: Collection[str]) -> int:
    """Find the first record that is as wide as most rows. Titles above it are narrower."""
    for at, record in enumerate(records):
        if has_names(record, expected):
            return at
    extents = [record.extent for record in records]
    usual = mode(reversed(extents))
    if usual == 1 and len(records[-1].cells) == 1:
        return 0
    least = min(2, max(extents))
    at = next(at for at, extent in enumerate(extents) if extent >= max(usual, least))
    above = next((n for n in reversed(range(at)) if extents[n] >= least), None)
    if above is None:
        return at
    # That is a title with a delimiter in it, or else the header of rows that are too wide.
    apart = records[above].end + 1 < records[at].line
    padded = len(records[above].cells) >= extents[at]
    typed = any(record.values for record in records[at + 1 :])
    return at if (apart or padded or typed) and not records[at].values else above
