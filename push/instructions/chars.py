"""These instructions work on characters."""

import numpy as np

from push.engine.declaration import Boolean, Char, Float, Heap, Integer, Number, instruction
from push.engine.pool import CHARACTERS, DIGIT, LETTER
from push.engine.sequences import pool
from push.instructions.plain.forms import python_form
from push.native import inline

_A, _Z, _CASE = ord("A"), ord("Z"), ord("a") - ord("A")
_BLANKS = tuple(b" \n\t")


@inline
def properties(m: Heap, char: int) -> int:
    """Return the word in the pool that holds the character's class and its other cases."""
    return int(pool(m)[char]) if char < CHARACTERS else 0


@instruction
def char_from_integer(a: Integer) -> Char:
    """The character with that code, modulo 128."""
    return a & 127


@python_form(char_from_integer)
def python_char_from_integer(a: int) -> str:
    return chr(a % 128)


@instruction
def char_from_float(a: Float) -> Char:
    """The character whose code is the float's whole part, modulo 128."""
    whole = float(np.trunc(a))
    return int(whole - 128 * np.floor(whole / 128))


@python_form(char_from_float)
def python_char_from_float(a: float) -> str:
    return chr(int(a) % 128)


@instruction
def number_from_char(a: Char) -> Number:
    """The character's code."""
    return a


@python_form(number_from_char)
def python_number_from_char(a: str) -> int:
    return ord(a)


@instruction
def is_letter(m: Heap, a: Char) -> Boolean:
    """Whether the character is a letter, in any script."""
    return ((properties(m, a) >> LETTER) & 1) != 0


@python_form(is_letter)
def python_is_letter(a: str) -> bool:
    return a.isalpha() and a <= "\uffff"


@instruction
def is_digit(m: Heap, a: Char) -> Boolean:
    """Whether the character is a decimal digit, in any script."""
    return ((properties(m, a) >> DIGIT) & 1) != 0


@python_form(is_digit)
def python_is_digit(a: str) -> bool:
    return a.isdecimal() and a <= "\uffff"


@instruction
def is_whitespace(a: Char) -> Boolean:
    """Whether the character is a space, a newline or a tab."""
    return (a == _BLANKS[0]) | (a == _BLANKS[1]) | (a == _BLANKS[2])


@python_form(is_whitespace)
def python_is_whitespace(a: str) -> bool:
    return a in " \n\t"


@instruction
def upper_case(a: Char) -> Char:
    """A to Z in place of a to z."""
    return a - _CASE if _A <= a - _CASE <= _Z else a


@python_form(upper_case)
def python_upper_case(a: str) -> str:
    return a.upper() if a.isascii() else a


@instruction
def lower_case(a: Char) -> Char:
    """a to z in place of A to Z."""
    return a + _CASE if _A <= a <= _Z else a


@python_form(lower_case)
def python_lower_case(a: str) -> str:
    return a.lower() if a.isascii() else a
