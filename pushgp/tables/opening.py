"""Opening a table's file, and telling which format it has."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from os import PathLike
from typing import TextIO

from push.errors import PushError
from pushgp.tables.delimited import read_delimited
from pushgp.tables.json_lines import read_json_lines
from pushgp.tables.sheets import Sheet

Path = str | PathLike[str]

MAX_LINE = 10_000_000  # characters
_HEAD_LINES = 200


def read_sheet(path: Path, expected: Collection[str] = ()) -> Sheet:
    """The file's cells. Names that are `expected` help to tell the header from a title."""
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            return _read(str(path), _lines(file, path), expected)
    except OSError as error:
        raise PushError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise PushError(f"{path} is not UTF-8 text; save it as UTF-8 CSV or JSON Lines") from None


def _lines(file: TextIO, path: Path) -> Iterator[str]:
    while line := file.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise PushError(f"{path} has a line of {MAX_LINE:,} characters or more")
        yield line


def _read(path: str, lines: Iterator[str], expected: Collection[str]) -> Sheet:
    head = list(islice(lines, _HEAD_LINES))
    start = "".join(head).lstrip()
    if "\0" in start[:2]:  # UTF-16 without a byte-order mark decodes, but is half NULs
        raise UnicodeError
    if not start:
        raise PushError(f"{path} is empty")
    if start.startswith("{") or path.lower().endswith((".json", ".jsonl", ".ndjson")):
        return read_json_lines(path, chain(head, lines))
    return read_delimited(path, head, lines, expected)
