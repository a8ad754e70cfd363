"""Opening a table's file, and telling which format it has."""

from collections.abc import Collection
from os import PathLike

from charset_normalizer import from_bytes

from push.errors import PushError
from pushgp.tables.delimited import MAX_LINE, read_delimited
from pushgp.tables.json_lines import read_json_lines
from pushgp.tables.sheets import Sheet
from pushgp.tables.workbooks import SIGNATURES, read_workbook

Path = str | PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_sheet(path: Path, expected: Collection[str] = (), sheet: str | None = None) -> Sheet:
    """Read a file's cells. Names that are `expected` help to tell the header from a title."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_LINE)
            if len(data) == MAX_LINE and b"\n" not in data and b"\r" not in data:
                raise PushError(f"{path} has a line of {MAX_LINE:,} characters or more")
            data += file.read()
    except OSError as error:
        raise PushError(f"cannot read {path}: {error.strerror}") from None
    if data.startswith(SIGNATURES):
        return read_workbook(str(path), data, expected, sheet)
    if sheet is not None:
        raise PushError(f"{path} is not a workbook, so it has no sheet {sheet!r}")
    # A table is no prose, so the library is given too small a sample to judge it by its looks.
    decoded = from_bytes(data, 1, 1, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if decoded is None or "\0" in (text := str(decoded))[:2]:
        raise PushError(f"{path} is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252")
    if not text or text.isspace():
        raise PushError(f"{path} is empty")
    if text.lstrip()[0] == "{" or str(path).lower().endswith((".json", ".jsonl", ".ndjson")):
        return read_json_lines(str(path), text)
    return read_delimited(str(path), text, expected)
