"""Dates, with or without a time of day, and times alone."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np
from dateutil import parser

from pushgp.tables.sheets import Cells, matches, require

_MONTH = f"({'|'.join(name for names in parser.parserinfo.MONTHS for name in names)})"
_DAY, _MONTH_NUMBER = r"(0?[1-9]|[12]\d|3[01])", "(0?[1-9]|1[0-2])"
_YEAR = r"(1[5-9]\d\d|2\d\d\d|0001|9999)"  # databases write the last two for "never"
# With dots or dashes, a short year needs the rest in full: 1.2.10 is a version, and 1-2-10 a score.
_PADDED = r"([0-2]\d|3[01])[-.](0\d|1[0-2])[-.]\d\d|(0\d|1[0-2])[-.]([0-2]\d|3[01])[-.]\d\d"
_EITHER_ORDER = rf"({_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}/\d\d|{_PADDED})"
_NAMED = rf"({_DAY}(st|nd|rd|th|\.)?[- /]?{_MONTH}\.?|{_MONTH}\.?[- ]{_DAY}(st|nd|rd|th)?)"
TIME = r"(?i:-?\d+:[0-5]\d(:[0-5]\d(\.\d+)?)?(\pZ?[ap]m)?)"
DATE = (
    rf"(?i:((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?({_EITHER_ORDER}|{_NAMED},?[- /]?(\d\d){{1,2}}"
    rf"|{_YEAR}[-/.]({_MONTH_NUMBER}|{_MONTH})[-/.]{_DAY})((T|,? +){TIME} ?(Z|UTC|[-+][\d:]+)?)?)"
)
_DAY_FIRST = r"(\pL+,? )?(1[3-9]|[23]\d)[-/.]\d.*"  # The first number cannot be a month.
_MONTH_FIRST = r"(\pL+,? )?\d\d?[-/.](1[3-9]|[23]\d)[-/.]\d.*"
_UNSETTLED = (
    "no date in the column shows whether the day or the month comes first; "
    "give --type {column}=date_dmy or --type {column}=date_mdy, or write dates as 2024-12-31"
)


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Read a two-digit year as POSIX does. The library's rule depends on today's date."""
        return year if century_specified or year > 99 else year + (1900 if year > 68 else 2000)


def settle_order(cells: Cells) -> str:
    """Return `date_dmy` or `date_mdy` if a date shows the order, and otherwise `date`."""
    day_first, month_first = (matches(cells, each).sum() for each in (_DAY_FIRST, _MONTH_FIRST))
    return "date_dmy" if day_first > month_first else "date_mdy" if month_first else "date"


def read_dates(cells: Cells, kind: str) -> np.ndarray:
    """Convert cells that match `DATE` or `TIME`. A time alone is the span since midnight."""
    if kind == "time":
        values = np.array([*map(cache(_span), cells.to_pylist())], "timedelta64[us]")
    else:
        with suppress(ValueError):  # Arrow reads ISO dates a thousand times as quickly.
            return np.array(cells.cast("timestamp[us]"))
        numeric = matches(cells, rf"(\pL+,? )?{_EITHER_ORDER}.*")
        require(~numeric | (kind != "date"), _UNSETTLED)
        first, other = ("day", _MONTH_FIRST) if kind == "date_dmy" else ("month", _DAY_FIRST)
        require(~(numeric & matches(cells, other)), f"the {first} should come first")
        orders = (numeric & (first == "day")).tolist()
        values = np.array([*map(cache(_moment), cells.to_pylist(), orders)], "datetime64[us]")
    require(~np.isnat(values), f"there is no such {kind.partition('_')[0]}")
    return values


def _moment(text: str, day_first: bool) -> datetime | None:
    with suppress(ValueError, OverflowError):
        found = parser.parse(" ".join(text.split()), _Calendar(), dayfirst=day_first)
        return found.astimezone(UTC).replace(tzinfo=None) if found.tzinfo else found
    return None


def _span(text: str) -> timedelta | None:
    hours, minutes, seconds = map(float, [*re.findall(r"[\d.]+", text), "0"][:3])
    if hours >= (13 if (is_clock := text[-1] in "mM") else 1e9):
        return None
    hours = hours % 12 + 12 * (text[-2] in "pP") if is_clock else hours
    return timedelta(hours=hours, minutes=minutes, seconds=seconds) * (-1 if text[0] == "-" else 1)
