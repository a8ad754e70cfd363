"""Checks on stored data, so that a file which was edited or mixed up is refused by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from push.errors import PushError

# These are what code raises when it meets a value of the wrong kind.
_SIGNS_OF_DAMAGE = (
    msgspec.ValidationError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RecursionError,
)


@contextmanager
def blaming(source: object, advice: str = "") -> Iterator[None]:
    """Report a failure in the block as damage to `source`, which is its only doubtful input."""
    try:
        yield
    except PushError:
        raise
    except _SIGNS_OF_DAMAGE as error:
        cause = str(error).partition("\n")[0]
        if isinstance(error, KeyError):
            cause += " is missing"
        raise PushError(f"{source} is damaged or cut short ({cause:.150}){advice}") from error


def checked_array(value: Any, kind: type, shape: tuple[int | None, ...], most: float) -> Any:
    """Return a copy of an array that kernels may trust, with numbers from 0 to `most`.

    In `shape`, `None` stands for any length.
    """
    pairs = zip(value.shape, shape, strict=True)
    if value.dtype != kind or any(wanted not in (None, length) for length, wanted in pairs):
        raise ValueError("an array has the wrong type or shape")
    if not ((value >= 0) & (value <= most)).all():
        raise ValueError("an array has a number out of range")
    return value.copy()
