"""All that the REPL remembers between lines. The prompt needs it, so it imports no engine."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import typer

from push.language.state import State

if TYPE_CHECKING:
    from push.language.program import Program

MOST_UNDONE = 100


@dataclass(frozen=True)
class Replay:
    """All that it takes to run a line again, step for step."""

    program: Program
    origin: State
    seed: int
    options: dict[str, Any]


@dataclass(frozen=True)
class Session:
    """The REPL's memory after some line.

    Attributes:
        state: The state after the last line that ran to its end.
        settled: Whether the dialect is chosen. Until it is, the first instruction chooses it.
        seed: The seed for the next line, or None to draw one.
        preset: The dialect that the command line asked for, if any.
        options: The options that `:limits` has set.
        breakpoints: The atoms before which a line pauses.
        last: The last line, for running it again.
        paused_at: How many steps into that line the session is paused, if it is.
        earlier: The sessions that `:undo` leads back to, oldest first.
    """

    state: State
    settled: bool
    seed: int | None
    preset: str | None
    options: dict[str, Any] = field(default_factory=dict)
    breakpoints: tuple[str, ...] = ()
    last: Replay | None = None
    paused_at: int | None = None
    earlier: tuple[Session, ...] = ()

    @classmethod
    def empty(cls, dialect: str | None = None, seed: int | None = None) -> Session:
        return cls(State({}, dialect or "push1"), dialect is not None, seed, dialect)

    @property
    def dialect(self) -> str:
        return self.state.dialect

    @property
    def prompt(self) -> str:
        step = "" if self.paused_at is None else f" step {self.paused_at}"
        return f"{self.dialect if self.settled else 'push'}{step}> "

    def after(self, before: Session) -> Session:
        """Return a copy of this session from which `:undo` leads back to `before`."""
        if before.paused_at is not None:  # A whole run is undone at once.
            return replace(self, earlier=before.earlier)
        return replace(self, earlier=(*before.earlier, replace(before, earlier=()))[-MOST_UNDONE:])


class Quit(Exception):
    """The user has asked to leave."""


@dataclass(frozen=True)
class Console:
    """Where a line's output goes. It falls silent once Ctrl-C has abandoned that line."""

    stop: threading.Event = field(default_factory=threading.Event)

    def say(self, text: object) -> None:
        self._write(text)

    def note(self, text: object) -> None:
        self._write(f"note: {text}", fg="yellow")

    def error(self, text: object) -> None:
        self._write(f"error: {text}", fg="red", err=True)

    def _write(self, text: object, err: bool = False, fg: str | None = None) -> None:
        if not self.stop.is_set():
            typer.echo(typer.style(text, fg) if fg else str(text), err=err)
