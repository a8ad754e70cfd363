"""Dates, with or without a time of day, and times alone."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser
from numpy.typing import NDArray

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


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """FilePath a two-digit year as POSIX does. The library's rule depends on today's date."""
        return year if century_specified or year > 99 else year + (1900 if year > 68 else 2000)


def settle_order(cells: Cells) -> str:
    """Return `date_dmy` or `date_mdy` if a date shows the order, and otherwise `date`."""
    day_first, month_first = (matches(cells, _day_at(place)).sum() for place in (0, 1))
    return "date_dmy" if day_first > month_first else "date_mdy" if month_first else "date"


def read_dates(cells: Cells, kind: str) -> NDArray[np.datetime64]:
    """Convert cells that match `DATE`. A time with a zone becomes UTC."""
    with suppress(pa.ArrowInvalid):  # Arrow reads ISO dates a thousand times as quickly
        return np.array(cells.cast(pa.timestamp("us")))
    numeric = matches(cells, rf"(\pL+,? )?{_EITHER_ORDER}.*")
    require(
        ~numeric | (kind != "date"),
        "no date in the column shows whether the day or the month comes first; "
        "give --type {column}=date_dmy or --type {column}=date_mdy, or write dates as 2024-12-31",
    )
    day_first = kind == "date_dmy"
    first = "day" if day_first else "month"
    require(~(numeric & matches(cells, _day_at(day_first))), f"the {first} should come first")
    keys = list(zip(cells.to_pylist(), (numeric & day_first).tolist(), strict=True))
    calendar = _Calendar()
    parsed = {key: _parse(*key, calendar) for key in set(keys)}
    values = np.array([parsed[key] for key in keys], "datetime64[us]")
    require(~np.isnat(values), "there is no such date")
    return values


def read_times(cells: Cells) -> NDArray[Any]:
    """Convert cells that match `TIME` to the time since midnight. It may be over 24 hours."""
    pattern = r"(?i)(?P<h>\d+):(?P<m>\d+):?(?P<s>[\d.]*)\pZ?(?P<half>[ap]?)"
    *parts, half = pc.extract_regex(cells, pattern).combine_chunks().flatten()
    hours, minutes, seconds = (np.array(pc.utf8_lpad(p, 1, "0").cast(pa.float64())) for p in parts)
    require(hours < np.where(matches(half, ""), 1e9, 13), "there is no such time")
    hours = np.where(matches(half, ""), hours, hours % 12 + 12 * matches(half, "[pP]"))
    total = (hours * 3600 + minutes * 60 + seconds) * np.where(matches(cells, "-.*"), -1e6, 1e6)
    return total.round().astype("timedelta64[us]")


def _day_at(place: int) -> str:
    """Return the pattern of a date whose first (0) or second (1) number cannot be a month."""
    return rf"(\pL+,? )?(\d\d?[-/.]){{{place:d}}}(1[3-9]|[23]\d)[-/.]\d.*"


def _parse(text: str, day_first: bool, calendar: _Calendar) -> datetime | None:
    with suppress(ValueError, OverflowError):
        found = parser.parse(" ".join(text.split()), calendar, dayfirst=day_first)
        return found.astimezone(UTC).replace(tzinfo=None) if found.tzinfo else found
    return None
