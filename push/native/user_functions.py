"""Calling a user's Python function from compiled code, with Python's own results.

The function is compiled if Numba can do that. Where the compiled code overflows 64 bits or
raises, the call is made again in Python, which gives the exact answer or the true exception.
"""

import itertools
import operator
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from push.native import internals
from push.native.compiler import Compiled, compiled


class _Callbacks(dict[str, Callable[..., Any]]):
    """Stored code cannot hold a Python function, so it holds the function's key in this table."""

    def __repr__(self) -> str:
        return "callbacks"  # They are looked up as the code runs, so no fingerprint needs them.


_callbacks = _Callbacks()


def callback(function: Callable[..., Any], result: Any, name: str = "") -> Any:
    """Make a compiled `call(arguments)` that takes the GIL and returns `function(*arguments)`.

    The arguments and the result are numbers, or tuples of them. Giving the `name` of the user's
    function lets the stored code be used again, in whatever order callbacks are made.
    """
    key = _register(function, name)

    @intrinsic
    def in_python(_: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            python = context.get_python_api(builder)
            held = python.gil_ensure()
            target = python.unserialize(python.serialize_object(_call_back))
            which = python.unserialize(python.serialize_object(key))
            given = python.from_native_value(arguments, values[0])
            returned = python.call_function_objargs(target, [which, given])
            for made in (target, which, given):
                python.decref(made)

            def raise_if(failed: Any) -> None:
                with cgutils.if_unlikely(builder, failed):
                    python.gil_release(held)
                    context.call_conv.return_exc(builder)

            raise_if(cgutils.is_null(builder, returned))
            native = python.to_native_value(result, returned)
            python.decref(returned)
            raise_if(native.is_error)
            python.gil_release(held)
            return native.value

        return result(arguments), generate

    return compiled(lambda arguments: in_python(arguments))


def _register(function: Callable[..., Any], name: str) -> str:
    """Give a function a key that it is likely to get again in the next process."""
    with internals.compiler_lock:
        keys = (f"{function.__qualname__} {name} {number}" for number in itertools.count())
        key = next(key for key in keys if key not in _callbacks)
        _callbacks[key] = function
    return key


def _call_back(key: str, arguments: tuple[Any, ...]) -> Any:
    return _callbacks[key](*arguments)


def compile_checked(
    function: Any, arguments: Sequence[Any], quiet: bool = False
) -> tuple[Any, Any] | None:
    """Compile a function for these types. Return it and its result's type, or None on failure.

    A failure gives a warning, unless it is to be `quiet`.
    """
    function = _with_checked_sum(getattr(function, "py_func", function))
    try:
        fast = CheckedFunction(function, error_model="python", _nrt=True, boundscheck=True)
        return fast, types.unliteral(fast.unit(tuple(arguments)).result)
    except Exception as error:  # Numba raises many kinds of error when it cannot compile.
        if quiet:
            return None
        cause = next((line for line in str(error).splitlines()[1:] if line.strip()), str(error))
        name = getattr(function, "__name__", function)
        warnings.warn(
            f"Numba cannot compile `{name}`, so it runs slowly, as plain Python: {cause}",
            stacklevel=2,
        )
        return None


def with_fallback(fast: Any, slow: Any) -> Any:
    """Make a compiled `call(*arguments)` that tries `fast(*arguments)`, then `slow(arguments)`."""
    if fast is None:
        return compiled(lambda *arguments: slow(arguments))

    def call(*arguments: Any) -> Any:
        try:
            return fast(*arguments)
        except Exception:
            pass
        return slow(arguments)

    return compiled(call, _nrt=True)


def _checked(operation: Any, estimate: Any) -> Any:
    """Wrap an operation so that it raises where its result on integers would not be Python's."""

    def checked(a: Any, b: Any) -> Any:
        raise NotImplementedError("only compiled code calls this")

    @overload(checked, strict=False)
    def _(a: Any, b: Any) -> Any:
        if not all(isinstance(kind, types.Integer | types.Boolean) for kind in (a, b)):
            return lambda a, b: operation(a, b)

        def on_integers(a: Any, b: Any) -> Any:
            if not abs(estimate(a * 1.0, b * 1.0)) < 2.0**62:
                raise OverflowError
            return operation(a, b)

        return on_integers

    return checked


_TOO_LARGE = 2.0**63
_ESTIMATES = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "pow": compiled(lambda a, b: a**b if b >= 0 else _TOO_LARGE),
    "lshift": compiled(lambda a, b: a * 2**b if b >= 0 else _TOO_LARGE),
    "rshift": compiled(lambda a, b: 0 if 0 <= b < 64 else _TOO_LARGE),
}
_CHECKED = {
    operation: _checked(operation, estimate)
    for name, estimate in _ESTIMATES.items()
    for operation in (getattr(operator, name), getattr(operator, f"i{name}"))
}


_add = _CHECKED[operator.add]


def _sum(values: Any, start: Any = 0) -> Any:
    total = start
    for value in values:
        total = _add(total, value)
    return total


_checked_sum = compiled(_sum, _nrt=True)


def _with_checked_sum(function: Any) -> Any:
    """Give a function that calls `sum` one that raises on overflow, as Numba's own does not."""
    if not isinstance(function, FunctionType) or "sum" in function.__globals__:
        return function
    inner = [each for each in function.__code__.co_consts if isinstance(each, CodeType)]
    if not any("sum" in code.co_names for code in (function.__code__, *inner)):
        return function
    names = function.__globals__ | {"sum": _checked_sum}
    name, defaults = function.__name__, function.__defaults__
    return FunctionType(function.__code__, names, name, defaults, function.__closure__)


class TakingRecords(Compiled):
    """A function whose arguments may be users' named tuples.

    Classes with the same fields share their code. So a unit may have been made for another class
    than the caller's, such as one that has since been defined again, or a copy from the cache.
    """

    def unit(self, arguments: internals.Types) -> internals.Unit:
        unit = super().unit(arguments)
        return unit if unit.arguments == arguments else _retyped(unit, arguments)


@cache  # Numba knows a unit by its identity.
def _retyped(unit: internals.Unit, arguments: internals.Types) -> internals.Unit:
    return replace(unit, arguments=arguments)


class CheckedFunction(TakingRecords):
    """A user's function, compiled so that it raises wherever its result would not be Python's."""

    operators = _CHECKED
    also_depends_on = (_checked, *_ESTIMATES.values())
