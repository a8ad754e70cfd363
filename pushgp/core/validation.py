"""Stored data that has been edited or mixed up is refused by name, before it can do harm."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from push.errors import PushError

# What code raises on meeting a value of the wrong kind.
_MISFITS = ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError
NUMBER = int, float


@contextmanager
def blaming(what: object, advice: str = "") -> Iterator[None]:
    """For a block whose only doubtful input is `what`."""
    try:
        yield
    except PushError:
        raise
    except _MISFITS as error:
        cause = str(error).partition("\n")[0] + " is missing" * isinstance(error, KeyError)
        raise PushError(f"{what} is damaged or cut short ({cause:.150}){advice}") from error


def require(value: Any, shape: Any, name: str = "the top") -> None:
    """A shape is a type, a tuple of types, `[shape]` for a list, or a dict of the keys needed."""
    kinds = type(shape) if isinstance(shape, list | dict) else shape
    if not isinstance(value, kinds):
        raise ValueError(f"{name} cannot be {value!r:.40}")
    if isinstance(shape, list):
        for item in value:
            require(item, shape[0], f"an item of {name}")
    elif isinstance(shape, dict):
        for key, inner in shape.items():
            require(value[key], inner, key)


def checked_array(value: Any, kind: type, shape: tuple[int | None, ...], most: float) -> Any:
    """An array that kernels may trust. Its numbers are from 0 to `most`; `None` is any length."""
    pairs = zip(value.shape, shape, strict=True)
    if value.dtype != kind or any(wanted not in (None, length) for length, wanted in pairs):
        raise ValueError("an array has the wrong type or shape")
    if not ((value >= 0) & (value <= most)).all():
        raise ValueError("an array has a number out of range")
    return value.copy()


def require_numbers(value: Any) -> None:
    """In lists and dicts of dataclasses, each field that is declared as a number must be one."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            require_numbers(item)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            member = getattr(value, field.name)
            if field.type in ("int", "float", int, float):
                require(member, NUMBER, field.name)
                float(member)  # it may be too large
            else:
                require_numbers(member)
