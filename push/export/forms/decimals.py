"""The forms of the instructions that read numbers from text, as Java does."""

import math
import re

from push.export.forms.arithmetic import as_float32
from push.export.forms.declaration import form
from push.instructions import decimals

DECIMAL = r"[\0- ]*([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?)([0-9]+))?[fdFD]?[\0- ]*"
NOT_FINITE = r"[\0- ]*([+-]?)(NaN|Infinity)[\0- ]*"


def is_integer(text: str) -> bool:
    """Tell whether the text spells an integer of 64 bits."""
    spelt = re.fullmatch(r"[+-]?0*[0-9]{1,19}", text)
    return spelt is not None and -(2**63) <= read_integer(text) < 2**63


@form(decimals.integer_from_string, when=is_integer)
def read_integer(text: str) -> int:
    digits = text.lstrip("+-")[-19:]  # Python refuses thousands of digits, even if they are zeros.
    return -int(digits) if text.startswith("-") else int(digits)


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


@form(decimals.float_from_string, plain=True, when=is_decimal)
def read_float(text: str, largest_power: int = 600) -> float:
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


@form(decimals.float_from_string, when=is_float)
def read_float32(text: str) -> float:
    """Read a float as Clojush does, to 32 bits."""
    if is_decimal(text):
        return as_float32(read_float(text, 300))
    return 0.0 if "NaN" in text else as_float32(-math.inf if "-" in text else math.inf)
