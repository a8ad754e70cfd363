"""These instructions work on integers and floats, and convert them to and from Booleans."""

import math
from typing import Any

import numpy as np

from push.engine.declaration import Boolean, Float, Integer, Number, Value, instruction
from push.instructions.plain.forms import python_form
from push.native import inline


@instruction(wraps=True)
def add(a: Number, b: Number) -> Number:
    """The sum."""
    return a + b


@instruction(wraps=True)
def subtract(a: Number, b: Number) -> Number:
    """The second item minus the top one."""
    return a - b


@instruction(wraps=True)
def multiply(a: Number, b: Number) -> Number:
    """The product."""
    return a * b


@inline
def _quotient(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return a / b
    # Processors divide floats in vectors, but not integers. The inverse errs on the low side, so
    # the first round leaves less than 2 ** 15 divisors over, and the second less than two.
    dividend = np.uint64(abs(a))
    divisor = np.uint64(abs(b))
    inverse = (1 - 2.0**-50) / float(divisor)
    whole = np.uint64(float(dividend) * inverse)
    whole += np.uint64(float(dividend - whole * divisor) * inverse)
    magnitude = np.int64(whole) + (dividend - whole * divisor >= divisor)
    return magnitude if (a ^ b) >= 0 else -magnitude


@inline
def _remainder(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return a % b
    remainder = a - _quotient(a, b) * b
    return remainder + b if (remainder != 0) & ((remainder ^ b) < 0) else remainder


@instruction(wraps=True, when=lambda a, b: b != 0)
def divide(a: Number, b: Number) -> Number:
    """The second item over the top one; integers truncate. A zero divisor makes it a no-op."""
    return _quotient(a, b)


@python_form(divide, on="integer")
def python_quotient(a: int, b: int) -> int:
    """Divide, and round toward zero."""
    whole = abs(a) // abs(b)
    return whole if (a < 0) == (b < 0) else -whole


@python_form(divide, on="float")
def python_divide(a: float, b: float) -> float:
    return a / b


@instruction(wraps=True, domain=lambda a, b: b != 0)
def protected_divide(a: Number, b: Number) -> Number:
    """The second item over the top one; integers truncate. A zero divisor gives 0."""
    return _quotient(a, b) if b != 0 else b


@python_form(protected_divide, on="integer")
def python_protected_quotient(a: int, b: int) -> int:
    return python_quotient(a, b) if b != 0 else 0


@python_form(protected_divide, on="float")
def python_protected_divide(a: float, b: float) -> float:
    return a / b if b != 0 else 0.0


@instruction(when=lambda a, b: b != 0, costly=True)
def modulo(a: Number, b: Number) -> Number:
    """The floored remainder, with the divisor's sign. A zero divisor makes it a no-op."""
    return _remainder(a, b)


@python_form(modulo)
def python_modulo(a: float, b: float) -> float:
    return a % b


@instruction
def less(a: Number, b: Number) -> Boolean:
    """Whether the second item is less than the top one."""
    return a < b


@instruction
def greater(a: Number, b: Number) -> Boolean:
    """Whether the second item is greater than the top one."""
    return a > b


@instruction
def minimum(a: Number, b: Number) -> Number:
    """The smaller."""
    return min(a, b)


@instruction
def maximum(a: Number, b: Number) -> Number:
    """The larger."""
    return max(a, b)


@instruction(costly=True)
def sin(angle: Float) -> Float:
    """The sine of an angle in radians."""
    return math.sin(angle)


@instruction(costly=True)
def cos(angle: Float) -> Float:
    """The cosine of an angle in radians."""
    return math.cos(angle)


@instruction(costly=True)
def tan(angle: Float) -> Float:
    """The tangent of an angle in radians."""
    return math.tan(angle)


@instruction
def from_integer(a: Integer) -> Value:
    """Convert an integer. Only zero is false."""
    return a


@instruction
def from_float(a: Float) -> Value:
    """Convert a float. An integer truncates it, and only zero is false."""
    return a


@instruction
def from_boolean(a: Boolean) -> Value:
    """1 for true, 0 for false."""
    return a
