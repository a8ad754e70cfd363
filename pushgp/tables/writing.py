"""CSV in which users' text stays text when a spreadsheet opens it."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, TextIO

_ROWS_AT_ONCE = 10_000
_FORMULA = re.compile(r"[\t\r]|\s*(?![-+][0-9.,]*[0-9.](?:[eE][-+]?[0-9]+)?\s*\Z)[-+=@]")
_NEEDS_QUOTES = re.compile(r'[",\r\n]').search
_PLAIN_NUMBERS = re.compile(r"(?:(?:-?[0-9][0-9.]*+)?\0)*+")  # Each ends with a null character.
_encode = json.JSONEncoder(ensure_ascii=False, separators=(" ", ":")).encode


def write_csv(file: TextIO, names: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write rows. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    write_columns(file, names, [*zip(*rows, strict=True)])


def write_columns(file: TextIO, names: Iterable[str], columns: Sequence[Any]) -> None:
    """Write sequences or arrays. An empty cell alone is quoted, or it would be a blank line."""
    file.write(",".join(_cells(names)) + "\n")
    for start in range(0, max(map(len, columns), default=0), _ROWS_AT_ONCE):
        rows = zip(*(_cells(each[start : start + _ROWS_AT_ONCE]) for each in columns), strict=True)
        file.write("".join([(",".join(row) or '""') + "\n" for row in rows]))


def as_text(value: Any) -> str:
    """Spell a value as a table's cell would hold it."""
    if isinstance(value, list | tuple | bool):
        return _encode(value)
    if isinstance(value, timedelta):  # It may be negative, or longer than a day.
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)


def _cells(values: Any) -> list[str]:
    values = values.tolist() if hasattr(values, "tolist") else values
    values = values.to_pylist() if hasattr(values, "to_pylist") else values
    texts = [value if type(value) is str else as_text(value) for value in values]
    if _PLAIN_NUMBERS.fullmatch("\0".join(texts) + "\0"):  # This is quicker than cell by cell.
        return texts
    texts = [f"'{text}" if _FORMULA.match(text) else text for text in texts]
    return ['"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES(text) else text for text in texts]
