"""The decorators that compile a function.

Compiled code allocates nothing and counts no references: Python hands it every buffer.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import config, types
from numba.core.registry import CPUDispatcher

from push.native.cache import DiskCache, compiling

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
if config.BOUNDSCHECK:  # Pointers are then arrays, and returning one needs reference counts.
    _OPTIONS["_nrt"] = True


class _Dispatcher(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would otherwise compile the function again for each constant passed to it.
        template, python, args, kws = super().get_call_template([*map(types.unliteral, args)], kws)
        template.cases = [self.overloads[tuple(args)].signature]  # Never take a near match.
        return template, python, args, kws

    def compile(self, sig: Any) -> Any:
        with compiling.timed():
            return super().compile(sig)


class _Helper(_Dispatcher):
    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)

    def add_overload(self, cres: Any) -> None:
        # Each helper has a global that its callers would all keep, and pay for when they load.
        module = cres.library._get_module_for_linking()
        name = self.targetctx.get_env_name(cres.fndesc)
        module.get_global_variable(name).linkage = "linkonce_odr"
        super().add_overload(cres)


def kernel(function: Function, *, cache: bool = True) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = _Dispatcher(function, targetoptions=_OPTIONS | {"nogil": True})
    if cache:
        dispatcher._cache = DiskCache(dispatcher)
    return cast(Function, dispatcher)


def compiled(function: Function, **options: bool) -> Function:
    """Compile a helper for kernels. Called from Python, it runs as plain Python."""
    options = {"no_cpython_wrapper": True, "forceinline": False, **options}
    return cast(Function, _Helper(function, targetoptions=_OPTIONS | options))


def inline(function: Function) -> Function:
    """Compile a small helper into each of its callers."""
    return compiled(function, forceinline=True)


def address_of(function: Any, argument: Any) -> int:
    """Return the address of a one-argument kernel's code, which `primitives.call` can call."""
    function.compile((argument,))
    result = function.overloads[argument,]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
