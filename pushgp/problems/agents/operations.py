"""A simulation's functions, with the types that their annotations give."""

import inspect
import numbers
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import numpy as np

from push.engine.episodes import LARGEST_INTEGER, MOST_OPERANDS
from push.errors import PushError

KINDS = (int, float, bool)  # in the order of Push's stacks


class Operation(NamedTuple):
    """A function of the state, and the types of its further parameters and of its result."""

    function: Callable[..., Any]
    operands: tuple[type, ...] = ()
    result: type | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_action(self) -> bool:
        """Whether it gives no result, and so is there only to change the state."""
        return self.result is None

    @property
    def is_test(self) -> bool:
        """Whether it gives a Boolean from the state alone, so that a program can branch on it."""
        return self.result is bool and not self.operands

    def arguments(self, values: list[float]) -> list[Any]:
        """Turn the floats that a program gave into the function's own types."""
        return [_argument(value, kind) for value, kind in zip(values, self.operands, strict=False)]

    def checked(self, result: Any) -> float:
        """Return the function's result as a float, and refuse one that is not of its type."""
        if self.result is None:
            if result is not None:
                raise TypeError(f"it returned {result!r:.60}, but has no return annotation")
            return 0.0
        if not is_of_kind(result, self.result):
            raise TypeError(f"it returned {result!r:.60}, which is not {self.result.__name__}")
        if self.result is int and abs(int(result)) > LARGEST_INTEGER:
            raise OverflowError("it returned an integer beyond ±2**53")
        return float(result)


def is_of_kind(value: Any, kind: type) -> bool:
    """Tell whether a value can stand where an int, a float or a bool is declared."""
    accepted: Any = {int: numbers.Integral, float: numbers.Real, bool: bool}[kind]
    return isinstance(value, accepted | np.bool_)


def _argument(value: float, kind: type) -> Any:
    if kind is int:
        return int(min(max(value, -LARGEST_INTEGER), LARGEST_INTEGER))
    return value > 0 if kind is bool else value


def declared(function: Any, role: str) -> Operation:
    """Read the annotations of a function whose first parameter is the state."""
    written = getattr(function, "py_func", function)
    if not inspect.isfunction(written) or not written.__name__.isidentifier():
        raise PushError(f"{role} must be a function written with `def`, not {function!r:.60}")
    place = f"{role} `{written.__name__}`"
    signature = inspect.signature(written)
    parameters = list(signature.parameters.values())
    is_plain = all(each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters)
    if not is_plain or not 1 <= len(parameters) <= 1 + MOST_OPERANDS:
        raise PushError(
            f"{place} must take the state, and then at most {MOST_OPERANDS} values, by position"
        )
    operands = tuple(
        _kind(each.annotation, f"{place}: annotate its parameter `{each.name}`")
        for each in parameters[1:]
    )
    returned = signature.return_annotation
    if returned in (None, "None", signature.empty):
        return Operation(function, operands)
    return Operation(function, operands, _kind(returned, f"{place}: annotate its result"))


def kind_named(annotation: Any) -> type | None:
    """Return the one of int, float and bool that an annotation means, if it means any."""
    if get_origin(annotation) is Annotated:  # as `push.Integer` is
        annotation = get_args(annotation)[0]
    return next((kind for kind in KINDS if annotation in (kind, kind.__name__)), None)


def _kind(annotation: Any, advice: str) -> type:
    if (kind := kind_named(annotation)) is None:
        raise PushError(f"{advice} with int, float or bool")
    return kind
