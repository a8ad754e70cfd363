"""The project's errors, and helpers that word those about bad settings alike everywhere."""

import difflib
import numbers
from collections.abc import Iterable
from typing import Any

from grammar import ParseError, PushError

__all__ = ["InstructionError", "ParseError", "PushError", "unknown", "whole_number"]


class InstructionError(PushError):
    """A user's instruction raised an exception, which is this one's cause.

    Args:
        name: The instruction's name.
        arguments: The operands with which it was called.
        error: The exception that it raised.
        place: The step and the case at which that happened, where they are known.
    """

    def __init__(
        self, name: str, arguments: tuple[Any, ...], error: BaseException, place: str = ""
    ) -> None:
        super().__init__(name, arguments, error)
        self.place = place

    def __str__(self) -> str:
        name, arguments, error = self.args
        call = f"{name}({', '.join(map(repr, arguments))})"
        place = f" ({self.place})" if self.place else ""
        return f"instruction {call} failed: {type(error).__name__}: {error}{place}"


def unknown(what: str, given: object, known: Iterable[str]) -> PushError:
    """Make the error for a name that is not a known one. It suggests the nearest, or lists them.

    Args:
        what: The kind of thing that was named, such as "dialect".
        given: The name that the user gave.
        known: The names that would have been right.
    """
    names = list(known)
    word = str(given).lower()
    longer = [name for name in names if len(word) > 2 and name.startswith(word)]
    nearest = difflib.get_close_matches(word, longer or names, n=1, cutoff=0 if longer else 0.6)
    if nearest:
        return PushError(f"unknown {what} {given!r}; did you mean {nearest[0]!r}?")
    listed = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    return PushError(f"unknown {what} {given!r}; the choices are {listed}")


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Return a setting's value as an int, and refuse all but a whole number in range.

    Args:
        name: The setting's name, for the error's message.
        value: The value to check. `1e5` is a whole number, and `True` is not.
        low: The lowest value allowed.
        high: The highest value allowed.
    """
    whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or not low <= value <= high:
        raise PushError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)
