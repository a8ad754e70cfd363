"""Showing a run on standard error while it goes on."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.text import Text

from push.native.cache import compiling

_EVERY_LINE = 100  # After this many generations, at most one line is shown each second.
_WIDTH = 12


class GenerationTable:
    """A line for each generation, with the given columns and then the run's metrics."""

    def __init__(self, console: Console, columns: Mapping[str, Callable[[Any], object]]) -> None:
        self._console = console
        self._columns = columns
        self._headings: list[str] = []
        self._shown_at = 0.0
        self._count = 0

    def add(self, generation: Any) -> None:
        self._count += 1
        metrics = getattr(generation, "metrics", {})
        if (headings := [*self._columns, *metrics]) != self._headings:
            self._headings = headings
            self._print(headings)
        elif self._count > _EVERY_LINE and time.monotonic() < self._shown_at + 1:
            return
        self._shown_at = time.monotonic()
        cells = [value(generation) for value in self._columns.values()]
        self._print(cells + [f"{value:.6g}" for value in metrics.values()])

    def _print(self, cells: Iterable[object]) -> None:
        widths = (max(_WIDTH, len(heading)) for heading in self._headings)
        line = " ".join(str(cell).rjust(width) for cell, width in zip(cells, widths, strict=True))
        self._console.out(line, highlight=False)


@contextmanager
def live_console() -> Iterator[Console]:
    """Give a console on standard error. On a terminal, its last line says what is compiling."""
    console = Console(stderr=True)

    def status() -> Text:
        return Text(compiling.current and f"compiling {compiling.current}", style="dim")

    with Live(console=console, get_renderable=status, transient=True, redirect_stdout=False):
        yield console
