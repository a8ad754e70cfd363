"""Calling a user's function, and checking what it returns, with messages that name it."""

import numbers
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.errors import PushError

Errors = NDArray[np.float64]
Indices = NDArray[np.int64]


def name_of(function: Any) -> str:
    """Give the name by which a function, or a built-in plug-in, appears in messages and tables."""
    if isinstance(function, str):
        return function
    function = getattr(function, "func", function)  # inside a functools.partial
    return getattr(function, "__name__", type(function).__name__)


def call(role: str, function: Callable[..., Any], *arguments: Any, shown: int = 0) -> Any:
    """Call a function, and turn any exception into a `PushError` that says whose it was.

    `role` is what the function does, such as "operator". The message also shows the first `shown`
    arguments.
    """
    try:
        return function(*arguments)
    except CancelledError:
        raise
    except Exception as error:
        given = " and ".join(f"{argument!s:.200}" for argument in arguments[:shown])
        place = f" on {given}" if given else ""
        cause = f"{type(error).__name__}: {error}"
        raise PushError(f"{role} {name_of(function)} failed{place}: {cause}") from error


def checked_indices(values: Any, limit: int, source: str, count: int | None = None) -> Indices:
    """Give the values as indices below `limit`.

    There must be `count` of them, or else at least one.

    `source` starts any message, as in "selection dalex gave".
    """
    indices = _as_array(values)
    if indices.ndim != 1 or len(indices) != (count or max(1, len(indices))):
        wanted = f"{count:,}" if count else "one or more"
        raise PushError(
            f"{source} {_described(values, indices)}, where {wanted} indices are needed"
        )
    if indices.dtype.kind not in "iu":
        raise PushError(f"{source} values of type {indices.dtype}; indices are whole numbers")
    if not 0 <= indices.min() <= indices.max() < limit:
        wrong = indices[(indices < 0) | (indices >= limit)][0]
        raise PushError(f"{source} the index {wrong}, which is out of the range 0 to {limit - 1}")
    return indices.astype(np.int64)


def checked_errors(values: Any, count: int, source: str) -> Errors:
    """Give the values as a new table of errors by [individual, case], with infinity in place of
    NaN.

    One error for each of the `count` individuals becomes a single column.
    """
    errors = _as_array(values)
    if errors.dtype == object and all(isinstance(error, numbers.Real) for error in errors.flat):
        errors = errors.astype(float)
    if errors.dtype.kind not in "biuf" or not errors.size:
        raise PushError(f"{source} {values!r:.60}; errors must be numbers, in rows of one length")
    if errors.ndim not in (1, 2) or len(errors) != count:
        wanted = f"({count},) or ({count}, cases)"
        raise PushError(f"{source} {_described(values, errors)}, and the shape must be {wanted}")
    errors = np.fmin(errors.reshape(count, -1), np.inf, dtype=float, order="C")
    if np.ma.is_masked(values):
        errors[np.ma.getmaskarray(values).reshape(count, -1)] = np.inf
    if errors.min() < 0:
        raise PushError(f"{source} {errors.min():g}; an error is a number that is not negative")
    return errors


def _as_array(values: Any) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:  # rows of different lengths
        return np.array(None)


def _described(values: Any, array: NDArray[Any]) -> str:
    return f"an array of shape {array.shape}" if array.ndim else f"{values!r:.60}"
