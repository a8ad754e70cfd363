"""Programs see a date as the number of days since 1970-01-01, and a time as a number of days."""

from datetime import timedelta
from typing import Any

import numpy as np

from push.errors import PushError

TIMESTAMP = "timestamp"  # a target whose dates have a time of day
DATE_TYPES = ("date", "date_dmy", "date_mdy", "time", TIMESTAMP)
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64("1970-01-01")
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896  # of the years 1 and 9999


def to_days(values: Any) -> Any:
    """Convert dates or times to integers if they are all whole days, and otherwise to floats."""
    days = (values - _EPOCH if values.dtype.kind == "M" else values) / _DAY
    return days.astype(np.int64) if (days % 1 == 0).all() else days


def from_days(days: Any, kind: str) -> Any:
    """Convert a masked array of days, to the nearest second. What is off the calendar is masked."""
    valid = (days.data >= _FIRST_DAY) & (days.data <= _LAST_DAY) & ~np.ma.getmaskarray(days)
    data = np.where(valid, days.data, 0)
    spans = (data * 86_400.0).round().astype("m8[s]")
    if kind == "time":
        return np.ma.MaskedArray(spans, ~valid)
    moments = _EPOCH + spans
    return np.ma.MaskedArray(moments if kind == TIMESTAMP else moments.astype("M8[D]"), ~valid)


def as_dates(values: Any, name: str, kind: str) -> Any:
    """Convert Python's, NumPy's or pandas' dates or times, or text as a table would have it."""
    import pyarrow as pa

    from pushgp.tables.cells import convert
    from pushgp.tables.dates import settle_order
    from pushgp.tables.sheets import BadCell

    if getattr(values, "dtype", np.dtype(object)).kind == ("m" if kind == "time" else "M"):
        return values
    if kind == "time" and all(isinstance(value, timedelta) for value in values):
        return np.array(values, "m8[us]")
    cells = pa.chunked_array([[*map(str, values)]], pa.string())
    try:
        return convert(cells, settle_order(cells) if kind == "date" else kind)
    except BadCell as bad:
        row, cause = bad.args
        cause = cause.replace("{column}", name)
        raise PushError(f"column {name!r}: {cause} (the value is {values[row]!r:.60})") from None
