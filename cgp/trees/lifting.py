"""From a function of one case to a kernel over columns of 64-bit words.

A numeric word is one case's float. A Boolean word holds 64 cases, one in each bit.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numba import types

from cgp.trees.functions import NUMERIC, OF_MAGNITUDE, Function
from push.errors import PushError
from push.native import Pointer, compiled, inline, kernel
from push.native.cache import compiling
from push.native.compiler import address_of
from push.native.loops import fold_lanes, unrolled
from push.native.memory import viewer
from push.native.parallel import Job
from push.native.user_functions import callback, compile_checked, with_fallback

LANES = 32  # words in one pass of the vector loop; every column is padded to a multiple

# These built-ins are not finite whenever an argument is not, so they need no check for it.
_PASS_ON = {"add", "sub", "mul", "neg", "abs", "sqrt", "log", "sin", "cos", "floor"}

# A kernel's argument: the address of its arguments' addresses, that of its result, and a length.
FRAME = types.UniTuple(types.int64, 3)
Frame = tuple[int, int, int]

words, floats = viewer(np.int64), viewer(np.float64)


@cache
def kernel_address(function: Function, boolean: bool) -> int:
    """Give the address at which the function's kernel starts, for `primitives.call`."""
    with compiling.timed():  # a lock too: a kernel must be made once, and then kept
        return address_of(_kernel(function, boolean), FRAME)


def jobs_for_functions(functions: Iterable[Function], boolean: bool) -> Iterator[Job]:
    """List the jobs that compile the built-in numeric functions among these."""
    for function in () if boolean else functions:
        if function.is_built_in:
            yield Job(_compile_built_in, (function.name, function in OF_MAGNITUDE.values()))


def _compile_built_in(name: str, of_magnitude: bool) -> None:
    kernel_address((OF_MAGNITUDE if of_magnitude else NUMERIC)[name], False)


@cache
def truth_table(function: Function) -> tuple[bool, ...]:
    rows = itertools.product((False, True), repeat=function.arity)
    return tuple(_guarded(function, bool)(*row) for row in rows)


@cache
def _kernel(function: Function, boolean: bool) -> Any:
    if boolean:
        return kernel(_over_columns(function, _bitwise(truth_table(function), 0), words))
    is_built_in = function.is_built_in
    body = inline(function.body) if is_built_in else _users(function)

    @inline
    def unchecked(values: Any) -> float:
        return body(*values)

    @inline
    def checked(values: Any) -> float:
        """`min`, `where` and the like must not hide an overflow or an undefined value."""
        finite = True
        for value in values:
            finite &= abs(value) < math.inf
        return body(*values) if finite else math.nan

    chosen = unchecked if is_built_in and function.name in _PASS_ON else checked
    return kernel(_over_columns(function, chosen, floats))


def _over_columns(function: Function, body: Any, view: Any) -> Callable[[Frame], None]:
    arity = function.arity

    @inline
    def column(shared: tuple[int, int], index: int) -> int:
        return words(shared[0], arity)[index] + shared[1]

    @inline
    def item(lane: int, address: int) -> Any:
        return view(address, LANES)[lane]

    columns = unrolled((column, index) for index in range(arity))
    items = unrolled([(item,)] * arity)

    @inline
    def one_lane(shared: tuple[Pointer, Any], lane: int, _: int) -> int:
        shared[0][lane] = body(items(lane, shared[1]))
        return 0

    def apply(frame: Frame) -> None:
        arguments, result, length = frame
        for offset in range(0, 8 * length, 8 * LANES):
            shared = view(result + offset, LANES), columns((arguments, offset), None)
            fold_lanes(one_lane, 0, LANES, shared)

    apply.__name__ = function.name
    own_name = function.body.__name__ if function.is_built_in else function.reference
    apply.__qualname__ = f"tree_function_{own_name}"
    return apply


@cache
def _bitwise(table: tuple[bool, ...], index: int) -> Any:
    """Turn a truth table into operations on words, by Shannon's expansion. LLVM simplifies them."""
    if len(set(table)) == 1:
        word = -int(table[0])
        return inline(lambda values: word)
    half = len(table) // 2
    low, high = _bitwise(table[:half], index + 1), _bitwise(table[half:], index + 1)
    return inline(lambda values: (values[index] & high(values)) | (~values[index] & low(values)))


def _users(function: Function) -> Any:
    """Give a user's numeric function, compiled if it can be, and otherwise called in Python."""
    slow = callback(_guarded(function, float), types.float64, function.name)
    checked = compile_checked(function.body, [types.float64] * function.arity)
    if not checked or not isinstance(checked[1], types.Float | types.Integer | types.Boolean):
        return with_fallback(None, slow)
    fast = checked[0]
    return with_fallback(compiled(lambda *arguments: 1.0 * fast(*arguments)), slow)


def _guarded(function: Function, kind: type) -> Callable[..., Any]:
    """Give the function in Python, naming the arguments of a call that fails."""

    def call(*arguments: Any) -> Any:
        try:
            return kind(function.body(*arguments))
        except Exception as error:
            called = f"{function.name}({', '.join(map(repr, arguments))})"
            raise PushError(f"function {called} failed: {type(error).__name__}: {error}") from error

    return call
