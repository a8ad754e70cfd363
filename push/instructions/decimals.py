"""This module converts numbers to and from decimal text, as Java writes and reads them."""

import math
import re

import numpy as np

from push.engine.declaration import Float, Heap, Integer, Text, instruction
from push.engine.heap import words
from push.engine.sequences import appended, grown, item, length, part, stop, undefined
from push.instructions.arithmetic import as_float32, python_as_float32
from push.instructions.plain.forms import python_form
from push.native import compiled, inline
from push.native.primitives import as_word, high_product

_ZERO, _PLUS, _MINUS, _POINT, _E = b"0+-.E"
_LOWER = 32  # or this into a letter for its lower case
_SUFFIXES = tuple(b"fd")
_LOW_63 = 2**63 - 1
_LEAST_POWER = -292

DECIMAL = r"[\0- ]*([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?)([0-9]+))?[fdFD]?[\0- ]*"
NOT_FINITE = r"[\0- ]*([+-]?)(NaN|Infinity)[\0- ]*"


def ascii_word(text: str) -> int:
    """Pack up to nine characters into one constant for `with_ascii`."""
    return sum(ord(char) << (7 * index) for index, char in enumerate(text))


def _leading_bits(power: int) -> tuple[int, int]:
    """Return the first 126 bits of 10 ** power, rounded up, in two halves."""
    scaled = (10 ** max(power, 0) << 1200) // 10 ** max(-power, 0)
    return divmod((scaled >> (scaled.bit_length() - 126)) + 1, 2**63)


_POWERS = np.array([_leading_bits(power) for power in range(_LEAST_POWER, 325)], np.int64)
_NAN, _INFINITY, _ZERO_POINT_ZERO = map(ascii_word, ("NaN", "Infinity", "0.0"))


@compiled
def with_ascii(m: Heap, text: int, chars: int) -> int:
    while chars:
        text, chars = appended(m, text, chars & 127), chars >> 7
    return text


@inline
def _digit_count(number: int) -> int:
    count = 1
    while np.uint64(number) >= np.uint64(10):
        number, count = int(np.int64(np.uint64(number) // np.uint64(10))), count + 1
    return count


@compiled
def _with_digits(m: Heap, text: int, number: int, count: int) -> int:
    """Append the last `count` digits of an unsigned number to the text."""
    text, left = grown(m, text, count), np.uint64(number)
    for place in range(0 if m.reason else count):
        words(m)[stop(text) - 1 - place] = _ZERO + np.int64(left % np.uint64(10))
        left //= np.uint64(10)
    return text


@compiled
def with_integer(m: Heap, text: int, number: int) -> int:
    text = appended(m, text, _MINUS) if number < 0 else text
    return _with_digits(m, text, abs(number), _digit_count(abs(number)))


@inline
def _scaled(power: int, number: int) -> int:
    """Return the top of number * 10 ** power, with its last bit set if anything was cut off."""
    high, low = _POWERS[power - _LEAST_POWER, 0], _POWERS[power - _LEAST_POWER, 1]
    middle = (((high * number) >> 1) & _LOW_63) + high_product(low, number)
    return int((high_product(high, number) + (middle < 0)) | ((middle & _LOW_63) != 0))


@compiled
def _shortest(number: float) -> tuple[int, int]:
    """Return the fewest digits that read back as a positive float, and their power of ten.

    This is Giulietti's Schubfach method: find the roundest number in the float's interval.
    """
    fraction, biased = as_word(number) & (2**52 - 1), as_word(number) >> 52
    whole, twos = (fraction | 2**52, biased - 1075) if biased else (fraction, -1074)
    lopsided = fraction == 0 and biased > 1  # the float below is nearer than the one above
    tens = math.floor(twos * math.log10(2.0) + (math.log10(0.75) if lopsided else 0.0))
    shift = twos + math.floor(-tens * math.log2(10.0)) + 2
    lowest = _scaled(-tens, (4 * whole - 2 + lopsided) << shift) + (whole & 1)
    highest = _scaled(-tens, (4 * whole + 2) << shift) - (whole & 1)
    exact = _scaled(-tens, (4 * whole) << shift)  # like those two, in quarters
    for step in (10, 1):
        below = (exact >> 2) // step * step
        if (lowest <= 4 * below) != (4 * (below + step) <= highest):
            return (below if lowest <= 4 * below else below + step), tens
    return below + (exact + (below & 1) > 4 * below + 2), tens


@compiled
def with_float(m: Heap, text: int, number: float) -> int:
    """Append a float, in plain digits from 0.001 up to ten million and otherwise as 1.5E10."""
    if number == 0:
        return with_ascii(m, text, _ZERO_POINT_ZERO)
    text = appended(m, text, _MINUS) if number < 0 else text
    digits, tens = _shortest(abs(number))
    while digits % 10 == 0:
        digits, tens = digits // 10, tens + 1
    exponent = tens + _digit_count(digits) - 1
    is_plain = -3 <= exponent < 7
    places = -tens if is_plain else exponent - tens
    while places < 1:
        digits, places = digits * 10, places + 1
    text = appended(m, with_integer(m, text, digits // 10 ** min(places, 18)), _POINT)
    text = _with_digits(m, text, digits, places)
    return text if is_plain else with_integer(m, appended(m, text, _E), exponent)


@inline
def _char(m: Heap, text: int, index: int) -> int:
    return item(m, text, index) if index < length(text) else 0


@inline
def _signed(m: Heap, text: int) -> tuple[int, int]:
    """Return a text's sign, and the text that follows it."""
    first = _char(m, text, 0)
    rest = part(text, int(first in (_PLUS, _MINUS)), length(text))
    return -1 if first == _MINUS else 1, rest


@instruction
def integer_from_string(m: Heap, text: Text) -> Integer:
    """The integer that the string spells. A no-op if it spells none, or one past 64 bits."""
    sign, text = _signed(m, text)
    negative = 0  # which reaches one further than a positive number does
    for index in range(length(text)):
        digit = item(m, text, index) - _ZERO
        if not 0 <= digit <= 9 or negative < -(_LOW_63 // 10) + (digit > 7 + (sign < 0)):
            return undefined(m)
        negative = 10 * negative - digit
    return -sign * negative if length(text) else undefined(m)


def is_integer(text: str) -> bool:
    """Tell whether the text spells an integer of 64 bits."""
    spelt = re.fullmatch(r"[+-]?0*[0-9]{1,19}", text)
    return spelt is not None and -(2**63) <= python_read_integer(text) < 2**63


@python_form(integer_from_string, when=is_integer)
def python_read_integer(text: str) -> int:
    digits = text.lstrip("+-")[-19:]  # Python refuses thousands of digits, even if they are zeros.
    return -int(digits) if text.startswith("-") else int(digits)


@compiled
def _digits(m: Heap, text: int, number: float) -> tuple[float, int, int]:
    """Read more digits into `number`. Return it, how many digits were dropped, and the rest."""
    dropped = 0
    while 0 <= _char(m, text, 0) - _ZERO <= 9:
        dropped += number > 1e18
        number = number if number > 1e18 else 10 * number + (item(m, text, 0) - _ZERO)
        text = part(text, 1, length(text))
    return number, dropped, text


@inline
def _spells(m: Heap, text: int, chars: int) -> bool:
    for index in range(length(text)):
        if not chars or item(m, text, index) != (chars & 127):
            return False
        chars >>= 7
    return not chars


@instruction
def float_from_string(m: Heap, text: Text) -> Float:
    """The float that the string spells, rounded to 32 bits. A no-op if it spells none."""
    while length(text) and item(m, text, 0) <= 32:
        text = part(text, 1, length(text))
    while length(text) and item(m, text, length(text) - 1) <= 32:
        text = part(text, 0, length(text) - 1)
    sign, text = _signed(m, text)
    if _spells(m, text, _NAN) or _spells(m, text, _INFINITY):
        if m.plain_arithmetic:
            return float(undefined(m))
        return as_float32(sign * math.inf if length(text) > 3 else 0.0)
    number, tens, rest = _digits(m, text, 0.0)
    count = length(text) - length(rest)
    if _char(m, rest, 0) == _POINT:
        number, dropped, text = _digits(m, part(rest, 1, length(rest)), number)
        places = length(rest) - 1 - length(text)
        count, tens, rest = count + places, tens + dropped - places, text
    if (_char(m, rest, 0) | _LOWER) == (_E | _LOWER):
        direction, text = _signed(m, part(rest, 1, length(rest)))
        exponent, _, rest = _digits(m, text, 0.0)
        count, tens = count * (rest != text), tens + direction * int(min(exponent, 1e9))
    if not count or length(rest) > int((_char(m, rest, 0) | _LOWER) in _SUFFIXES):
        return float(undefined(m))
    scale = 10.0 ** float(min(abs(tens), 300))
    number = sign * (number * scale if tens > 0 else number / scale)
    if not m.plain_arithmetic:
        return as_float32(number)
    beyond = 10.0 ** float(min(abs(tens) - min(abs(tens), 300), 300))  # what `scale` left out
    return number * beyond if tens > 0 else number / beyond


def read_digits(digits: str) -> tuple[float, int]:
    """Return the value of the leading digits, and how many more there are."""
    number = 0.0
    for count, digit in enumerate(digits):
        if number > 1e18:
            return number, len(digits) - count
        number = 10 * number + int(digit)
    return number, 0


def is_decimal(text: str) -> bool:
    return re.fullmatch(DECIMAL, text) is not None


@python_form(float_from_string, plain=True, when=is_decimal)
def python_read_float(text: str, largest_power: int = 600) -> float:
    """Read a decimal number, with the rounding that Push gives it."""
    sign, whole, fraction, direction, exponent = re.findall(DECIMAL, text)[0]
    number, dropped = read_digits(whole + fraction)
    shift = int(min(read_digits(exponent)[0], 1e9))
    tens = dropped - len(fraction) + (-shift if direction == "-" else shift)
    power = min(abs(tens), largest_power)
    for scale in (10.0 ** min(power, 300), 10.0 ** max(power - 300, 0)):
        number = number * scale if tens > 0 else number / scale
    return -number if sign == "-" else number


def is_float(text: str) -> bool:
    return is_decimal(text) or re.fullmatch(NOT_FINITE, text) is not None


@python_form(float_from_string, when=is_float)
def python_read_float32(text: str) -> float:
    """Read a float as Clojush does, to 32 bits."""
    if is_decimal(text):
        return python_as_float32(python_read_float(text, 300))
    return 0.0 if "NaN" in text else python_as_float32(-math.inf if "-" in text else math.inf)
