"""This module turns numbers and Booleans into words, and applies the number limit to results.

An encoder returns the word, whether the value is no number at all, and whether it was clamped.
It takes any of the three types, so it is also the conversion between them.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from push.engine.layout import Machine
from push.language.opcodes import BOOLEAN, DATA, FLOAT, INTEGER
from push.native import inline
from push.native.primitives import as_float, as_word

Range: TypeAlias = tuple[int, int, float, float]
Encoded: TypeAlias = tuple[int, bool, bool]


@inline
def number_range(m: Machine) -> Range:
    return m.lowest, m.highest, m.largest_float, m.negligible_float


@inline
def decode_integer(word: int) -> int:
    return word


@inline
def decode_float(word: int) -> float:
    return float(as_float(word))


@inline
def decode_boolean(word: int) -> bool:
    return word != 0


@inline
def encode_exact(limits: Range, value: int) -> Encoded:
    return value, False, False


@inline
def encode_estimated(limits: Range, value: tuple[int, float]) -> Encoded:
    """Encode an integer that may have wrapped around, given the same result in floats."""
    exact, estimate = value
    wrapped = abs(estimate - exact) > 2.0**62
    word = min(max(exact, limits[0]), limits[1])
    word = (limits[1] if estimate > 0 else limits[0]) if wrapped else word
    return word, False, wrapped | (word != exact)


@inline
def encode_integer(limits: Range, value: Any) -> Encoded:
    if isinstance(value, float):
        in_range = -(2.0**63) <= value < 2.0**63
        word, _, clamped = encode_estimated(limits, (int(value) if in_range else 0, value))
        return word, not math.isfinite(value), clamped
    word = min(max(int(np.int64(value)), limits[0]), limits[1])
    return word, False, word != value


@inline
def encode_float(limits: Range, value: Any) -> Encoded:
    number = float(np.float64(value))
    clamped = abs(number) > limits[2]
    word = as_word(math.copysign(limits[2], number) if clamped else number)
    word = 0 if abs(number) <= limits[3] else word  # which also clears -0.0
    return word, not math.isfinite(number), clamped


@inline
def encode_boolean(limits: Range, value: Any) -> Encoded:
    return -int(value != 0), False, False


# By stack. Characters and sequences are plain words.
DECODERS = dict.fromkeys(DATA, decode_integer) | {FLOAT: decode_float, BOOLEAN: decode_boolean}
ENCODERS: dict[int, Any] = dict.fromkeys(DATA, encode_exact)
ENCODERS |= {INTEGER: encode_integer, FLOAT: encode_float, BOOLEAN: encode_boolean}
