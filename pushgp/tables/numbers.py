"""Numbers as spreadsheets show them: 1,234.5, 1.234,5, $12, 5% and (62)."""

import numpy as np
import pyarrow.compute as pc

from pushgp.tables.sheets import Cells, Mask, all_match, matches, require

_SPACES = " '\u2019\u00a0\u202f"  # These group thousands whatever the decimal mark is.
_CURRENCY = r"(?:[A-Z]{0,2}\$|\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł)"
_SYMBOL = rf"[\s\pZ]*{_CURRENCY}[\s\pZ]*"
_BYTE = r"(25[0-5]|2[0-4]\d|1?\d?\d)"
_AMBIGUOUS = (
    "the mark may be a decimal one or separate thousands; for thousands give --type "
    "{column}=integer, or else save the table with commas and decimal points"
)


def number(point: str, groups: str = "") -> str:
    """Return the pattern of a number with this decimal mark and these thousands separators."""
    grouped = rf"|[1-9]\d{{0,2}}([{groups}]\d{{3}})+|[1-9]\d?([{groups}]\d\d)+[{groups}]\d{{3}}"
    digits = rf"(\d+{grouped * bool(groups)})([{point}]\d*)?|[{point}]\d+"
    return rf"[-+]?({digits})([eE][-+]?\d+|[\s\pZ]?%)?"


_MARKED = {".": number(".", "," + _SPACES), ",": number(",", "." + _SPACES)}
INTEGER = rf"[-+]?(\d+|[1-9]\d{{0,2}}([{_SPACES}]\d{{3}})+)"
FLOAT = "|".join(_MARKED.values())


def bare(cells: Cells) -> Cells:
    """Remove currency symbols, and write an accountant's negatives and zeros in the usual way."""
    cells = pc.replace_substring_regex(cells, f"^{_SYMBOL}-$|^-{_SYMBOL}$", "0")
    cells = pc.replace_substring_regex(cells, rf"^([-+(]?){_SYMBOL}|{_SYMBOL}(\)?)$", r"\1\2")
    return pc.replace_substring_regex(cells, r"^\(\s*([\d.,].*?)\s*\)$|^([\d.,].*)-$", r"-\1\2")


def codes(cells: Cells) -> Mask:
    """Mark the cells that only look like numbers: 007, phone numbers, IP addresses, long IDs."""
    marked = matches(cells, r"[-+]?0\d.*") | all_match(cells, rf"({_BYTE}\.){{3}}{_BYTE}")
    phones = matches(cells, rf"\+(\d[{_SPACES}]?){{8,}}") & all_match(cells, "[^-].*")
    return marked | phones | _too_large(cells) if all_match(cells, INTEGER) else marked


def shown_point(cells: Cells) -> str:
    """Return the decimal mark that most of the numbers need, or "" if they could have either."""
    by_point, by_comma = (matches(cells, pattern).sum() for pattern in _MARKED.values())
    return "." if by_point > by_comma else "," if by_comma > by_point else ""


def decimal_mark(columns: list[Cells], delimiter: str | None) -> tuple[str, bool]:
    """Return a file's decimal mark, and whether its columns of numbers showed it."""
    shown = {shown_point(bare(cells[:100])) for cells in columns} - {""}
    return (shown.pop(), True) if len(shown) == 1 else ("," if delimiter == ";" else ".", False)


def read_numbers(cells: Cells, kind: str, point: str, is_sure: bool) -> np.ndarray:
    """Convert the cells. `point` is the file's likely decimal mark, which a column may overrule."""
    symbols = pc.replace_substring_regex(cells, f"^.*?({_CURRENCY}).*|^.*", r"\1")
    currency = next(filter(None, symbols.unique().to_pylist()), "")
    require(matches(symbols, rf"(?:\Q{currency}\E)?"), "the column mixes currencies")
    cells = bare(cells)
    require(matches(cells, FLOAT), f"this is not {'an' if kind == 'integer' else 'a'} {kind}")
    if not all_match(cells, number(point)):
        point = (shown := shown_point(cells)) or point
        require(matches(cells, _MARKED[point]), "the column mixes decimal marks")
        if not (shown or is_sure or currency or kind == "integer"):
            require(~matches(cells, ".*[.,].*"), _AMBIGUOUS)
    percent = matches(cells, ".*%")
    cells = pc.replace_substring_regex(cells, f"[^-0-9eE%{point}]", "")
    cells = pc.replace_substring(pc.replace_substring(cells, ",", "."), "%", "e-2")
    if kind == "integer":
        require(matches(cells, r"-?\d+(\.0*)?"), "this is not an integer")
        cells = pc.replace_substring_regex(cells, r"\.0*", "")
        require(~_too_large(cells), "the integer needs more than 64 bits")
        return np.array(cells.cast("int64"))
    values = np.array(cells.cast("float64"))
    require(np.isfinite(values), "the number is too large")
    if percent.any():
        require(percent | (abs(values) < 1), "this has no % sign, though others in the column do")
    return values


def _too_large(cells: Cells) -> Mask:
    long = matches(cells, f"[-+]?([0-9][{_SPACES}]?){{19,}}")
    texts = pc.replace_substring_regex(cells.filter(long), "[^-0-9]", "").to_pylist()
    long[long] = [len(text) > 100 or not -(2**63) <= int(text) < 2**63 for text in texts]
    return long
