"""Just enough of Push's syntax to tell whether a line is finished, and to colour it."""

import re
from collections.abc import Callable

TOKEN = re.compile(
    r"""(?P<comment>;[^\r\n]*)
      | (?P<literal>"(?:\\.|[^"\\\n])*"? | \\.\w*)
      | (?P<open>[(\[]) | (?P<close>[)\]])
      | (?P<symbol>[^\s();"\[\]\\]+)""",
    re.VERBOSE,
)


def still_open(text: str, depth: int = 0) -> int:
    """Count the brackets that are open after the text. Closing one too many counts as none."""
    for token in TOKEN.finditer(text):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if depth < 0:
            return 0
    return depth


def split_commands(text: str, is_command: Callable[[str], bool]) -> list[str]:
    """Split the text into pieces: each command by itself, and the code between them."""
    pieces: list[list[str]] = []
    depth = 0
    in_command = True
    for line in text.split("\n"):
        if not depth and (in_command or is_command(line)):
            if pieces and not line.strip():
                continue
            in_command = is_command(line)
            pieces.append([])
        pieces[-1].append(line)
        depth = still_open(line, depth)
    return ["\n".join(piece) for piece in pieces]
