"""This is Clojush's further arithmetic, in which a result that is not a number becomes 0."""

import math
import struct

import numpy as np

from push.engine.declaration import Boolean, Float, Integer, Number, instruction
from push.instructions.plain.forms import python_form
from push.native import inline

_HUGE = 1e14  # stands for infinity, and is then clamped like any other result


@instruction
def at_most(a: Number, b: Number) -> Boolean:
    """Whether the second item is less than or equal to the top one."""
    return a <= b


@instruction
def at_least(a: Number, b: Number) -> Boolean:
    """Whether the second item is greater than or equal to the top one."""
    return a >= b


@instruction(wraps=True)
def increment(a: Number) -> Number:
    """One more."""
    return a + 1


@instruction(wraps=True)
def decrement(a: Number) -> Number:
    """One less."""
    return a - 1


@instruction(wraps=True)
def negate(a: Number) -> Number:
    """The negative."""
    return -a


@instruction(wraps=True)
def absolute(a: Number) -> Number:
    """The absolute value."""
    return abs(a)


@instruction(when=lambda a, b: b != 0, plain=lambda a, b: a % b)
def float_modulo(a: Float, b: Float) -> Float:
    """The remainder, with the divisor's sign. A zero divisor makes it a no-op."""
    remainder = a - float(np.trunc(a / b)) * b  # as Clojure rounds it
    return remainder if remainder == 0 or (a > 0) == (b > 0) else remainder + b


@inline
def _finite(number: float) -> float:
    if math.isnan(number):
        return 0.0
    return math.copysign(_HUGE, number) if math.isinf(number) else number


def _has_integer_power(base: int, exponent: int) -> bool:
    """Tell whether `integer_power` gives the true power, rather than 0 or the largest integer."""
    if abs(float(base)) <= 1:
        return base == 1 or exponent > 0 or (base == -1 and exponent == 0)
    return exponent >= 0 and abs(float(base)) ** float(exponent) < 2.0**63


@instruction(costly=True, domain=_has_integer_power)
def integer_power(base: Integer, exponent: Integer) -> Integer:
    """The second item to the power of the top one. 0 ** 0 and negative powers give 0."""
    if base == 1 or base == 0 or exponent < 0:
        return int(base == 1)
    sign = -1 if base < 0 and exponent & 1 else 1
    if base == -1:
        return sign
    result = 1
    for _ in range(exponent):
        if abs(float(result) * base) >= 2.0**63:
            return sign * (2**63 - 1)
        result *= base
    return result


def has_integer_power(base: int, exponent: int) -> bool:
    """Tell whether the power is a whole number that is less than 2 ** 63 as a float."""
    if abs(base) <= 1:
        return base == 1 or exponent > 0 or (base == -1 and exponent == 0)
    return 0 <= exponent < 63 and abs(base) ** exponent < 2**63 - 512


python_form(integer_power, domain=has_integer_power)(integer_power.function)


@inline
def _has_power(base: float, exponent: float) -> bool:
    return base > 0 or (exponent > 0 if base == 0 else exponent == np.floor(exponent))


@instruction(
    costly=True,
    domain=lambda base, exponent: _has_power(base, exponent),
    plain=lambda base, exponent: math.pow(base, exponent) if _has_power(base, exponent) else 0.0,
)
def float_power(base: Float, exponent: Float) -> Float:
    """The second item to the power of the top one, to 32 bits. Exponents past 40 saturate."""
    if base == 0 or exponent < -40:
        return 0.0
    if exponent > 40 and abs(base) >= 2:
        return _HUGE if base > 0 or exponent % 2 == 0 else -_HUGE
    power = _finite(math.pow(base, exponent))
    return as_float32(min(max(power, -1e12), 1e12))


def python_as_float32(number: float) -> float:
    """Round a float to 32 bits. As in Clojush, 1e14 stands for infinity."""
    if abs(number) >= 2.0**128 - 2.0**103:
        return math.copysign(1e14, number)
    return struct.unpack("f", struct.pack("f", number))[0]


@python_form(float_power)
def python_float_power(base: float, exponent: float) -> float:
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
    return python_as_float32(min(max(power, -1e12), 1e12))


python_form(float_power, plain=True)(float_power.plain)  # type: ignore[type-var]


@inline
def as_float32(number: float) -> float:
    """Round a float to 32 bits, and make it finite."""
    return _finite(float(np.float64(np.float32(number))))


@instruction(plain=lambda a: a * a)
def square(a: Float) -> Float:
    """The item times itself."""
    return _finite(a * a)


@instruction(domain=lambda a: a >= 0)
def square_root(a: Float) -> Float:
    """The square root; 0 for a negative number."""
    return math.sqrt(max(a, 0.0))


@instruction(costly=True, domain=lambda a: a > 0)
def log10(a: Float) -> Float:
    """The logarithm to base 10; 0 for a negative number, and the lowest number for 0."""
    return _finite(math.log10(a))


@python_form(log10)
def python_log10(a: float) -> float:
    return math.log10(a) if a > 0 else -1e14 if a == 0 else 0.0


@instruction(costly=True, domain=lambda a: a > 0)
def log2(a: Float) -> Float:
    """The logarithm to base 2; 0 for a negative number, and the lowest number for 0."""
    return _finite(math.log(a) / math.log(2.0))


@python_form(log2)
def python_log2(a: float) -> float:
    return math.log(a) / math.log(2.0) if a > 0 else -1e14 if a == 0 else 0.0


@instruction
def ceiling(a: Float) -> Float:
    """The nearest whole number above, or the item itself."""
    return float(np.ceil(a))


@instruction
def floor(a: Float) -> Float:
    """The nearest whole number below, or the item itself."""
    return float(np.floor(a))


@instruction(costly=True, domain=lambda a: abs(a) <= 1)
def arccos(a: Float) -> Float:
    """The angle with that cosine, in radians; 0 if there is none."""
    return _finite(math.acos(a))


@python_form(arccos)
def python_arccos(a: float) -> float:
    return math.acos(a) if abs(a) <= 1 else 0.0


@instruction(costly=True, domain=lambda a: abs(a) <= 1)
def arcsin(a: Float) -> Float:
    """The angle with that sine, in radians; 0 if there is none."""
    return _finite(math.asin(a))


@python_form(arcsin)
def python_arcsin(a: float) -> float:
    return math.asin(a) if abs(a) <= 1 else 0.0


@instruction(costly=True)
def arctan(a: Float) -> Float:
    """The angle with that tangent, in radians."""
    return math.atan(a)
