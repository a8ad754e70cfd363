"""What the compiler is doing, for progress displays and for timings that omit it."""

import gc
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from push.native.internals import compiler_lock

_BAR_WIDTH = 20


class _Activity:
    def __init__(self) -> None:
        self.seconds = 0.0  # This is the time spent on compiling and on loading.
        self.count = 0  # This many functions and kernels were not in the cache.
        self._name = ""
        self._left: Callable[[], int] | None = None
        self._total = 0
        self._announced = False

    @property
    def current(self) -> str:
        """What is being compiled, if anything is, after a bar if it is known what is left."""
        left = self._left() if self._name and self._left else 0
        if not left:
            return self._name
        filled = _BAR_WIDTH * (self._total - left) // self._total
        return f"[{'#' * filled:.<{_BAR_WIDTH}}] {left:,} left: {self._name}"

    def follow(self, left: Callable[[], int] | None, total: int) -> None:
        """Show how many of `total` jobs are `left` from now on."""
        self._total = total or 1
        self._left = left

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Count a block as compiling. One thread at a time may be inside such a block."""
        with compiler_lock:
            before = self.seconds
            start = time.perf_counter()
            try:
                yield
            finally:
                self.seconds = before + time.perf_counter() - start

    @contextmanager
    def working_on(self, name: str) -> Iterator[None]:
        """Note that something is not in the cache, while the block compiles it."""
        with self.timed():
            self.count += 1
            if self._name:
                yield
                return
            self._announce()
            self._name = name
            try:
                with _without_collecting(), self._bar():
                    yield
            finally:
                self._name = ""

    def _announce(self) -> None:
        if not self._announced:
            self._announced = True
            print("Compiling for this machine; later runs reuse the result.", file=sys.stderr)

    @contextmanager
    def _bar(self) -> Iterator[None]:
        """Draw the bar on a terminal. A display that has taken the stream over shows `current`."""
        stream = sys.stderr
        if not (self._left and stream is sys.__stderr__ and stream and stream.isatty()):
            yield
            return
        line = f"compiling {self.current}"[: shutil.get_terminal_size().columns - 1]
        print(line, end="\r", file=stream, flush=True)
        try:
            yield
        finally:
            print(" " * len(line), end="\r", file=stream, flush=True)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Pause the garbage collector, which would otherwise take a tenth of Numba's time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


compiling = _Activity()
