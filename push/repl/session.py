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
    state: State  # after the last line that ended
    settled: bool  # until then, the first instruction typed chooses the dialect
    seed: int | None  # for the next line; None draws one
    preset: str | None  # the dialect asked for on the command line
    options: dict[str, Any] = field(default_factory=dict)
    breakpoints: tuple[str, ...] = ()
    last: Replay | None = None
    paused_at: int | None = None  # steps into `last`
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
        """This session, such that `:undo` leads back to `before`."""
        if before.paused_at is not None:  # a whole run is undone at once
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
