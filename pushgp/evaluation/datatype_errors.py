"""The errors of answers that are values of users' types."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from push.engine.foreign_values import field_reader, numba_type
from push.engine.sequences import start
from push.errors import PushError
from push.language.datatype_text import same_value
from push.language.datatypes import Datatype
from push.language.opcodes import FLOAT
from push.language.values import Words
from push.native import compiled, inline
from push.native.primitives import as_float
from push.native.user_functions import callback, compile_checked, with_fallback
from pushgp.core.user_functions import name_of
from pushgp.evaluation.distances import absolute_error
from pushgp.evaluation.error_functions import Context
from pushgp.evaluation.users_errors import checked_error
from pushgp.problems.tolerance import Floats, Precision


def differs(answer: Any, wanted: Any) -> float:
    """Give 0 for an answer that equals the one wanted, and otherwise 1."""
    return float(not same_value(answer, wanted))


def error_for(error: Any, datatype: Datatype) -> str | Callable[..., Any]:
    """Check a problem's error for an output of this type, or choose one if it has none."""
    names = ("absolute", "zero-one") if datatype.fields else ("zero-one",)
    if callable(error):
        return error
    if error is not None and error not in names:
        choices = " or ".join([*names, "a function"])
        raise PushError(f"the error {error} cannot score a {datatype.name}; use {choices}")
    return (error or names[0]) if datatype.fields else differs


def field_tolerances(record: Datatype, items: Words, tolerance: float) -> Floats:
    """Give how far each field of the wanted records may be off."""
    are_floats = np.resize(np.array(record.fields) == FLOAT, len(items))
    tolerances = np.full(len(items), float(tolerance))
    if are_floats.any():
        floats = items[are_floats].view(float)
        tolerances[are_floats] = Precision.of(floats).tolerances(floats, tolerance)
    return tolerances


def record_measure(error: str | Callable[..., Any], record: Datatype) -> Any:
    """Make a compiled `error(context, answer, wanted, tolerance)` for a record of numbers."""
    if callable(error):
        return _users_measure(error, record)
    fields = record.fields
    counts_wrong = error == "zero-one"

    @inline
    def measure(context: Context, answer: int, wanted: int, tolerance: float) -> float:
        total = 0.0
        for index in range(len(fields)):
            at = start(wanted) + index
            given, right = context.items[start(answer) + index], context.wanted_items[at]
            if fields[index] == FLOAT:
                total += absolute_error(
                    as_float(given), as_float(right), context.item_tolerances[at]
                )
            else:
                total += absolute_error(given, right, context.item_tolerances[at])
        return 1.0 * (total > 0) if counts_wrong else total

    return measure


def _users_measure(function: Callable[..., Any], record: Datatype) -> Any:
    kind, fields, checked = record.kind, field_reader(record), checked_error(function)
    found = compile_checked(function, [numba_type(record.stack)] * 2)
    is_number = found and isinstance(found[1], types.Integer | types.Float | types.Boolean)
    users = found[0] if found else None

    def fast(answer: Any, wanted: Any) -> float:
        value = users(kind(*answer), kind(*wanted)) * 1.0  # type: ignore[misc]
        if value < 0:
            raise ValueError  # Python then makes the call again, and says what is wrong.
        return value

    def slow(answer: Any, wanted: Any) -> float:
        return checked(kind(*answer), kind(*wanted))

    in_python = callback(slow, types.float64, name_of(function))
    error = with_fallback(compiled(fast) if is_number else None, in_python)

    @inline
    def measure(context: Context, answer: int, wanted: int, tolerance: float) -> Any:
        return error(fields(context.items, answer), fields(context.wanted_items, wanted))

    return measure
