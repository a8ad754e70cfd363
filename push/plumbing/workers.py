"""Sharing a range of work among threads. Kernels release the GIL, so threads run in parallel."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar, Token
from typing import Self

from push.errors import whole_number

MAX_WORKERS = 1024
_LEAST_SHARE = 50_000  # less work than this is done before a thread has woken
_MOST_AT_ONCE = 2**22

# Ctrl-C reaches only the main thread. Another thread names here the event that stands for it.
interruption: ContextVar[threading.Event | None] = ContextVar("interruption", default=None)


def count_workers(workers: int | None) -> int:
    """Give the number asked for or, for `None`, the cores that this process may use."""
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
    """Some threads to share work among. They start when needed, and end with this object.

    `stop` is set while they should give up, as after Ctrl-C. Inside `with workers:`, they are
    the ones that `in_parts` uses.
    """

    def __init__(self, count: int | None) -> None:
        self.count = count_workers(count)
        self.stop = _Stop()
        self._pool = ThreadPoolExecutor(self.count) if self.count > 1 else None
        self._tokens: list[Token[Workers | None]] = []

    def __enter__(self) -> Self:
        self._tokens.append(_current.set(self))
        return self

    def __exit__(self, *raised: object) -> None:
        _current.reset(self._tokens.pop())

    def share(self, work: Callable[[range], None], total: int, least: int = 1) -> None:
        """Call `work` on parts of `range(total)`, of at least `least` items where there are two."""
        parts = min(self.count, total // least)
        if not self._pool or parts < 2:
            work(range(total))
        else:
            bounds = [total * part // parts for part in range(parts + 1)]
            self._wait([self._pool.submit(work, part) for part in map(range, bounds, bounds[1:])])
        if self.stop.is_set():
            raise CancelledError  # the work may be half done

    def _wait(self, futures: list[Future[None]]) -> None:
        """Wait for all the parts. After a failure or Ctrl-C, the other parts are stopped first."""
        try:
            for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                future.result()
        except BaseException:
            self.stop.set()
            wait(futures)
            self.stop.clear()
            raise


_current: ContextVar[Workers | None] = ContextVar("workers", default=None)


def current_workers() -> Workers:
    """Give the workers of the innermost `with` block, or else this thread alone."""
    return _current.get() or Workers(1)


def in_parts(work: Callable[[range], None], total: int, cost: int) -> None:
    """Call `work` on parts of `range(total)`, on the current workers.

    `cost` is the work for one item, where 1 is about the time that breeding one node takes. It
    decides whether threads are worth waking, and how much is done between checks for Ctrl-C.
    """
    workers = current_workers()
    step = max(1, _MOST_AT_ONCE // cost)

    def work_in_steps(share: range) -> None:
        for start in share[::step]:
            if not workers.stop.is_set():
                work(range(start, min(start + step, share.stop)))

    workers.share(work_in_steps, total, 1 + _LEAST_SHARE // cost)
