"""Which type a column of text has, and its values as that type."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from pushgp.tables import dates, numbers
from pushgp.tables.names import are_labels
from pushgp.tables.sheets import BadCell, Cells, Mask, Sheet, all_match, matches, require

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
_PLAIN = {"integer": r"-?(0|[1-9]\d{0,17})", "float": r"-?(0|[1-9]\d{0,17})(\.\d+)?(e[-+]\d\d)?"}
_DECORATED = re.compile(r"(?s)(?=.*\d).*[^-+\d.,eE\s']").match  # as a date, time or amount is
_VECTOR = r"\[\s*(({0})((\s*,\s*|\s+)({0}))*)?\s*\]".format
_PATTERNS = {
    "integer": numbers.INTEGER,
    "float": numbers.FLOAT,
    "boolean": _BOOLEAN,
    "vector_integer": _VECTOR(r"[-+]?\d+"),
    "vector_float": _VECTOR(f"{numbers.number('.')}|{NO_VALUE}"),
    "vector_boolean": _VECTOR(_BOOLEAN),
    "vector_string": _VECTOR(_STRING),
    "date": dates.DATE,
    "time": dates.TIME,
}
# A missing value is read as one of these, or as 0, and is then masked.
_STAND_INS = {"vector": "[]", "date": "1970-01-01", "time": "0:00"}


def infer_type(cells: Cells) -> tuple[str, int | None]:
    """Return the first type that every cell fits. Missing values have no say.

    For text that mostly looks like another type, also return the first row that does not fit.
    """
    for kind, pattern in _PLAIN.items():
        if all_match(cells, f"({pattern})?") and not all_match(cells, ""):
            return kind, None
    cells, gaps = _trimmed(cells)
    if not len(cells := cells.filter(~gaps)):
        return "string", None
    rows = np.flatnonzero(~gaps)
    if matches(numbers.bare(cells[:1000]), numbers.FLOAT).mean() >= 0.5:
        cells = numbers.bare(cells)
        if (odd := ~matches(cells, numbers.FLOAT) | numbers.codes(cells)).any():
            return "string", rows[odd.argmax()]
    for kind, pattern in _PATTERNS.items():
        if all_match(cells, pattern):
            return kind, None
    likely = (each for each in _PATTERNS.values() if matches(cells[:1000], each).mean() >= 0.5)
    return "string", next((rows[matches(cells, each).argmin()] for each in likely), None)


def text_columns(
    samples: Mapping[str, list[str]], types: Mapping[str, str], targets: Sequence[str]
) -> set[str]:
    """Name the columns that a task works on as text, though they could be read otherwise.

    Those are a target that is cut from an input, such as a phone number's area code, and the dates
    and amounts from which a text is made.
    """
    inputs = [n for n in types if n not in targets and not re.match("boolean|vector", types[n])]
    spelt = [
        n for n in inputs if types[n] in ("string", "date") or any(map(_DECORATED, samples[n]))
    ]
    found: set[str] = set()
    for target in targets:
        cells = samples[target]
        if types[target] == "string" and not are_labels(cells):
            found.update(spelt)
        elif types[target] in ("integer", "float", "date", "time") and len(set(cells)) > 2:
            sources = [name for name in spelt if types[name] not in ("integer", "float")]
            if cut := [name for name in sources if _is_cut(cells, samples[name])]:
                found.update([target, *cut])
    return found


def _is_cut(pieces: list[str], wholes: list[str]) -> bool:
    """Tell whether each piece's digits are in its own row's text, and mostly not in the next
    row's.
    """

    def holds(piece: str, whole: str) -> bool:
        return all(digits in whole for digits in re.findall(r"\d+", piece))

    by_chance = sum(map(holds, pieces, wholes[1:] + wholes[:1]))
    return all(map(holds, pieces, wholes)) and by_chance < len(pieces) / 2


def read_newlines(cells: Cells, whole: Cells, sheet: Sheet) -> tuple[Cells, str]:
    r"""Read \n as the PSB files mean it, judged by the `whole` column, and say what it means."""
    if not (found := matches(cells, r"(?s).*\\n.*")).any():
        return cells, ""
    pairs, backslashes = (pc.sum(pc.count_substring(whole, s)).as_py() for s in ("\\n", "\\"))
    if pairs * 10 < backslashes:  # Those files do not escape a backslash, so chance gives a few.
        return cells, "a backslash and an n"
    in_file = sum(pc.sum(pc.count_substring(each, "\\n")).as_py() for each in sheet.columns)
    doubt = r"\n may be a newline, or a backslash and an n; give more rows, or use JSON Lines"
    require(~found | (max(pairs, in_file) > 1 or backslashes == 1), doubt)
    return pc.replace_substring(cells, "\\n", "\n"), "a newline"


def convert(cells: Cells, kind: str, point: str = ".", is_sure: bool = False) -> Any:
    """Return the values, as an array in which missing ones are masked, or a list with None."""
    if kind == "string":
        return cells.to_pylist()
    if kind in _PLAIN and all_match(cells, f"({_PLAIN[kind if point == '.' else 'integer']})?"):
        blank = pc.equal(cells, "")  # Most numbers need none of the slower steps below.
        values = pc.if_else(blank, "0", cells).cast("float64" if kind == "float" else "int64")
        return np.ma.MaskedArray(np.array(values), np.array(blank))
    family = kind.partition("_")[0]
    cells, gaps = _trimmed(cells)
    cells = pc.if_else(gaps, _STAND_INS.get(family, "0"), cells) if gaps.any() else cells
    if kind in _PLAIN:
        return np.ma.MaskedArray(numbers.read_numbers(cells, kind, point, is_sure), gaps)
    name = "date" if family == "date" else kind
    pattern = f"{_YES}|{_NO}" if kind == "boolean" else _PATTERNS[name]
    require(matches(cells, pattern), f"this is not a {name}")
    if family != "vector":
        values = matches(cells, _YES) if kind == "boolean" else dates.read_dates(cells, kind)
        return np.ma.MaskedArray(values, gaps)
    vectors = zip(_vectors(cells, kind.removeprefix("vector_")), gaps.tolist(), strict=True)
    return [None if is_gap or None in vector else vector for vector, is_gap in vectors]


def _trimmed(cells: Cells) -> tuple[Cells, Mask]:
    """Return the cells without their padding, and mark those that hold no value."""
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells.fill_null("")), "\u2212", "-")
    return cells, matches(cells, f"{NO_VALUE}?")


def _vectors(cells: Cells, kind: str) -> list[list[Any]]:
    if kind == "string":
        decode = json.JSONDecoder(strict=False).decode
        return [list(map(decode, re.findall(_STRING, cell))) for cell in cells.to_pylist()]
    inside = pc.utf8_trim(cells, "[] \t\r\n\f")
    items = pc.split_pattern_regex(pc.if_else(pc.equal(inside, ""), None, inside), r"[\s,]+")
    ends = np.asarray(pc.list_value_length(items).fill_null(0)).cumsum()
    try:
        flat = convert(pc.list_flatten(items), kind).tolist()
    except BadCell as bad:
        raise BadCell(ends.searchsorted(bad.args[0], "right"), bad.args[1]) from None
    return [flat[start:end] for start, end in pairwise([0, *ends.tolist()])]
