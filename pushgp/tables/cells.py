"""Which type a column of text has, and its values as that type."""

import json
import re
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pushgp.tables import dates, numbers
from pushgp.tables.sheets import BadCell, Cells, all_match, matches, require

_SCALARS = ("integer", "float", "boolean", "string")
TYPES = (*_SCALARS, *(f"vector_{s}" for s in _SCALARS), "date", "date_dmy", "date_mdy", "time")

# What stands where a value is lacking. In a column of text these are just text.
NO_VALUE = (
    r"(?i:na|n/a|n\.a\.|<na>|null|none|nil|missing|nat|[-+]?(nan|inf|infinity)|#n/a|#[a-z/0]+[!?]"
    "|[-?.\u2013\u2014])"
)
_BOOLEAN = "(?i:true|false)"
_YES, _NO = "(?i:true|yes|1)", "(?i:false|no|0)"  # in a column that is known to be Boolean
_STRING = r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_BETWEEN_ITEMS = r"\s*,\s*|\s+"
_PLAIN = {"integer": r"-?(0|[1-9]\d{0,17})", "float": r"-?(0|[1-9]\d{0,17})(\.\d+)?(e[-+]\d\d)?"}


def _vector(item: str) -> str:
    return rf"\[\s*(({item})(({_BETWEEN_ITEMS})({item}))*)?\s*\]"


_PATTERNS = {
    "integer": numbers.INTEGER,
    "float": numbers.FLOAT,
    "boolean": _BOOLEAN,
    "vector_integer": _vector(r"[-+]?\d+"),
    "vector_float": _vector(f"{numbers.number('.')}|{NO_VALUE}"),
    "vector_boolean": _vector(_BOOLEAN),
    "vector_string": _vector(_STRING),
    "date": dates.DATE,
    "time": dates.TIME,
}


def infer_type(cells: Cells) -> tuple[str, int | None]:
    """Return the first type that every cell fits. Missing values have no say.

    For text that mostly looks like another type, also return the first row that does not fit.
    """
    for kind, pattern in _PLAIN.items():
        if all_match(cells, f"({pattern})?") and not all_match(cells, ""):
            return kind, None
    cells, rows = _present(cells)
    if not len(rows):
        return "string", None
    if matches(numbers.bare(cells[:1000]), numbers.FLOAT).mean() >= 0.5:
        cells = numbers.bare(cells)
        if (odd := ~matches(cells, numbers.FLOAT) | numbers.codes(cells)).any():
            return "string", rows[odd.argmax()]
    for kind, pattern in _PATTERNS.items():
        if all_match(cells, pattern):
            return kind, None
    for pattern in _PATTERNS.values():
        if matches(cells[:1000], pattern).mean() >= 0.5:
            return "string", rows[matches(cells, pattern).argmin()]
    return "string", None


def decimal_mark(columns: list[Cells], delimiter: str | None) -> tuple[str, bool]:
    """Return a file's decimal mark, and whether its columns of numbers showed it."""
    shown = {numbers.shown_point(numbers.bare(cells[:100])) for cells in columns} - {""}
    return (shown.pop(), True) if len(shown) == 1 else ("," if delimiter == ";" else ".", False)


def convert(cells: Cells, kind: str, point: str = ".", is_sure: bool = False) -> Any:
    """Return the values, as an array in which missing ones are masked, or a list with None."""
    if kind == "string":
        return cells.to_pylist()
    if kind in _PLAIN and point == ".":
        with suppress(pa.ArrowInvalid):  # Most numbers need none of the slower steps below.
            filled = pc.if_else(pc.equal(cells, ""), None, cells)
            for part in (filled[:100], filled):  # a cast that fails is slow
                floats = np.array(part.cast(pa.float64()))
            if np.isfinite(floats).sum() == len(filled) - filled.null_count:
                found = floats if kind == "float" else filled.cast(pa.int64()).fill_null(0)
                return np.ma.MaskedArray(np.array(found), np.isnan(floats))
    present, rows = _present(cells)
    try:
        values = _convert_present(present, kind, point, is_sure)
    except BadCell as bad:
        raise BadCell(rows[bad.args[0]], bad.args[1]) from None
    if isinstance(values, list):
        return [*map(dict(zip(rows.tolist(), values, strict=True)).get, range(len(cells)))]
    column = np.ma.MaskedArray(np.zeros(len(cells), values.dtype), True)
    column[rows] = values
    return column


def _present(cells: Cells) -> tuple[Cells, Any]:
    """Return the cells that hold a value, without their padding, and their rows."""
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells.fill_null("")), "\u2212", "-")
    rows = np.flatnonzero(~matches(cells, f"{NO_VALUE}?"))
    return pa.chunked_array([cells.take(rows).combine_chunks()]), rows


def _convert_present(cells: Cells, kind: str, point: str, is_sure: bool) -> Any:
    if kind in _PLAIN:
        return numbers.read_numbers(cells, kind, point, is_sure)
    plain = "date" if kind.startswith("date") else kind
    pattern = f"{_YES}|{_NO}" if kind == "boolean" else _PATTERNS[plain]
    require(matches(cells, pattern), f"this is not a {plain}")
    if kind == "boolean":
        return matches(cells, _YES)
    if plain in ("date", "time"):
        return dates.read_times(cells) if kind == "time" else dates.read_dates(cells, kind)
    if kind == "vector_string":
        decode = json.JSONDecoder(strict=False).decode
        return [list(map(decode, re.findall(_STRING, cell))) for cell in cells.to_pylist()]
    inside = pc.utf8_trim(cells, "[] \t\r\n\f")
    items = pc.split_pattern_regex(pc.if_else(pc.equal(inside, ""), None, inside), _BETWEEN_ITEMS)
    ends = np.asarray(pc.list_value_length(items).fill_null(0)).cumsum()
    try:
        flat = convert(pc.list_flatten(items), kind.removeprefix("vector_")).tolist()
    except BadCell as bad:
        raise BadCell(ends.searchsorted(bad.args[0], "right"), bad.args[1]) from None
    vectors = (flat[start:end] for start, end in pairwise([0, *ends.tolist()]))
    return [None if None in vector else vector for vector in vectors]
