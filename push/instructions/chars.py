"""These instructions work on characters."""

import numpy as np

from push.engine.declaration import Boolean, Char, Float, Heap, Integer, Number, instruction
from push.engine.pool import CHARACTERS, DIGIT, LETTER
from push.engine.sequences import pool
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


@instruction
def char_from_float(a: Float) -> Char:
    """The character whose code is the float's whole part, modulo 128."""
    whole = float(np.trunc(a))
    return int(whole - 128 * np.floor(whole / 128))


@instruction
def number_from_char(a: Char) -> Number:
    """The character's code."""
    return a


@instruction
def is_letter(m: Heap, a: Char) -> Boolean:
    """Whether the character is a letter, in any script."""
    return ((properties(m, a) >> LETTER) & 1) != 0


@instruction
def is_digit(m: Heap, a: Char) -> Boolean:
    """Whether the character is a decimal digit, in any script."""
    return ((properties(m, a) >> DIGIT) & 1) != 0


@instruction
def is_whitespace(a: Char) -> Boolean:
    """Whether the character is a space, a newline or a tab."""
    return (a == _BLANKS[0]) | (a == _BLANKS[1]) | (a == _BLANKS[2])


@instruction
def upper_case(a: Char) -> Char:
    """A to Z in place of a to z."""
    return a - _CASE if _A <= a - _CASE <= _Z else a


@instruction
def lower_case(a: Char) -> Char:
    """a to z in place of A to Z."""
    return a + _CASE if _A <= a <= _Z else a
