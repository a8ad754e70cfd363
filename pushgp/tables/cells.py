"""Which Push type a column of text has, and its values as that type."""

import json
import re
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pushgp.tables.sheets import Cells

Mask = NDArray[np.bool_]

_SCALARS = ("integer", "float", "boolean", "string")
TYPES = (*_SCALARS, *(f"vector_{scalar}" for scalar in _SCALARS))

# What stands where a number is lacking. In a column of text these are just text.
_NO_VALUE = (
    r"(?i:na|n/a|n\.a\.|<na>|null|none|nil|missing|[-+]?(nan|inf|infinity)|#n/a|#[a-z/0]+[!?]"
    "|[-?.\u2013\u2014])"
)
_MISSING = f"{_NO_VALUE}?"
_BOOLEAN = "(?i:true|false)"
_YES, _NO = "(?i:true|yes|1)", "(?i:false|no|0)"  # in a column that is known to be Boolean
_INTEGER = "[-+]?[0-9]+"
_LEADING_ZERO = "[-+]?0[0-9].*"
_STRING = r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_BETWEEN_ITEMS = r"\s*,\s*|\s+"


def _number(point: str, group: str = "") -> str:
    whole = f"([0-9]+|[1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+)" if group else "[0-9]+"
    return f"[-+]?({whole}([{point}][0-9]*)?|[{point}][0-9]+)([eE][-+]?[0-9]+)?"


def _vector(item: str) -> str:
    return rf"\[\s*(({item})(({_BETWEEN_ITEMS})({item}))*)?\s*\]"


_SPACES = " '\u00a0\u202f"  # these group thousands whatever the decimal mark is
_GROUPS = {".": "," + _SPACES, ",": "." + _SPACES}
_NUMBER = {point: _number(point, groups) for point, groups in _GROUPS.items()}
_ANY_NUMBER = "|".join(_NUMBER.values())
_PATTERNS = {
    "integer": f"{_INTEGER}|[-+]?[1-9][0-9]{{0,2}}([{_SPACES}][0-9]{{3}})+",
    "float": _ANY_NUMBER,
    "boolean": _BOOLEAN,
    "vector_integer": _vector(_INTEGER),
    "vector_float": _vector(f"{_number('.')}|{_NO_VALUE}"),
    "vector_boolean": _vector(_BOOLEAN),
    "vector_string": _vector(_STRING),
}
_LOOKALIKES = {
    f"[$€£]?({_ANY_NUMBER}) ?[$€£%]?": _ANY_NUMBER,
    _BOOLEAN: _BOOLEAN,
    r"\[.*\]": _PATTERNS["vector_float"],
}


class BadCell(Exception):
    """The first row whose cell cannot be read, and why."""

    def __init__(self, row: int, cause: str) -> None:
        self.row, self.cause = row, cause


def infer_type(cells: Cells) -> str:
    """The first type that every cell fits. Missing values have no say."""
    cells = _trimmed(cells)
    if _all_match(cells, _MISSING):
        return "string"
    for kind, pattern in _PATTERNS.items():
        if _all_match(cells, f"{pattern}|{_MISSING}"):
            spoilt = kind in ("integer", "float") and _only_text(cells, kind == "integer").any()
            return "string" if spoilt else kind
    return "string"


def odd_one_out(cells: Cells) -> int | None:
    """In a column of text that mostly looks like another type, the first cell that does not fit."""
    cells = _trimmed(cells)
    for looks, pattern in _LOOKALIKES.items():
        if _matches(cells[:1000], looks).mean() >= 0.5:
            odd = ~_matches(cells, f"{pattern}|{_MISSING}") | _only_text(cells, True)
            return int(odd.argmax())
    return None


def unusual_number(cells: Cells, point: str) -> int | None:
    """The first number that has thousands separators or an unexpected decimal mark."""
    row = pc.index(pc.match_substring_regex(cells, f"[0-9][{_GROUPS[point]}][0-9]"), True).as_py()
    return None if row < 0 else row


def plain_numbers(cells: Cells, kind: str) -> NDArray[Any] | None:
    """The values, found quickly, if all are finite and spelt as Python spells them."""
    try:
        for part in (cells[:100], cells):  # a cast that fails is slow
            floats = np.array(part.cast(pa.float64()))
        if not np.isfinite(floats).all():
            return None
        return floats if kind == "float" else np.array(cells.cast(pa.int64()))
    except pa.ArrowInvalid:
        return None


def convert(cells: Cells, kind: str, point: str) -> Any:
    """The values. `point` is the decimal mark that is usual with the file's delimiter."""
    if kind == "string":
        _require(np.asarray(cells.is_valid()), "a string is missing")
        return cells.to_pylist()
    cells = _trimmed(cells)
    if kind in ("integer", "float"):
        return _numbers(cells, kind, point)
    if kind == "boolean":
        _check(cells, f"{_YES}|{_NO}", kind)
        return _matches(cells, _YES).copy()
    _check(cells, _PATTERNS[kind], kind)
    if kind == "vector_string":
        items = re.compile(_STRING).findall
        decode = json.JSONDecoder(strict=False).decode
        return [list(map(decode, items(cell))) for cell in cells.to_pylist()]
    return _vectors(cells, kind.removeprefix("vector_"))


def _numbers(cells: Cells, kind: str, point: str) -> NDArray[Any]:
    if point == "," or not _all_match(cells, _number(".")):
        cells = _with_decimal_points(cells, kind, point)
    cells = pc.utf8_ltrim(cells, "+")
    if kind == "float":
        values = np.array(cells.cast(pa.float64()))
        _require(np.isfinite(values), "the number is too large")
        return values
    if not _matches(cells, _INTEGER).all():
        _check(cells, _INTEGER + r"(\.0*)?", kind)
        cells = pc.replace_substring_regex(cells, r"\.0*", "")
    _require(~_too_large(cells), "the integer needs more than 64 bits")
    return np.array(cells.cast(pa.int64()))


def _with_decimal_points(cells: Cells, kind: str, point: str) -> Cells:
    """Numbers as Python writes them, if the column shows which mark is the decimal one."""
    if not _matches(cells, _number(point)).all():
        _check(cells, _ANY_NUMBER, kind)
        by_point, by_comma = (_matches(cells, pattern) for pattern in _NUMBER.values())
        if by_point.all() and by_comma.all():
            _require(
                ~_matches(cells, ".*[.,].*"),
                "the mark may be a decimal one or separate thousands; save the table with commas "
                "between cells, decimal points and no thousands separators",
            )
        point = "." if by_point.sum() >= by_comma.sum() else ","
        _require(by_point if point == "." else by_comma, "the column mixes decimal marks")
        cells = pc.replace_substring_regex(cells, f"[^-+0-9eE{point}]", "")
    return pc.replace_substring(cells, ",", ".")


def _vectors(cells: Cells, kind: str) -> list[list[Any]]:
    inside = pc.utf8_trim(cells, "[] \t\r\n\f")
    items = pc.split_pattern_regex(pc.if_else(pc.equal(inside, ""), None, inside), _BETWEEN_ITEMS)
    lengths = np.asarray(pc.list_value_length(items).fill_null(0))
    ends, flat = lengths.cumsum(), pc.list_flatten(items)
    try:
        values = convert(flat, kind, ".").tolist() if len(flat) else []
    except BadCell as bad:
        raise BadCell(int(ends.searchsorted(bad.row, "right")), bad.cause) from None
    return [values[start:end] for start, end in pairwise([0, *ends.tolist()])]


def _only_text(cells: Cells, as_integers: bool) -> Mask:
    """The cells that would lose something as numbers: leading zeros, or their last digits."""
    zeros = _matches(cells, _LEADING_ZERO)
    return zeros | _too_large(cells) if as_integers else zeros


def _too_large(cells: Cells) -> Mask:
    long = _matches(cells, f"[-+]?([0-9][{_SPACES}]?){{19,}}").copy()
    texts = pc.replace_substring_regex(cells.filter(long), "[^-0-9]", "").to_pylist()
    long[long] = [len(text) > 100 or not -(2**63) <= int(text) < 2**63 for text in texts]
    return long


def _trimmed(cells: Cells) -> Cells:
    return pc.replace_substring(pc.utf8_trim_whitespace(cells.fill_null("")), "\u2212", "-")


def _matches(cells: Cells, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$"), bool)


def _all_match(cells: Cells, pattern: str) -> bool:
    return all(_matches(part, pattern).all() for part in (cells[:100], cells[100:]))


def _check(cells: Cells, pattern: str, kind: str) -> None:
    fits = _matches(cells, pattern)
    if not fits.all():
        missing = _matches(cells.slice(fits.argmin(), 1), _MISSING)[0]
        wanted = f"{'an' if kind == 'integer' else 'a'} {kind}"
        _require(fits, f"{wanted} is missing" if missing else f"this is not {wanted}")


def _require(good: Mask, cause: str) -> None:
    if not good.all():
        raise BadCell(int(good.argmin()), cause)
