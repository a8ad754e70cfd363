"""Recognising code that was pasted from another system, a list or a word processor.

In Push1 and Push3 any unknown symbol is a name, so such code would run and give a wrong answer.
"""

import re

from push.dialects.clojure import is_propeller
from push.dialects.dialect import CLOJURE_LITERALS, INPUT_SPELLING, fold
from push.dialects.push1 import PUSH1
from push.dialects.push3 import PUSH3
from push.dialects.registry import is_clojush
from push.language.literals import is_number

_PUNCTUATION = ":,'`{}\u2018\u2019\u200b"  # The last three are curly quotes and a zero-width space.
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
_SUSPECT = re.compile(f"[{_PUNCTUATION}#_]|[^ -~]")
_PYSHGP_TYPES = {"int": "integer", "bool": "boolean", "str": "string"}


def pasting_problem(symbol: str) -> str | None:
    """Say what is wrong with a symbol that would be a name, if it looks pasted from elsewhere."""
    if not _SUSPECT.search(symbol) or symbol.startswith(CLOJURE_LITERALS):
        return None
    shown = f"`{symbol:.60}`" if symbol.isprintable() else f"{symbol!r:.60}"
    if is_propeller(symbol):  # It is a name only where another dialect was asked for.
        return f"{shown} is a keyword, which needs the propeller dialect"
    if symbol.startswith("#") and not symbol.strip("#"):
        return "a comment starts with `;`, not with `#`"
    if symbol.startswith("\u201c") or symbol.endswith("\u201d"):
        return f'{shown} has a curly quotation mark; a string needs straight ones, as in "text"'
    parts = [part.strip(_PUNCTUATION) for part in symbol.split(",")]
    if parts != [symbol] and all(not part or _has_meaning(part) for part in parts):
        return f"{shown} has punctuation that Push does not use; put only blanks between items"
    if (plain := symbol.translate(_DASHES)) != symbol and _has_meaning(plain):
        return f"{shown} has a typographic dash; write `{plain:.60}`"
    type_, _, operation = symbol.partition("_")
    if type_ in _PYSHGP_TYPES and is_clojush(spelling := f"{_PYSHGP_TYPES[type_]}_{operation}"):
        return f"{shown} is spelt as in pyshgp; Clojush spells it `{spelling}`"
    return None


def _has_meaning(symbol: str) -> bool:
    """Tell whether the symbol is an instruction, a literal or an input in any dialect."""
    folded = fold(symbol)
    if folded in PUSH1.words or folded in PUSH1.literals or folded in PUSH3.words:
        return True
    return bool(is_number(folded) or INPUT_SPELLING.fullmatch(folded) or is_clojush(symbol))
