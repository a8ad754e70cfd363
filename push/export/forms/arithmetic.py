"""The forms of the arithmetic in which Python raises an error and compiled code does not."""

import math
import struct

from push.export.forms.declaration import form
from push.instructions import arithmetic


def has_integer_power(base: int, exponent: int) -> bool:
    """Tell whether the power is a whole number that is less than 2 ** 63 as a float."""
    if abs(base) <= 1:
        return base == 1 or exponent > 0 or (base == -1 and exponent == 0)
    return 0 <= exponent < 63 and abs(base) ** exponent < 2**63 - 512


form(arithmetic.integer_power, domain=has_integer_power)(arithmetic.integer_power.function)


def as_float32(number: float) -> float:
    """Round a float to 32 bits. As in Clojush, 1e14 stands for infinity."""
    if abs(number) >= 2.0**128 - 2.0**103:
        return math.copysign(1e14, number)
    return struct.unpack("f", struct.pack("f", number))[0]


@form(arithmetic.float_power)
def float_power(base: float, exponent: float) -> float:
    """Raise to a power as Clojush does, to 32 bits. Exponents past 40 saturate."""
    if base == 0 or exponent < -40:
        return 0.0
    if exponent > 40 and abs(base) >= 2:
        return 1e14 if base > 0 or exponent % 2 == 0 else -1e14
    if base < 0 and exponent % 1:
        return 0.0
    try:
        power = math.pow(base, exponent)
    except OverflowError:
        power = 1e12 if base > 0 or exponent % 2 == 0 else -1e12
    return as_float32(min(max(power, -1e12), 1e12))


form(arithmetic.float_power, plain=True)(arithmetic.float_power.plain)  # type: ignore[type-var]


@form(arithmetic.log10)
def log10(a: float) -> float:
    return math.log10(a) if a > 0 else -1e14 if a == 0 else 0.0


@form(arithmetic.log2)
def log2(a: float) -> float:
    return math.log(a) / math.log(2.0) if a > 0 else -1e14 if a == 0 else 0.0


@form(arithmetic.arccos)
def arccos(a: float) -> float:
    return math.acos(a) if abs(a) <= 1 else 0.0


@form(arithmetic.arcsin)
def arcsin(a: float) -> float:
    return math.asin(a) if abs(a) <= 1 else 0.0
