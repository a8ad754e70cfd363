"""Calling a user's Python function from compiled code, with Python's own results.

The function is compiled if Numba can do that. Where the compiled code overflows 64 bits or
raises, the call is made again in Python, which gives the exact answer or the true exception.
"""

import operator
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numba
from numba import types
from numba.core import compiler, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import IRProcessing
from numba.extending import overload

from push.native.cache import compiling
from push.native.compiler import compiled


def callback(function: Callable[..., Any], result: Any) -> Any:
    """Make a compiled `call(arguments)` that takes the GIL and returns `function(*arguments)`."""

    def call(arguments: tuple[Any, ...]) -> Any:
        with numba.objmode(value=result):
            value = function(*arguments)
        return value

    return compiled(call, _nrt=True)


def compile_checked(function: Any, arguments: Sequence[Any]) -> tuple[Any, Any] | None:
    """Compile a function for these types. Return it and its result's type, or None on failure."""
    function = getattr(function, "py_func", function)
    try:
        with compiling.timed():
            fast = numba.njit(tuple(arguments), pipeline_class=_Checked, boundscheck=True)(function)
    except Exception as error:  # Numba raises many kinds of error when it cannot compile.
        cause = next((line for line in str(error).splitlines()[1:] if line.strip()), str(error))
        name = getattr(function, "__name__", function)
        warnings.warn(
            f"Numba cannot compile `{name}`, so it runs slowly, as plain Python: {cause}",
            stacklevel=2,
        )
        return None
    return fast, fast.nopython_signatures[0].return_type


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
            if not abs(estimate(float(a), float(b))) < 2.0**62:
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


@register_pass(mutates_CFG=False, analysis_only=False)
class _CheckArithmetic(FunctionPass):
    _name = "push_check_arithmetic"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in list(block.find_insts(ir.Assign)):
                value = statement.value
                if getattr(value, "op", "") in ("binop", "inplace_binop") and value.fn in _CHECKED:
                    _call_instead(block, statement, _CHECKED[value.fn])
        return True


def _call_instead(block: Any, statement: Any, function: Any) -> None:
    place = statement.loc
    value = statement.value
    name = block.scope.redefine("$checked", place)
    block.body.insert(
        block.body.index(statement), ir.Assign(ir.Global("checked", function, place), name, place)
    )
    statement.value = ir.Expr.call(name, [value.lhs, value.rhs], (), place)


class _Checked(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_CheckArithmetic, IRProcessing)
        passes.finalize()
        return [passes]
