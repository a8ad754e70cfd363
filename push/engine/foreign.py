"""This module lifts a user's instruction, which may overflow, raise, or need Python to run."""

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

from numba import types

from push.engine.columns import Lifted, lift
from push.engine.declaration import Instruction
from push.engine.foreign_values import NUMBER_TYPES, accepts
from push.engine.scalars import ENCODERS, encode_estimated
from push.errors import InstructionError
from push.language.datatypes import datatype_of
from push.language.opcodes import BOOLEAN, FLOAT, INTEGER, STACK_NAMES
from push.language.values import stack_of
from push.native import compiled, inline
from push.native.loops import unrolled
from push.native.user_functions import callback, compile_checked, with_fallback

ARGUMENT_TYPES = NUMBER_TYPES

# An integer result travels with a float estimate, which shows when it has passed 64 bits.
RESULT_TYPES = ARGUMENT_TYPES | {INTEGER: types.Tuple((types.int64, types.float64))}
WIDEN = {
    INTEGER: inline(lambda _, value: (int(value), float(value))),
    FLOAT: inline(lambda _, value: value * 1.0),
    BOOLEAN: inline(lambda _, value: value != 0),
}
BLANKS: dict[int, Any] = {INTEGER: (0, 0.0), FLOAT: 0.0, BOOLEAN: False}


def is_on_numbers(instruction: Instruction, taken: Sequence[int], given: Sequence[int]) -> bool:
    """Tell whether an instruction only turns numbers into numbers, as `lift_foreign` needs."""
    return bool(given) and not instruction.random and {*taken, *given} <= NUMBER_TYPES.keys()


def lift_foreign(instruction: Instruction, taken: Sequence[int], given: Sequence[int]) -> Lifted:
    """Return a compiled `compute(m, handles)` that runs on whole columns of numbers."""
    body = _callable(instruction, instruction.function, taken, given)
    when = None
    if instruction.when:
        test = _callable(instruction, _truth(instruction.when), taken, [BOOLEAN], instruction.when)
        when = inline(lambda *arguments: test(*arguments)[0])
    return lift(body, taken, given, encoders=_encoders(given), when=when, costly=True)


def _encoders(given: Sequence[int]) -> list[Any]:
    return [encode_estimated if stack == INTEGER else ENCODERS[stack] for stack in given]


def results_of(returned: Any, given: Sequence[int]) -> Sequence[Any]:
    """Return what a function gave as a value for each of its results. A record is one value."""
    is_several = isinstance(returned, tuple) and not datatype_of(returned)
    values = returned if is_several else () if returned is None and not given else (returned,)
    if len(values) != len(given):
        raise TypeError(f"it must return {len(given)} value(s), not {returned!r:.60}")
    return values


def _truth(function: Callable[..., Any]) -> Callable[..., bool]:
    return lambda *arguments: bool(function(*arguments))


def _callable(
    instruction: Instruction,
    function: Callable[..., Any],
    taken: Sequence[int],
    given: Sequence[int],
    to_compile: Callable[..., Any] | None = None,
) -> Any:
    """Return a compiled function of one case's values that gives a tuple of `RESULT_TYPES`."""

    def in_python(*arguments: Any) -> tuple[Any, ...]:
        try:
            return tuple(map(checked_number, results_of(function(*arguments), given), given))
        except Exception as error:
            raise InstructionError(instruction.name, arguments, error) from error

    returned = types.Tuple([RESULT_TYPES[stack] for stack in given])
    slow = callback(in_python, returned, f"{instruction.name} {taken}")
    fast = None if instruction.python else _compiled(to_compile or function, taken, given)
    return with_fallback(fast, slow)


def _compiled(function: Callable[..., Any], taken: Sequence[int], given: Sequence[int]) -> Any:
    checked = compile_checked(function, [ARGUMENT_TYPES[stack] for stack in taken])
    if checked is None:
        return None
    fast, returned = checked
    members = list(returned) if isinstance(returned, types.BaseTuple) else [returned]
    pairs = zip(map(types.unliteral, members), given, strict=False)
    if len(members) != len(given) or not all(accepts(stack, kind) for kind, stack in pairs):
        return None  # Python then converts the results, or says what is wrong with them
    widen = unrolled((WIDEN[stack],) for stack in given)
    return compiled(lambda *arguments: widen(0, fast(*arguments)))


def checked_number(value: Any, stack: int) -> Any:
    kind = stack_of(value)
    whole = kind in (INTEGER, BOOLEAN) or (kind == FLOAT and float(value).is_integer())
    if (
        kind not in NUMBER_TYPES
        or (stack == BOOLEAN and kind != BOOLEAN)
        or (stack == INTEGER and not whole)
    ):
        raise TypeError(f"it returned {value!r:.60}, which is not {STACK_NAMES[stack].upper()}")
    if stack == BOOLEAN:
        return bool(value)
    value = float(value) if kind == FLOAT else int(value)
    fits = kind == FLOAT or abs(value) <= sys.float_info.max
    estimate = float(value) if fits else math.inf if value > 0 else -math.inf
    return (
        estimate if stack == FLOAT else (int(value) if -(2**63) <= value < 2**63 else 0, estimate)
    )
