"""The decorators that compile a function.

Compiled code allocates nothing and counts no references: Python hands it every buffer.
Each function becomes a *unit* of LLVM's code, and only a kernel's unit becomes machine code.
Both are stored under the function's fingerprint.
"""

import importlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache as memoised
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba import config

from push.native import cache, internals, linking, parallel
from push.native.activity import compiling
from push.native.fingerprints import UNKNOWN, digest, fingerprint
from push.native.internals import Types, Unit

Function = TypeVar("Function", bound=Callable[..., Any])

# With bounds checks, pointers are arrays, and returning one needs reference counts.
_OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": bool(config.BOUNDSCHECK)}

# Functions with one fingerprint share their code, whichever closure made them.
_units: dict[str, Unit] = {}
_addresses: dict[str, int] = {}
_entry_points: dict[str, Callable[..., Any]] = {}


class Compiled(internals.Compilable):
    """A function that is compiled, or loaded, for each list of types that it is called with."""

    also_depends_on: tuple[Any, ...] = ()  # These affect its code, and the function lacks them.

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options)
        self._keys: dict[Types, str] = {}

    def key(self, arguments: Types) -> str:
        """Return the name under which the code for these types of argument is stored."""
        if arguments not in self._keys:
            parts = self, arguments, self.also_depends_on
            self._keys[arguments] = digest(_setting() + fingerprint(parts))
        return self._keys[arguments]

    def unit(self, arguments: Types) -> Unit:
        key = self.key(arguments)
        if key not in _units:
            with compiling.timed():
                if stored := _read(f"{key}.unit"):
                    unit = Unit(_symbol(key), arguments, *stored)
                else:
                    unit = self._translate(arguments, key)
                _units.setdefault(key, unit)
        return _units[key]

    def _translate(self, arguments: Types, key: str) -> Unit:
        with compiling.working_on(self.__name__):
            translation = internals.translate(self, arguments, _symbol(key))
            unit = linking.link(translation, _symbol(key), arguments)
            if unit.portable:
                _write(f"{key}.unit", (unit.result, unit.bitcode))
            return unit

    def address(self, arguments: Types) -> int:
        """Return the address of the machine code, which only compiled code can call."""
        with compiling.timed():
            key = self.key(arguments)
            if key not in _addresses:
                code = self._machine_code(arguments, for_python=False)
                _addresses[key] = _load(code, _symbol(key))
            return _addresses[key]

    def entry_point(self, arguments: Types) -> Callable[..., Any]:
        with compiling.timed():
            key = self.key(arguments)
            if key not in _entry_points:
                symbol = _symbol(key)
                code = self._machine_code(arguments, for_python=True)
                address = _load(code, f"py.{symbol}")
                function = internals.python_function(self.__name__, symbol, address, code.objects)
                _entry_points[key] = function
            return _entry_points[key]

    def _machine_code(self, arguments: Types, for_python: bool) -> linking.MachineCode:
        name = _kernel_file(self.key(arguments), for_python)
        if stored := _read(name):
            return linking.MachineCode(*stored)
        with parallel.compiling_kernel(name), compiling.working_on(self.__name__):
            unit = self.unit(arguments)
            wrapper = internals.python_wrapper(self, unit) if for_python else None
            code = linking.machine_code(unit, wrapper)
            if not unit.needs_set_up and not code.local_variables:
                _write(name, tuple(code))
            return code


class _Helper(Compiled):
    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, or that is called by address. It releases the GIL."""
    return cast(Function, Compiled(function, nogil=True))


def compiled(function: Function, **options: Any) -> Function:
    """Compile a helper for kernels. Called from Python, it runs as plain Python."""
    return cast(Function, _Helper(function, **{"forceinline": False, **options}))


def inline(function: Function) -> Function:
    """Compile a small helper into each of its callers."""
    return compiled(function, forceinline=True)


def address_of(function: Any, argument: Any) -> int:
    """Return the address of a one-argument kernel's code, which `primitives.call` can call."""
    return function.address((argument,))


def job_for(function: Any, *examples: Any) -> parallel.Job:
    """Make the job of compiling a kernel, which its module must name, for arguments like these."""
    arguments = tuple(map(numba.typeof, examples))
    return parallel.Job(_compile_named, (function.__module__, function.__name__, arguments))


def _compile_named(module: str, name: str, arguments: Types) -> None:
    getattr(importlib.import_module(module), name).entry_point(arguments)


@memoised
def _setting() -> str:
    """Describe all that decides what code a function gets, besides the function itself."""
    # NumPy's rules for arithmetic change only with its major version. Its minor versions
    # change how Numba compiles a few array functions, none of which our kernels use.
    versions = numba.__version__, llvmlite.__version__, np.__version__.partition(".")[0]
    choices = config.BOUNDSCHECK, config.OPT, config.LOOP_VECTORIZE, config.SLP_VECTORIZE
    compiler = [inspect.getsource(module) for module in (internals, linking)]
    return digest(
        f"{sys.implementation.cache_tag}{versions}{choices}{internals.processor()}{compiler}"
    )


def _symbol(key: str) -> str:
    name = f"push_{key.removesuffix(UNKNOWN)}"
    return f"_ZN{len(name)}{name}E"  # Numba expects names in the style of C++.


def _kernel_file(key: str, for_python: bool) -> str:
    return f"{key}{'.py' * for_python}.kernel"


def _read(name: str) -> Any:
    if UNKNOWN not in name and (contents := cache.read(name)):
        with suppress(Exception):  # It may name a class that has since been moved.
            return internals.deserialise(contents)
    return None


def _write(name: str, value: Any) -> None:
    if UNKNOWN not in name:
        cache.write(name, internals.serialise(value))


def _load(code: linking.MachineCode, symbol: str) -> int:
    if code.needs_runtime:
        internals.start_runtime()
    address = internals.load(code.object_code, symbol)
    internals.prepare_environments(code.local_variables)
    return address
