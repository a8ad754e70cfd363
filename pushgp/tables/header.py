"""Which delimiter a file uses and where its header is, judged from its first lines."""

import csv
import re
from collections.abc import Collection
from contextlib import suppress
from statistics import mode
from typing import NamedTuple

from push.errors import PushError
from pushgp.tables.names import check_names, folded

_DELIMITERS = ",;\t|"
_VALUE = re.compile(r"[-+]?([0-9]*+[.,])?[0-9]++(e[-+]?[0-9]+)?|true|false|\[[-0-9., ]*\]", re.I)


class Header(NamedTuple):
    delimiter: str
    names: list[str]  # one for each cell of a row; some may be empty
    line: int  # the header's first line
    end: int  # and its last
    titled: bool
    spaced: bool  # a space follows each delimiter


class _Record(NamedTuple):
    cells: list[str]
    line: int
    end: int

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


def find_header(path: str, head: list[str], expected: Collection[str]) -> Header:
    wanted = set(map(folded, expected))
    splits = {delimiter: _records(head, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(splits, key=lambda d: _fit(splits[d], wanted, d))
    records = splits[delimiter]
    if not records:
        raise PushError(f"{path} has no header that names its columns")
    at = _header(records, wanted)
    header, rows = records[at], records[at + 1 :]
    place = f"{path}, line {header.line}"
    if header.holds_values and not _has_names(header, wanted):
        raise PushError(f"{place}: the first row must name the columns, but it holds values")
    spaced = all(cell[:1] == " " for r in records[at:] for cell in r.cells[1 : r.extent])
    spaced &= header.extent > 1
    if spaced:  # only now are quotes after a space seen as quotes
        header, *rows = _records(head, delimiter, spaced)[at:] or [header]
    names = check_names(header.cells[: header.extent], place)
    width = mode(len(row.cells) for row in rows or [header])
    if width > len(header.cells) and any(row.extent > len(names) for row in rows):
        width = len(header.cells)  # those rows are ragged; they do not just end in a delimiter
    names += [""] * (width - len(names))
    return Header(delimiter, names, header.line, header.end, at > 0, spaced)


def _records(head: list[str], delimiter: str, spaced: bool = False) -> list[_Record]:
    """The records that are not empty."""
    reader = csv.reader(head, delimiter=delimiter, skipinitialspace=spaced)
    records, line = [], 1
    with suppress(csv.Error):  # reading the rows reports it
        for cells in reader:
            if "".join(cells).strip():
                records.append(_Record(cells, line, reader.line_num))
            line = reader.line_num + 1
    return records


def _has_names(record: _Record, wanted: set[str]) -> bool:
    return bool(wanted) and wanted <= set(map(folded, record.cells))


def _fit(records: list[_Record], wanted: set[str], delimiter: str) -> tuple[bool, bool, int, bool]:
    """How well a delimiter splits: best when a header and most rows have the same cells."""
    if not records:
        return False, False, -1, False
    at = _header(records, wanted)
    header = records[at]
    named = _has_names(header, wanted)
    regular = sum(len(record.cells) == len(records[-1].cells) for record in records[at:])
    splits = len(header.cells) > 1
    # In a tie, commas are the likelier to be part of a name or a number.
    return named, splits and not header.holds_values, regular * splits, splits and delimiter != ","


def _header(records: list[_Record], wanted: set[str]) -> int:
    """The first record that is as wide as most rows. Titles above it are narrower."""
    for at, record in enumerate(records):
        if _has_names(record, wanted):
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
