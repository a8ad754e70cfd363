"""CSV in which users' text stays text when a spreadsheet opens it."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import chain
from typing import Any, TextIO

_NUMBER = r"[-+][0-9.,]*[0-9.](?:[eE][-+]?[0-9]+)?"
_FORMULA = re.compile(rf"[\t\r]|\s*(?!{_NUMBER}\s*\Z)[-+=@]")
_MAY_BE_FORMULA = re.compile(rf"\n(?=[-+=@\s])(?!{_NUMBER}\n|\n)")  # among cells, one on each line
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_encode = json.JSONEncoder(ensure_ascii=False, separators=(" ", ":")).encode


def write_csv(file: TextIO, names: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    for row in chain([names], rows):
        file.write(csv_lines([[value] for value in row]))


def csv_lines(columns: Sequence[Sequence[Any]]) -> str:
    """The rows of these columns. An empty cell alone is quoted, or it would be a blank line."""
    lines = map(",".join, zip(*map(_cells, columns), strict=True))
    return "".join([f"{line}\n" if line else '""\n' for line in lines])


def _cells(values: Sequence[Any]) -> Sequence[str]:
    """Most columns need no changes, and that is quicker to see for all their cells at once."""
    try:
        text = "\n".join(["", *values, ""])
    except TypeError:
        values = [*map(_text, values)]
        text = "\n".join(["", *values, ""])
    breaks = text.count("\n") > len(values) + 1 or "\r" in text
    if breaks or _MAY_BE_FORMULA.search(text):
        values = [f"'{value}" if _FORMULA.match(value) else value for value in values]
    if breaks or '"' in text or "," in text:
        values = [_quoted(value) if _NEEDS_QUOTES.search(value) else value for value in values]
    return values


def _text(value: Any) -> str:
    if type(value) in (float, int, str):
        return str(value)
    if isinstance(value, list | tuple):
        return _encode(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, timedelta):
        return clock_text(value)
    return "" if value is None else str(value)


def clock_text(span: timedelta) -> str:
    """Write a time as hours, minutes and seconds, even if it is negative or longer than a day."""
    minutes, seconds = divmod(round(abs(span).total_seconds()), 60)
    return f"{'-' * (span.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
