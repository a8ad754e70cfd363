"""What the compiler is doing, for progress displays and for timings that omit it."""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from push.native.internals import compiler_lock


class _Activity:
    def __init__(self) -> None:
        self.seconds = 0.0  # This is the time spent on compiling and on loading.
        self.current = ""  # This is the name of the kernel that is being compiled.
        self.count = 0  # This many functions and kernels were not in the cache.
        self.quiet = False  # The notice has been given, or is not wanted.

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Count a block as compiling. One thread at a time may be inside such a block."""
        with compiler_lock:
            before = self.seconds
            outer = self.current
            start = time.perf_counter()
            try:
                yield
            finally:
                self.seconds = before + time.perf_counter() - start
                self.current = outer

    @contextmanager
    def working_on(self, name: str) -> Iterator[None]:
        """Note that something is not in the cache, while the block compiles it."""
        self.count += 1
        self.announce()
        collecting = gc.isenabled()
        gc.disable()  # Numba makes so many objects that collecting takes a tenth of its time.
        try:
            with self.timed():
                self.current = self.current or name
                yield
        finally:
            if collecting:
                gc.enable()

    def announce(self) -> None:
        """Say, once, why there is a wait."""
        if not self.quiet:
            self.quiet = True
            print("Compiling for this machine; later runs reuse the result.", file=sys.stderr)


compiling = _Activity()
