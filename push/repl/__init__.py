"""The REPL. A line turns one immutable session into the next, so a failed line loses nothing."""

import sys

from push.errors import whole_number
from push.repl.session import Session


def start(dialect: str | None, seed: int | None) -> int:
    """Run the REPL on standard input, and give the exit status."""
    if dialect is not None:
        from push.dialects import dialect_named

        dialect = dialect_named(dialect).name
    if seed is not None:
        seed = whole_number("seed", seed, 0, 2**63 - 1)
    session = Session.empty(dialect, seed)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from push.repl.terminal import run_repl
    else:
        from push.repl.piped import run_repl
    return run_repl(session)
