"""These functions write values and code as text, for the engine and for the Python forms."""

import decimal
import math
from typing import Any

from push.engine.code import atom_value, end, is_list
from push.engine.heap import allocate, table, words
from push.engine.layout import SPELLINGS, Machine
from push.engine.sequences import (
    EMPTY,
    appended,
    element_stack,
    extended,
    length,
    pool,
    start,
    stop,
)
from push.instructions import plain
from push.instructions.decimals import ascii_word, with_ascii, with_float, with_integer
from push.language.literals import CHAR_NAMES, ESCAPES
from push.language.opcodes import (
    BOOLEAN,
    CHAR,
    DECLARED,
    FIRST_WORD,
    FLOAT,
    INPUT,
    INTEGER,
    LITERAL,
    OUTPUT,
    STRING,
)
from push.native import Pointer, compiled, inline
from push.native.primitives import as_float, as_word

_TRUE, _FALSE = ascii_word("true"), ascii_word("false")
_NAMES = tuple((ord(char), ascii_word(name)) for char, name in CHAR_NAMES.items())
_ESCAPES = tuple((ord(char), ascii_word("\\" + letter)) for char, letter in ESCAPES.items())
_SPACE, _NEWLINE, _QUOTE, _BACKSLASH, _OPEN, _CLOSE, _OPEN_VECTOR, _CLOSE_VECTOR = b' \n"\\()[]'
_UNDERSCORE = ord("_")  # A spelling that ends in this is followed by a tag.


def float_text(number: float) -> str:
    """Write a float as Java does: 0.25, or 1.0E7."""
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number + 0.0)
    digits, exponent = f"{decimal.Decimal(repr(number)):E}".split("E")
    whole, _, fraction = digits.partition(".")
    return f"{whole}.{fraction.rstrip('0') or 0}E{int(exponent)}"


@inline
def _with_char(m: Machine, text: int, char: int, spellings: tuple[tuple[int, int], ...]) -> int:
    for code, spelling in spellings:
        if code == char:
            return with_ascii(m, text, spelling)
    return appended(m, text, char)


@compiled
def _with_element(m: Machine, text: int, stack: int, source: Pointer, word: int) -> int:
    if stack == INTEGER:
        return with_integer(m, text, word)
    if stack == FLOAT:
        return with_float(m, text, as_float(word))
    if stack == BOOLEAN:
        return with_ascii(m, text, _TRUE if word else _FALSE)
    if stack == CHAR:
        return _with_char(m, appended(m, text, _BACKSLASH), word, _NAMES)
    text = appended(m, text, _QUOTE)
    for at in range(start(word), start(word) if m.reason else stop(word)):
        text = _with_char(m, text, source[at], _ESCAPES)
    return appended(m, text, _QUOTE)


@compiled
def _with_literal(m: Machine, text: int, stack: int, source: Pointer, word: int) -> int:
    """Append a value as Clojure would read it back. A sequence's items are in `source`."""
    if stack <= STRING:
        return _with_element(m, text, stack, source, word)
    text = appended(m, text, _OPEN_VECTOR)
    for at in range(start(word), stop(word)):
        text = appended(m, text, _SPACE) if at > start(word) else text
        text = _with_element(m, text, element_stack(stack), source, source[at])
    return appended(m, text, _CLOSE_VECTOR)


@inline
def _rounded(number: float) -> float:
    """Round to ten decimal places and sixteen digits through a 64-bit integer, as Clojush does."""
    scaled = min(max(number * 1e10, -(2.0**63)), 2.0**63 - 1024)
    whole = math.floor(scaled) + (scaled - math.floor(scaled) >= 0.5)
    whole = 2**63 - 1 if number * 1e10 > scaled else whole
    places = 10
    while abs(whole // 10 ** (10 - places)) >= 10**16:
        places -= 1
    digits, left = divmod(whole, 10 ** (10 - places))
    digits += 2 * left + (digits & 1) > 10 ** (10 - places)
    if abs(digits) < 2**53:
        return float(digits / 10**places)
    return float(digits // 10**places + digits % 10**places / 10**places)


@compiled
def _printed_form(m: Machine, stack: int, source: Pointer, word: int) -> int:
    """Return the text that printing a value writes."""
    if stack == STRING:
        return extended(m, EMPTY, source, word)
    if stack == CHAR:
        return appended(m, EMPTY, word)
    word = as_word(_rounded(as_float(word))) if stack == FLOAT else word
    return _with_literal(m, EMPTY, stack, source, word)


def rounded_text(number: float) -> str:
    """Write a float as Clojush prints it, rounded to ten places and sixteen digits."""
    scaled = min(max(number * 1e10, -(2.0**63)), 2.0**63 - 1024)
    whole = math.floor(scaled) + (scaled - math.floor(scaled) >= 0.5)
    whole = 2**63 - 1 if number * 1e10 > scaled else whole
    places = 10
    while abs(whole // 10 ** (10 - places)) >= 10**16:
        places -= 1
    digits = round(whole, places - 10) // 10 ** (10 - places)
    if abs(digits) < 2**53:
        return float_text(digits / 10**places)
    return float_text(digits // 10**places + digits % 10**places / 10**places)


def literal_text(value: Any) -> str:
    """Write a number, a Boolean, a string or a vector as Clojure reads it."""
    if isinstance(value, list):
        return f"[{' '.join(map(literal_text, value))}]"
    if isinstance(value, str):
        return '"' + "".join("\\" + ESCAPES[c] if c in ESCAPES else c for c in value) + '"'
    return float_text(value) if isinstance(value, float) else str(value).lower()


def char_text(char: str) -> str:
    return "\\" + CHAR_NAMES.get(char, char)


def atom_text(m: plain.Machine, word: str, value: Any) -> str:
    stack, _, kind = word.partition(" ")
    if kind == "literal":
        return m.call(char_text if stack == "char" else literal_text, value)
    if kind == "register":
        return f"output_{stack}{value}"
    if word.endswith("_0"):
        return f"{word[:-1]}{value}"
    return f"in{value + 1}" if word == plain.INPUT else "[]" if word == plain.EMPTY_VECTOR else word


@inline
def _code_text(m: Machine, root: int) -> int:
    ends = allocate(m, (end(m, root) - root + 1) & -2)  # of the lists that are open
    heap, level, text = words(m), 0, EMPTY
    for at in range(root, end(m, root)):
        if is_list(m, at):
            text, heap[ends + level], level = appended(m, text, _OPEN), end(m, at), level + 1
        else:
            text = _with_atom(m, text, at)
        while level and heap[ends + level - 1] == at + 1:
            text, level = appended(m, text, _CLOSE), level - 1
        if m.reason:
            break
        if level and end(m, at) == at + 1:
            text = appended(m, text, _SPACE)
    return text


@inline
def _with_atom(m: Machine, text: int, at: int) -> int:
    op, source, word = atom_value(m, at)
    if LITERAL <= op < LITERAL + DECLARED:  # A value of a user's type prints as the type's name.
        return _with_literal(m, text, op - LITERAL, source, word)
    spelling = table(m)[SPELLINGS + op]
    text = extended(m, text, pool(m), spelling)
    is_tag = length(spelling) > 0 and pool(m)[stop(spelling) - 1] == _UNDERSCORE
    is_numbered = is_tag or op == INPUT or OUTPUT <= op < FIRST_WORD
    return with_integer(m, text, word + (op == INPUT)) if is_numbered else text
