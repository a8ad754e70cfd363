"""Showing a run on standard error while it goes on."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.text import Text

from push.native.cache import compiling

_EVERY_LINE = 100  # past this generation, show a line a second at most


class GenerationTable:
    """A line for each generation."""

    def __init__(self, console: Console, columns: Mapping[str, Callable[[Any], object]]) -> None:
        self._console, self._columns, self._shown_at, self._count = console, columns, 0.0, 0

    def add(self, generation: Any) -> None:
        self._count += 1
        if not self._shown_at:
            self._print(self._columns)
        elif self._count > _EVERY_LINE and time.monotonic() < self._shown_at + 1:
            return
        self._shown_at = time.monotonic()
        self._print(value(generation) for value in self._columns.values())

    def _print(self, cells: Iterable[object]) -> None:
        self._console.out(" ".join(f"{cell!s:>12}" for cell in cells), highlight=False)


@contextmanager
def live_console() -> Iterator[Console]:
    """Standard error, with a last line on a terminal that names what is being compiled."""
    console = Console(stderr=True)

    def status() -> Text:
        return Text(compiling.current and f"compiling {compiling.current}", style="dim")

    with Live(console=console, get_renderable=status, transient=True, redirect_stdout=False):
        yield console
