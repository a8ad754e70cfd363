"""The REPL without a terminal: no prompts, and each line answered as it arrives."""

import sys
from collections.abc import Iterator

from push.errors import ParseError, PushError
from push.plumbing.commands import BAD_INPUT
from push.plumbing.files import MAX_CHARACTERS
from push.repl.commands import respond
from push.repl.lexing import still_open
from push.repl.session import Console, Quit, Session
from push.saving.header import has_header


def run_repl(session: Session) -> int:
    """Answer each line of standard input. A bad line does not stop this, but sets the status."""
    console = Console()
    status = 0
    for number, text in _entries():
        try:
            session = respond(session, text, console)
        except PushError as error:
            if isinstance(error, ParseError):
                error.line += number - 1
            console.error(error if isinstance(error, ParseError) else f"line {number}: {error}")
            status = BAD_INPUT
        except Quit:
            break
    return status


def _entries() -> Iterator[tuple[int, str]]:
    """Yield each line's number and text, joined to later lines while a parenthesis is open."""
    with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as file:
        try:
            lines = enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 1), ""), 1)
            for number, line in lines:
                # A saved file must be read whole, with its dialect and limits.
                whole = has_header(line)
                parts = [line]
                depth = still_open(line)
                length = len(line)
                while (whole or depth) and length <= MAX_CHARACTERS and (more := next(lines, None)):
                    parts.append(more[1])
                    depth = still_open(more[1], depth)
                    length += len(more[1])
                if length > MAX_CHARACTERS:
                    raise PushError(f"input line {number} is over {MAX_CHARACTERS:,} characters")
                yield number, "".join(parts)
        except UnicodeDecodeError:
            raise PushError("standard input is not UTF-8 text") from None
