"""This module lifts a user's instruction, which may overflow, raise, or need Python to run."""

import ctypes
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import types

from push.engine.columns import Lifted, lift
from push.engine.declaration import Instruction
from push.engine.layout import LENGTH, LIMITED, MOST_LIVE, UNDEFINED, Machine
from push.engine.per_case import lift_each
from push.engine.scalars import ENCODERS, encode_estimated
from push.errors import InstructionError
from push.language.opcodes import BOOLEAN, CHAR, FLOAT, INTEGER, STACK_NAMES, VECTOR_STRING
from push.language.values import check_value, pack, stack_of, unpack
from push.native import compiled, inline
from push.native.loops import unrolled
from push.native.users import callback, compile_checked, with_fallback

ARGUMENT_TYPES = {INTEGER: types.int64, FLOAT: types.float64, BOOLEAN: types.boolean}

# An integer result travels with a float estimate, which shows when it has passed 64 bits.
_RESULT_TYPES = ARGUMENT_TYPES | {INTEGER: types.Tuple((types.int64, types.float64))}
_WIDEN = {
    INTEGER: inline(lambda _, value: (int(value), float(value))),
    FLOAT: inline(lambda _, value: value * 1.0),
    BOOLEAN: inline(lambda _, value: value != 0),
}
_ACCEPTED = {
    INTEGER: (types.int64, types.int32, types.boolean),
    FLOAT: (types.int64, types.int32, types.float64),
    BOOLEAN: (types.boolean,),
}


def lift_foreign(instruction: Instruction, taken: Sequence[int], given: Sequence[int]) -> Lifted:
    if max((*taken, *given)) >= CHAR:
        return _lift_in_python(instruction, taken, given)
    body = _callable(instruction, instruction.function, taken, given)
    when = None
    if instruction.when:
        test = _callable(instruction, _truth(instruction.when), taken, [BOOLEAN], instruction.when)
        when = inline(lambda *arguments: test(*arguments)[0])
    return lift(body, taken, given, encoders=_encoders(given), when=when, costly=True)


def _lift_in_python(instruction: Instruction, taken: Sequence[int], given: Sequence[int]) -> Lifted:
    """Call back into Python, passing characters and sequences as `Char`, `str` and `list`."""

    def in_python(address: int, size: int, top: int, limit: int, *words: int) -> tuple[Any, ...]:
        heap = np.frombuffer(memoryview((ctypes.c_int64 * size).from_address(address)), np.int64)
        arguments = [unpack(np.array([w]), s, heap)[0] for w, s in zip(words, taken, strict=True)]
        try:
            if instruction.when and not instruction.when(*arguments):
                return UNDEFINED, top, blank
            values = _results(instruction.function(*arguments), given)
            values = [*map(_accepted, values, given)]
        except Exception as error:
            raise InstructionError(instruction.name, tuple(arguments), error) from error
        for index, stack in enumerate(given):
            if stack >= CHAR:
                word, items = pack([values[index]], stack, top)
                strings = values[index] if stack == VECTOR_STRING else ()
                longest = max(map(len, [values[index], *strings])) if stack > CHAR else 0
                if longest > limit or len(items) > MOST_LIVE // len(given):
                    return LIMITED + LENGTH, top, blank
                heap[top : top + len(items)] = items
                values[index], top = int(word[0]), top + len(items)
        return 0, top, tuple(values)

    blank = tuple({INTEGER: (0, 0.0), FLOAT: 0.0, BOOLEAN: False}.get(stack, 0) for stack in given)
    results = types.Tuple([_RESULT_TYPES.get(stack, types.int64) for stack in given])
    returned = types.Tuple([types.int64, types.int64, results])
    slow = callback(in_python, returned, f"{instruction.name} {taken}")

    @inline
    def body(m: Machine, *words: int) -> Any:
        m.reason, m.top, values = slow((m.heap, m.heap_size, m.top, m.length_limit, *words))
        m.fuel -= 100
        return values

    return lift_each(body, taken, given, [True] * len(taken), _encoders(given))


def _encoders(given: Sequence[int]) -> list[Any]:
    return [encode_estimated if stack == INTEGER else ENCODERS[stack] for stack in given]


def _results(returned: Any, given: Sequence[int]) -> Sequence[Any]:
    values = returned if isinstance(returned, tuple) else (returned,)
    if len(values) != len(given):
        raise TypeError(f"it must return {len(given)} value(s), not {returned!r:.60}")
    return values


def _accepted(value: Any, stack: int) -> Any:
    if stack < CHAR:
        return _widened(value, stack)
    check_value(value, "its result", stack)
    return value


def _truth(function: Callable[..., Any]) -> Callable[..., bool]:
    return lambda *arguments: bool(function(*arguments))


def _callable(
    instruction: Instruction,
    function: Callable[..., Any],
    taken: Sequence[int],
    given: Sequence[int],
    to_compile: Callable[..., Any] | None = None,
) -> Any:
    """Return a compiled function of one case's values that gives a tuple of `_RESULT_TYPES`."""

    def in_python(*arguments: Any) -> tuple[Any, ...]:
        try:
            return tuple(map(_widened, _results(function(*arguments), given), given))
        except Exception as error:
            raise InstructionError(instruction.name, arguments, error) from error

    returned = types.Tuple([_RESULT_TYPES[stack] for stack in given])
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
    if len(members) != len(given) or any(kind not in _ACCEPTED[stack] for kind, stack in pairs):
        return None  # Python then converts the results, or says what is wrong with them
    widen = unrolled((_WIDEN[stack],) for stack in given)
    return compiled(lambda *arguments: widen(0, fast(*arguments)))


def _widened(value: Any, stack: int) -> Any:
    kind = stack_of(value)
    whole = kind in (INTEGER, BOOLEAN) or (kind == FLOAT and float(value).is_integer())
    if (
        kind not in _ACCEPTED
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
