"""A disk cache for kernels that cannot serve stale code.

Numba's own cache notices changes to a kernel's file only, and never hits for a closure over
compiled functions. This one files each kernel under a fingerprint of all that goes into it.
"""

import hashlib
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, NullCache
from numba.core.compiler_lock import global_compiler_lock

_OUR_PACKAGES = ("push", "pushgp", "cgp")


class _Activity:
    """What the compiler is doing, for progress displays and for timings that leave it out."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.current = ""
        self._announced = False

    @contextmanager
    def timed(self) -> Iterator[None]:
        with global_compiler_lock:
            before, outer, start = self.seconds, self.current, time.perf_counter()
            try:
                yield
            finally:
                self.seconds, self.current = before + time.perf_counter() - start, outer

    def announce(self, name: str) -> None:
        self.current = name
        if not self._announced:
            self._announced = True
            print("Compiling for this machine; later runs reuse the result.", file=sys.stderr)


compiling = _Activity()


class DiskCache(NullCache):
    """One pair of files for each fingerprint, so that processes never write over each other."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        found = None
        if numba.config.BOUNDSCHECK:
            target_context.refresh()  # checked code calls Numba's runtime, which this starts
        # A damaged file, or nowhere to keep one, only means compiling again.
        with suppress(Exception):
            # The public `load_overload` first imports the whole compiler, which takes 0.4 s.
            found = self._files(sig)._load_overload(sig, target_context)
        if found is None:
            compiling.announce(self._dispatcher.__name__)
        return found

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, RuntimeError):
            files = self._files(sig)
            files.flush()
            files.save_overload(sig, data)

    def _files(self, signature: Any) -> Any:
        processor = self._dispatcher.targetctx.codegen().magic_tuple()
        setting = numba.__version__, numba.config.BOUNDSCHECK, processor, signature
        stand_in = FunctionType(_anchor.__code__, {})
        stand_in.__qualname__ = "kernel-" + _digest(f"{setting}{fingerprint(self._dispatcher)}")
        return FunctionCache(stand_in)


def _anchor() -> None:
    """Numba keeps the files beside this function's source or, if it cannot, in the user's cache."""


_known: dict[FunctionType, str] = {}


def fingerprint(value: Any) -> str:
    """Text that changes whenever code compiled from `value` could."""
    if hasattr(value, "py_func"):
        return f"{fingerprint(value.py_func)}{value.targetoptions}"
    if hasattr(value, "cache_info"):  # a memoised function, whose repr has an address in it
        return fingerprint(value.__wrapped__)
    if hasattr(value, "_defn"):  # an intrinsic
        return fingerprint(value._defn)
    if isinstance(value, FunctionType):
        return _function_fingerprint(value)
    if isinstance(value, type) and value.__module__.startswith(_OUR_PACKAGES):
        members = [getattr(value, name) for name in vars(value) if not name.startswith("_")]
        methods = [member for member in members if isinstance(member, FunctionType)]
        return f"{value!r}{getattr(value, '_fields', '')}{fingerprint(methods)}"
    if is_dataclass(value):  # such as the instruction `sin`, which `math.sin` seems to name
        return fingerprint([*vars(value).values()])
    if isinstance(value, CodeType):
        return f"{value.co_code!r}{value.co_names}{fingerprint(value.co_consts)}"
    if isinstance(value, tuple | list):
        return f"({','.join(map(fingerprint, value))})"
    if isinstance(value, frozenset):
        return str(sorted(map(fingerprint, value)))
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{value.tobytes()!r}"
    if isinstance(value, ModuleType):
        return value.__name__
    return f"{value!r}{getattr(value, '_fields', '')}"


def _function_fingerprint(function: FunctionType) -> str:
    if function not in _known:
        _known[function] = f"{function.__module__}.{function.__qualname__}"  # ends any cycle
        if not function.__module__.startswith(("numba.", "numpy.", "llvmlite.")):
            names = _names(function.__code__)
            used = [function.__globals__[name] for name in names if name in function.__globals__]
            used += [cell.cell_contents for cell in function.__closure__ or ()]
            for value in used:  # grows, to reach `package.module.name`
                if isinstance(value, ModuleType) and value.__name__.startswith(_OUR_PACKAGES):
                    used += [vars(value)[name] for name in names if name in vars(value)]
            parts = function.__code__, function.__defaults__, used
            _known[function] = _digest(fingerprint(parts))
    return _known[function]


def _names(code: CodeType) -> list[str]:
    nested = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for inner in nested for name in _names(inner))]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
