"""Which of a file's first rows is the header, and which are a title above it."""

import re
from collections.abc import Collection
from statistics import mode

from push.errors import PushError
from push.language.labels import folded
from pushgp.tables.names import check_names

HEAD_LINES = 200
_VALUE = re.compile(r"[-+]?([0-9]*+[.,])?[0-9]++(e[-+]?[0-9]+)?|true|false|\[[-0-9., ]*\]", re.I)


class Row:
    """One of the first rows. It runs from `line` to `end`, and may hold the `expected` names."""

    def __init__(self, cells: list[str], line: int, end: int, expected: Collection[str]) -> None:
        self.cells, self.line, self.end = cells, line, end
        filled = [number for number, cell in enumerate(cells, 1) if cell.strip()]
        self.extent = max(filled, default=0)  # the number of cells, without empty ones at the end
        self.values = list(filter(_VALUE.fullmatch, map(str.strip, cells)))
        # A few whole numbers, such as years, may still be names.
        self.is_data = len(self.values) == len(filled) or not all(map(str.isalnum, self.values))
        self.is_named = bool(expected) and set(map(folded, expected)) <= set(map(folded, cells))


def find_header(path: str, head: list[Row], unit: str) -> tuple[int, list[str], list[str]]:
    """Return the header's last line, a name (perhaps empty) for each cell, and any notes."""
    if not head:
        raise PushError(f"{path} is empty, or has no header that names its columns")
    header, *rows = without_title(head)
    place = f"{path}, {unit} {header.line}"
    if header.is_data and not header.is_named:
        raise PushError(f"{place}: the first row must name the columns, but it holds values")
    names = check_names(header.cells[: header.extent], place)
    width = mode(len(row.cells) for row in rows or [header])
    if width > len(header.cells) and any(row.extent > len(names) for row in rows):
        width = len(header.cells)  # Those rows are ragged; they do not just end in a delimiter.
    note = f"{path}: the header is {unit} {header.line}; text above it is skipped"
    return header.end, names + [""] * (width - len(names)), [] if header is head[0] else [note]


def without_title(head: list[Row]) -> list[Row]:
    """Start at the first row that is as wide as most rows. Titles above it are narrower."""
    if any(named := [row.is_named for row in head]):
        return head[named.index(True) :]
    extents = [row.extent for row in head]
    if not head or mode(reversed(extents)) == len(head[-1].cells) == 1:
        return head
    least = min(2, max(extents))
    usual = max(mode(reversed(extents)), least)
    at = next(at for at, extent in enumerate(extents) if extent >= usual)
    # A row above may be a title with a delimiter in it, or the header of rows that are too wide.
    above = next((n for n in reversed(range(at)) if extents[n] >= least), at)
    apart = head[above].end + 1 < head[at].line
    padded = len(head[above].cells) >= extents[at]
    typed = any(row.values for row in head[at + 1 :])
    return head[at if (apart or padded or typed) and not head[at].values else above :]
