"""The debugger's commands. Each replays the paused line, so that a session holds no machine."""

from dataclasses import replace

from push.debugger.debugger import Debugger
from push.debugger.explaining import same_operation, spelt_like
from push.dialects import DIALECTS, dialect_named
from push.dialects.clojure import listed_spelling
from push.dialects.dialect import CLOJURE_LITERALS, fold
from push.errors import PushError, unknown
from push.repl.running import breakpoints, debugger_for, show_position, with_line
from push.repl.session import Console, Session

_MOST_SHOWN = 50  # With a larger count, `:step` moves without tracing.


def debug(session: Session, text: str, console: Console) -> Session:
    session = _from_start(session, text, console)
    return show_position(session, debugger_for(session, console), console)


def trace(session: Session, text: str, console: Console) -> Session:
    if text or session.paused_at is None:
        session = _from_start(session, text, console)
    debugger = debugger_for(session, console)
    for step in debugger.trace():
        console.say(step)
    return show_position(session, debugger, console)


def _from_start(session: Session, text: str, console: Console) -> Session:
    if text:
        return with_line(session, text, console)
    return session if session.paused_at is None else replace(session, paused_at=0)


def step(session: Session, text: str, console: Console) -> Session:
    debugger = _paused(session, console)
    count = _count(text)
    if count > _MOST_SHOWN:
        debugger.step(count)
    else:
        for _, taken in zip(range(count), debugger.trace(), strict=False):
            console.say(taken)
    return show_position(session, debugger, console)


def back(session: Session, text: str, console: Console) -> Session:
    return show_position(session, _paused_or_ended(session, console).back(_count(text)), console)


def resume(session: Session, text: str, console: Console) -> Session:
    return show_position(session, _paused(session, console).resume(breakpoints(session)), console)


def rewind(session: Session, text: str, console: Console) -> Session:
    debugger = _paused_or_ended(session, console)
    return show_position(session, debugger.rewind(breakpoints(session)), console)


def stop(session: Session, text: str, console: Console) -> Session:
    return show_position(session, _paused(session, console), console, stop=True)


def _paused(session: Session, console: Console) -> Debugger:
    if session.paused_at is None:
        raise PushError("nothing is paused; start with :debug CODE, or :debug for the last line")
    return debugger_for(session, console)


def _paused_or_ended(session: Session, console: Console) -> Debugger:
    """Going back works from the end of the last line too."""
    debugger = debugger_for(session, console)
    if session.paused_at is None:
        debugger.go_to(session.state.steps).forget_notes()
    return debugger


def _count(text: str) -> int:
    if text and not (text.isdecimal() and len(text) < 19):
        raise PushError(f"give a number of steps, not {text!r:.40}")
    return int(text or 1)


def add_breakpoints(session: Session, text: str, console: Console) -> Session:
    for name in text.split():
        _check_breakpoint(_folded(name), session, console)
    return _with_breakpoints(session, [*session.breakpoints, *map(_folded, text.split())], console)


def _folded(text: str) -> str:
    return text if text.startswith(CLOJURE_LITERALS) else fold(text)


def _check_breakpoint(name: str, session: Session, console: Console) -> None:
    dialects = [dialect_named(session.dialect)] if session.settled else list(DIALECTS.values())
    if any(listed_spelling(name) in dialect.words for dialect in dialects):
        return
    Debugger("", dialect=session.dialect).resume([name])  # This refuses what is not an atom.
    if alike := same_operation(name, dialects[0]) or spelt_like(name, dialects[0]):
        console.note(f"`{name}` is not an instruction; did you mean `{alike[0]}`?")


def remove_breakpoints(session: Session, text: str, console: Console) -> Session:
    names = [_folded(name) for name in text.split()] or session.breakpoints
    for name in names:
        if name not in session.breakpoints:
            raise unknown("breakpoint", name, session.breakpoints or ["none"])
    return _with_breakpoints(session, [b for b in session.breakpoints if b not in names], console)


def _with_breakpoints(session: Session, names: list[str], console: Console) -> Session:
    shown = " ".join(map(dialect_named(session.dialect).cased, dict.fromkeys(names)))
    console.say(f"breakpoints: {shown or 'none'}")
    return replace(session, breakpoints=tuple(dict.fromkeys(names)))
