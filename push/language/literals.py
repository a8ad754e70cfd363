"""Reading and writing literals: numbers in every dialect, and Clojure's text for the rest."""

import math
import re
from typing import Any

from push.language.char import Char
from push.language.datatypes import datatype_named, datatype_of

STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
CHAR = r'\\[\s\S][^\s();"\[\]\\,]*+'
VECTOR = rf'\[(?:[^]["();]++|{STRING}|;[^\r\n]*+)*+\]'

CHAR_NAMES = {
    "\n": "newline",
    " ": "space",
    "\t": "tab",
    "\b": "backspace",
    "\f": "formfeed",
    "\r": "return",
}
ESCAPES = {"\n": "n", "\t": "t", "\r": "r", "\f": "f", "\b": "b", '"': '"', "\\": "\\"}

_INTEGER = re.compile(r"([+-]?)(?>0*([0-9]+))N?")
_FLOAT = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_CODE = r"u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}"
_MEMBER = re.compile(rf';[^\r\n]*|({STRING}|[^\s,";]+)')
_NAMED = {name: char for char, name in CHAR_NAMES.items()}
_ESCAPED = {letter: char for char, letter in ESCAPES.items()}


def is_number(text: str) -> bool:
    """Tell whether the text is written as a number, whether or not that number fits."""
    return bool(_INTEGER.fullmatch(text) or _FLOAT.fullmatch(text))


def read_number(text: str) -> int | float | None:
    """Return the number that the text is, or None. One that does not fit is a ValueError."""
    if match := _INTEGER.fullmatch(text):
        if len(match[2]) > 19 or not -(2**63) <= int(match[1] + match[2]) < 2**63:
            raise ValueError("this integer does not fit in 64 bits")
        return int(match[1] + match[2])
    if not _FLOAT.fullmatch(text):
        return None
    if not math.isfinite(float(text)):
        raise ValueError("this float is too large")
    return float(text)


def read_literal(text: str) -> Any:
    """Return the value that the text stands for, or None. A faulty literal is a ValueError."""
    if text.startswith('"'):
        if not re.fullmatch(STRING, text):
            raise ValueError("this string is never closed")
        return re.sub(rf"\\({_CODE}|[\s\S])", _unescaped, text[1:-1])
    if text.startswith("\\"):
        return Char(_char(text[1:]))
    if text.startswith("["):
        return _vector(text)
    if "<" in text and datatype_named(text.partition("<")[0]):
        from push.language.datatype_text import read_value

        return read_value(text)
    return {"true": True, "false": False}.get(text, read_number(text))


def _unescaped(match: re.Match[str]) -> str:
    if len(match[1]) > 1:
        return chr(int(match[1][1:], 16))
    if match[1] not in _ESCAPED:
        raise ValueError(f"this string has an unknown escape, a backslash before {match[1]!r}")
    return _ESCAPED[match[1]]


def _char(name: str) -> str:
    if re.fullmatch(_CODE, name):
        return chr(int(name[1:], 16))
    if len(name) != 1 and name not in _NAMED:
        raise ValueError(f"this is not a character; those with names are {', '.join(_NAMED)}")
    return _NAMED.get(name, name)


def _vector(text: str) -> list[Any]:
    if not re.fullmatch(VECTOR, text):
        raise ValueError("this vector is never closed, or holds a list or a vector")
    items = [read_literal(member) for member in _MEMBER.findall(text[1:-1]) if member]
    kinds = set(map(type, items))
    if not (kinds <= {int, float} or kinds in ({bool}, {str})):
        raise ValueError("a vector holds only numbers, only Booleans or only strings")
    return list(map(float, items)) if float in kinds else items


def literal_text(value: Any) -> str:
    """Write a value as text that `read_literal` reads back, with no control characters."""
    if datatype_of(value):
        from push.language.datatype_text import value_text

        return value_text(value)
    if isinstance(value, Char):
        return "\\" + CHAR_NAMES.get(value, value if value.isprintable() else _code(value))
    if isinstance(value, str):
        return f'"{"".join(map(_escaped, value))}"'
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        return f"[{' '.join(map(literal_text, value))}]"
    return str(value).lower()


def _escaped(char: str) -> str:
    if char in ESCAPES:
        return "\\" + ESCAPES[char]
    return char if char.isprintable() else "\\" + _code(char)


def _code(char: str) -> str:
    return f"u{ord(char):04x}" if ord(char) < 2**16 else f"U{ord(char):08x}"
