"""Numbers as spreadsheets show them: 1,234.5, 1.234,5, $12, 5% and (62)."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pushgp.tables.sheets import Cells, Mask, all_match, matches, require

_SPACES = " '\u2019\u00a0\u202f"  # these group thousands whatever the decimal mark is
_CURRENCY = r"(?:[A-Z]{0,2}\$|\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł)"
_SYMBOL = rf"[\s\pZ]*{_CURRENCY}[\s\pZ]*"


def number(point: str, groups: str = "") -> str:
    """Return the pattern of a number with this decimal mark and these thousands separators."""
    grouped = rf"|[1-9]\d{{0,2}}([{groups}]\d{{3}})+|[1-9]\d?([{groups}]\d\d)+[{groups}]\d{{3}}"
    return rf"[-+]?((\d+{grouped * bool(groups)})([{point}]\d*)?|[{point}]\d+)([eE][-+]?\d+)?"


_MARKED = {".": number(".", "," + _SPACES), ",": number(",", "." + _SPACES)}
INTEGER = rf"[-+]?(\d+|[1-9]\d{{0,2}}([{_SPACES}]\d{{3}})+)"
FLOAT = rf"({_MARKED['.']}|{_MARKED[',']})([\s\pZ]?%)?"


def bare(cells: Cells) -> Cells:
    """Remove currency symbols, and write an accountant's negatives and zeros in the usual way."""
    for pattern, replacement in (
        (f"^{_SYMBOL}-$|^-{_SYMBOL}$", "0"),
        (f"^([-+(]?){_SYMBOL}", r"\1"),
        (rf"{_SYMBOL}(\)?)$", r"\1"),
        (r"^\(\s*([\d.,].*?)\s*\)$|^([\d.,].*)-$", r"-\1\2"),
    ):
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def codes(cells: Cells) -> Mask:
    """Mark the cells that only look like numbers: 007, phone numbers, IP addresses, long IDs."""
    marked = matches(cells, r"[-+]?0\d.*")
    if all_match(cells, r"((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)"):
        return np.ones(len(cells), bool)
    if all_match(cells, INTEGER):
        phones = matches(cells, rf"\+(\d[{_SPACES}]?){{8,}}") & all_match(cells, "[^-].*")
        marked |= phones | _too_large(cells)
    return marked


def shown_point(cells: Cells) -> str:
    """Return the decimal mark that most of the numbers need, or "" if they could have either."""
    by_point, by_comma = (matches(cells, pattern).sum() for pattern in _MARKED.values())
    return "." if by_point > by_comma else "," if by_comma > by_point else ""


def read_numbers(cells: Cells, kind: str, point: str, is_sure: bool) -> NDArray[Any]:
    """Convert the cells. `point` is the file's likely decimal mark, which a column may overrule."""
    units = pc.extract_regex(cells, f"(?P<unit>{_CURRENCY})").combine_chunks().flatten()[0]
    is_money = units.null_count < len(units)
    if is_money:
        same = pc.equal(units, units.drop_null()[0]).fill_null(True)
        require(np.asarray(same), "the column mixes currencies")
    cells = bare(cells)
    percent = matches(cells, ".*%")
    require(matches(cells, FLOAT), f"this is not {'an' if kind == 'integer' else 'a'} {kind}")
    cells = pc.replace_substring_regex(cells, r"[\s\pZ]?%|^\+", "")
    if not all_match(cells, number(point)):
        shown = shown_point(cells)
        point = shown or point
        require(matches(cells, _MARKED[point]), "the column mixes decimal marks")
        if not (shown or is_sure or is_money or kind == "integer"):
            require(
                ~matches(cells, ".*[.,].*"),
                "the mark may be a decimal one or separate thousands; for thousands give --type "
                "{column}=integer, or else save the table with commas and decimal points",
            )
    cells = pc.replace_substring_regex(cells, f"[^-+0-9eE{point}]", "")
    cells = pc.replace_substring(cells, ",", ".")
    if kind == "integer":
        require(matches(cells, r"-?\d+(\.0*)?") & ~percent, "this is not an integer")
        cells = pc.replace_substring_regex(cells, r"\.0*", "")
        require(~_too_large(cells), "the integer needs more than 64 bits")
        return cells.cast(pa.int64()).to_numpy()
    values = cells.cast(pa.float64()).to_numpy().copy()
    require(np.isfinite(values), "the number is too large")
    if percent.any():
        require(percent | (abs(values) < 1), "this has no % sign, though others in the column do")
        # Moving the point gives the float nearest to the written number, which dividing may not.
        values[percent] = [float(f"{value / 100:.15g}") for value in values[percent]]
    return values


def _too_large(cells: Cells) -> Mask:
    long = matches(cells, f"[-+]?([0-9][{_SPACES}]?){{19,}}")
    texts = pc.replace_substring_regex(cells.filter(long), "[^-0-9]", "").to_pylist()
    long[long] = [len(text) > 100 or not -(2**63) <= int(text) < 2**63 for text in texts]
    return long
