"""Sharing a range of work among threads. Kernels release the GIL, so threads run in parallel."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextvars import ContextVar
from typing import Self

from push.errors import whole_number

MAX_WORKERS = 1024

# Ctrl-C reaches only the main thread. Another thread names here the event that stands for it.
interruption: ContextVar[threading.Event | None] = ContextVar("interruption", default=None)


def count_workers(workers: int | None) -> int:
    """The number asked for or, for `None`, the cores that this process may use."""
    if workers is not None:
        return whole_number("workers", workers, 1, MAX_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Stop(threading.Event):
    """It also counts as set once the thread that made it is interrupted."""

    def __init__(self) -> None:
        super().__init__()
        self._outer = interruption.get()

    def is_set(self) -> bool:
        return super().is_set() or (self._outer is not None and self._outer.is_set())


class Workers:
    """Threads that last for a `with` block. `stop` tells them to give up, as after Ctrl-C."""

    def __init__(self, count: int | None) -> None:
        self.count = count_workers(count)
        self.stop = _Stop()
        self._pool = ThreadPoolExecutor(self.count) if self.count > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.stop.set()
        if self._pool:
            self._pool.shutdown()

    def share(self, work: Callable[[range], None], total: int, least: int = 1) -> None:
        """Call `work` on parts of `range(total)`, of at least `least` items where there are two."""
        parts = min(self.count, total // least)
        if not self._pool or parts < 2:
            work(range(total))
        else:
            bounds = [total * part // parts for part in range(parts + 1)]
            futures = [self._pool.submit(work, part) for part in map(range, bounds, bounds[1:])]
            for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                future.result()
        if self.stop.is_set():
            raise CancelledError  # the work may be half done
