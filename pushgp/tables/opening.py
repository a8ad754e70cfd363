"""From a file of any format to its cells, without the margins and captions around them."""

import re
from collections.abc import Collection
from os import PathLike

from push.errors import PushError
from push.plumbing.files import decode_text
from pushgp.tables.cells import NO_VALUE
from pushgp.tables.delimited import read_delimited
from pushgp.tables.json_lines import read_json_lines
from pushgp.tables.names import PSB_NAME
from pushgp.tables.numbers import FLOAT
from pushgp.tables.sheets import BLANK, Sheet, all_match, matches
from pushgp.tables.workbooks import read_workbook

Path = str | PathLike[str]

MAX_LINE = 10_000_000
_TOTALS = re.compile(r"(Grand [Tt]otal|Total|TOTAL|Sum|SUM)s?:?\t\W*\d.*", re.S)


def read_sheet(path: Path, expected: Collection[str], name: str | None) -> Sheet:
    """Read a file's cells. Names that are `expected` help to tell the header from a title."""
    sheet = _parse(str(path), expected, name)
    if not len(sheet.records):
        raise PushError(f"{path} has a header but no rows")
    for index in reversed(range(len(sheet.names))):
        if sheet.delimiter and not sheet.names[index]:
            if (blank := matches(sheet.columns[index], BLANK)).all():
                del sheet.names[index], sheet.columns[index]
            elif index:  # pandas and R save row labels under no name, in the first column.
                place = sheet.place(int(blank.argmin()))
                raise PushError(f"{place}: column {index + 1} has a value, but no name")
    if len(sheet.records) > 3 and sheet.delimiter and not any(map(PSB_NAME, sheet.names)):
        _drop_captions(sheet)
    return sheet


def _parse(path: str, expected: Collection[str], sheet: str | None) -> Sheet:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_LINE)
            if len(data) == MAX_LINE and b"\n" not in data and b"\r" not in data:
                raise PushError(f"{path} has a line of {MAX_LINE:,} characters or more")
            data += file.read()
    except OSError as error:
        raise PushError(f"cannot read {path}: {error.strerror}") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # .xlsx or .ods, and .xls
        return read_workbook(path, data, expected, sheet)
    if sheet is not None:
        raise PushError(f"{path} is not a workbook, so it has no sheet {sheet!r}")
    data = decode_text(data, path).encode() + b"\n\n"  # Arrow needs a line after the header.
    if b"\0" in data[:2]:
        raise PushError(f"{path} is neither a workbook nor text; UTF-16 needs a byte-order mark")
    is_json = re.match(rb"\s*{", data) or path.lower().endswith((".json", ".jsonl", ".ndjson"))
    return read_json_lines(path, data) if is_json else read_delimited(path, data, expected)


def _drop_captions(sheet: Sheet) -> None:
    """Leave out a row of units under the header, and a row of totals at the end."""
    first, last = ([cells[row].as_py().strip() for cells in sheet.columns] for row in (0, -1))
    if _TOTALS.fullmatch("\t".join(last).strip()):
        sheet.notes.append(f"{sheet.place(-1)} holds totals, so it is left out")
        sheet.drop(sheet.records == sheet.records[-1])
    pairs = zip(first, sheet.columns, strict=True)
    under_units = (cells[1:] for unit, cells in pairs if not re.fullmatch(f"{NO_VALUE}?", unit))
    numeric = (all_match(c[:2], FLOAT) and all_match(c, f"({FLOAT})?") for c in under_units)
    if not re.search(r"\d", "".join(first)) and any(numeric):
        sheet.notes.append(f"{sheet.place(0)} holds units and no number, so it is left out")
        sheet.drop(sheet.records == sheet.records[0])
