"""Showing on standard error how many runs have finished."""

import math
import time
from collections.abc import Iterator, Sized
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from push.native.cache import compiling

_LOG_SECONDS = 10  # The time between lines of progress, where there is no terminal for a bar.


class RunsBar:
    """The finished runs and the time left: a bar on a terminal, and else a line now and then."""

    def __init__(self, total: int) -> None:
        console = Console(stderr=True)
        self.progress = Progress(
            BarColumn(30),
            TextColumn("{task.description}", markup=False),
            console=console,
            get_time=lambda: time.monotonic() - compiling.seconds,
            speed_estimate_period=math.inf,  # One run can take hours.
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self._task = self.progress.add_task("", total=total, start=False)
        self._logged_at = time.monotonic()

    def update(self, finished: Sized, runs_at_once: int) -> None:
        (task,) = self.progress.tasks
        if not task.started:  # Runs that a resumed folder already had say nothing about speed.
            self.progress.reset(self._task, completed=len(finished))
        self.progress.update(self._task, completed=len(finished))
        status = f"{len(finished):,} of {task.total:,} runs"
        if not runs_at_once:
            status += ", waiting for workers"
        elif compiling.current:
            status += f", compiling {compiling.current}"
        elif task.time_remaining is not None:
            status += f", {timedelta(seconds=task.time_remaining)} left"
        self.progress.update(self._task, description=status)
        if self.progress.disable and time.monotonic() > self._logged_at + _LOG_SECONDS:
            self._logged_at = time.monotonic()
            self.progress.console.out(status, highlight=False)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Take the bar away while something is printed."""
        if self.progress.disable:
            yield
            return
        self.progress.stop()
        yield
        self.progress.start()


@contextmanager
def progress_bar(total: int) -> Iterator[RunsBar]:
    bar = RunsBar(total)
    with nullcontext() if bar.progress.disable else bar.progress:
        yield bar
