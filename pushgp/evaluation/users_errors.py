"""A user's function of an answer and the output wanted, as something that the scorer can call."""

import math
import numbers
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numba import types

from push.engine.foreign import ARGUMENT_TYPES
from push.errors import PushError
from push.language.opcodes import BOOLEAN
from push.native import compiled, inline, kernel
from push.native.user_functions import callback, compile_checked, with_fallback
from pushgp.core.user_functions import Errors, name_of


def checked_error(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], float]:
    """Give the function, saying what is wrong when it raises or gives something that is no
    error.
    """

    def in_python(answer: Any, wanted: Any) -> float:
        try:
            error = function(answer, wanted)
        except OverflowError:
            return math.inf
        except Exception as raised:
            raise _fault(
                function, answer, wanted, f"raised {type(raised).__name__}: {raised}"
            ) from raised
        if not isinstance(error, numbers.Real | np.bool_) or error < 0:
            rule = "it must give a number that is not negative"
            raise _fault(function, answer, wanted, f"gave {error!r:.60}; {rule}")
        return math.inf if isinstance(error, int) and error > sys.float_info.max else float(error)

    return in_python


def compile_error(function: Callable[[Any, Any], Any], stack: int) -> Any:
    checked = compile_checked(function, [ARGUMENT_TYPES[stack]] * 2)
    usable = checked and isinstance(checked[1], types.Integer | types.Float | types.Boolean)
    fast = _not_negative(checked[0]) if checked and usable else None
    return with_fallback(fast, callback(checked_error(function), types.float64, name_of(function)))


def _fault(function: Any, answer: Any, wanted: Any, what: str) -> PushError:
    return PushError(
        f"the error function {name_of(function)}, given {answer!r:.200} and {wanted!r:.200}, {what}"
    )


def _not_negative(function: Any) -> Any:
    @compiled
    def error(answer: Any, wanted: Any) -> float:
        value = function(answer, wanted) * 1.0
        if value < 0:
            raise ValueError  # Python then makes the call again, and says what is wrong
        return value

    return error


@lru_cache(maxsize=32)
def errors_of_answers(
    function: Callable[[Any, Any], Any], stack: int
) -> Callable[[Errors, Errors], None]:
    """Make a kernel that turns answers by [program, case] into errors, in place.

    The answers are floats, which stand for Booleans if that is the `stack`. One that is NaN is
    missing, and gets an infinite error.
    """
    error = compile_error(function, stack)
    value: Any = inline(
        (lambda number: number != 0) if stack == BOOLEAN else (lambda number: number)
    )

    def score(answers: Errors, wanted: Errors) -> None:
        for program in range(len(answers)):
            for case in range(len(wanted)):
                answer = found = answers[program, case]
                if answer == answer:
                    found = error(value(answer), value(wanted[case]))
                answers[program, case] = found if found == found else math.inf

    return kernel(score)
