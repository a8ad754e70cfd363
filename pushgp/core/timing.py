"""Timing a run's own work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from push.native.cache import compiling


class _Timed(Protocol):
    seconds: float


@contextmanager
def timed(run: _Timed) -> Iterator[None]:
    """Add the block's time, less any spent compiling, to `run.seconds`."""
    start = time.perf_counter() - compiling.seconds
    yield
    run.seconds += max(0.0, time.perf_counter() - compiling.seconds - start)
