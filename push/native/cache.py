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
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from push.errors import PushError
from push.plumbing.files import write_bytes

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_OUR_PACKAGES = ("push", "pushgp", "cgp")


class _Activity:
    """Records what the compiler is doing, for progress displays and for timings that omit it."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.current = ""
        self._announced = False

    @contextmanager
    def timed(self) -> Iterator[None]:
        with global_compiler_lock:
            before = self.seconds
            outer = self.current
            start = time.perf_counter()
            try:
                yield
            finally:
                self.seconds = before + time.perf_counter() - start
                self.current = outer

    def announce(self, name: str) -> None:
        self.current = name
        if not self._announced:
            self._announced = True
            print("Compiling for this machine; later runs reuse the result.", file=sys.stderr)


compiling = _Activity()


class DiskCache(NullCache):
    """Keeps one file for each fingerprint, so that processes never write over each other.

    A file starts with a checksum of the rest, because running damaged machine code would crash
    the process. A damaged file, or nowhere to keep one, only means compiling again.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if numba.config.BOUNDSCHECK:
            target_context.refresh()  # Checked code calls Numba's runtime, which this starts.
        name = self._file_name(sig)
        for folder in cache_folders():
            with suppress(Exception):
                stored = (folder / name).read_bytes()
                checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
                if checksum == _checksum(name, payload):
                    return CompileResult._rebuild(target_context, *serialize.loads(payload))
        compiling.announce(self._dispatcher.__name__)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        if data.library.has_dynamic_globals:  # Its code holds addresses from this process.
            return
        name = self._file_name(sig)
        payload = serialize.dumps(data._reduce())
        for folder in cache_folders():
            with suppress(OSError, PushError):
                folder.mkdir(parents=True, exist_ok=True)
                write_bytes(folder / name, _checksum(name, payload) + payload)
                return

    def _file_name(self, signature: Any) -> str:
        processor = self._dispatcher.targetctx.codegen().magic_tuple()
        # NumPy's rules for arithmetic change only with its major version. Its minor versions
        # change how Numba compiles a few array functions, none of which our kernels use.
        numpy_major = np.__version__.partition(".")[0]
        versions = sys.implementation.cache_tag, numba.__version__, numpy_major
        setting = versions, numba.config.BOUNDSCHECK, processor, signature
        return _digest(f"{setting}{fingerprint(self._dispatcher)}") + ".kernel"


def cache_folders() -> list[Path]:
    """List the folders that hold kernels. A new kernel goes in the first that can be written."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "pushgp")]
    return [Path(__file__).with_name("__pycache__"), user_cache_path("pushgp", appauthor=False)]


def _checksum(name: str, payload: bytes) -> bytes:
    return hashlib.sha256(name.encode() + payload).digest()


_known: dict[FunctionType, str] = {}


def fingerprint(value: Any) -> str:
    """Return text that changes whenever code compiled from `value` could."""
    if hasattr(value, "py_func"):
        return f"{fingerprint(value.py_func)}{value.targetoptions}"
    if hasattr(value, "cache_info"):  # A memoised function's repr has an address in it.
        return fingerprint(value.__wrapped__)
    if hasattr(value, "_defn"):  # This is one of Numba's intrinsics.
        return fingerprint(value._defn)
    if isinstance(value, FunctionType):
        return _function_fingerprint(value)
    if isinstance(value, type) and value.__module__.startswith(_OUR_PACKAGES):
        members = [getattr(value, name) for name in vars(value) if not name.startswith("_")]
        methods = [member for member in members if isinstance(member, FunctionType)]
        return f"{value!r}{getattr(value, '_fields', '')}{fingerprint(methods)}"
    if is_dataclass(value):  # The name `math.sin` seems to reach the instruction `sin`, for one.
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
        _known[function] = f"{function.__module__}.{function.__qualname__}"  # This ends any cycle.
        if not function.__module__.startswith(("numba.", "numpy.", "llvmlite.")):
            names = _names(function.__code__)
            used = [function.__globals__[name] for name in names if name in function.__globals__]
            used += [cell.cell_contents for cell in function.__closure__ or ()]
            for value in used:  # The list grows, so as to reach `package.module.name`.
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
