"""The forms of the divisions. The other instructions on numbers need none."""

from push.export.forms.declaration import form
from push.instructions import numbers


@form(numbers.divide, on="integer")
def quotient(a: int, b: int) -> int:
    """Divide, and round toward zero."""
    whole = abs(a) // abs(b)
    return whole if (a < 0) == (b < 0) else -whole


@form(numbers.divide, on="float")
def divide(a: float, b: float) -> float:
    return a / b


@form(numbers.modulo)
def modulo(a: float, b: float) -> float:
    return a % b


@form(numbers.protected_divide, on="integer")
def protected_quotient(a: int, b: int) -> int:
    return quotient(a, b) if b != 0 else 0


@form(numbers.protected_divide, on="float")
def protected_divide(a: float, b: float) -> float:
    return a / b if b != 0 else 0.0
