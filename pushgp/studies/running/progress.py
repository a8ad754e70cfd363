"""Showing on standard error how many runs have finished."""

import time
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from push.native.cache import compiling

_LOG_SECONDS = 10  # between lines of progress, where there is no terminal for a bar


class RunsBar:
    """Finished runs and the time left: a bar on a terminal, and else a line now and then."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._lanes = total, 0, 1
        self._start: tuple[float, int] | None = None
        self._left, self._logged_at = "", time.monotonic()
        self.live = Live(
            console=Console(stderr=True),
            get_renderable=self._render,
            transient=True,
            redirect_stdout=False,
        )

    def update(self, finished: Sized, lanes: int) -> None:
        done, now = len(finished), time.monotonic() - compiling.seconds
        if self._start is None or not lanes:
            self._start = now, done
        elif done > self._done:
            seconds = (now - self._start[0]) / (done - self._start[1]) * (self._total - done)
            self._left = f", {timedelta(seconds=round(max(0, seconds)))} left"
        self._done, self._lanes = done, lanes
        if not self.live.console.is_terminal and time.monotonic() > self._logged_at + _LOG_SECONDS:
            self._logged_at = time.monotonic()
            self.live.console.out(self._status(), highlight=False)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Take the bar away while something is printed."""
        if self.live.console.is_terminal:
            self.live.stop()
        yield
        self.live.start()

    def _status(self) -> str:
        note = compiling.current and f", compiling {compiling.current}"
        note = (note or self._left) if self._lanes else ", waiting for workers"
        return f"{self._done:,} of {self._total:,} runs{note}"

    def _render(self) -> Table:
        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(self._total, self._done, width=30), Text(self._status()))
        return line


@contextmanager
def progress_bar(total: int) -> Iterator[RunsBar]:
    bar = RunsBar(total)
    with bar.live:
        yield bar
