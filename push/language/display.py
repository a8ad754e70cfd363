"""Code, values and stacks as people read them, abbreviated to fit.

The REPL's first prompt must not wait for NumPy, so this module does not import it.
"""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from push.errors import PushError
from push.language.literals import literal_text

if TYPE_CHECKING:
    from push.language.program import Program

FORMAL_DIALECT = "push3"  # It is printed in upper case, with spaces inside its parentheses.
WIDTH = 100
_ELLIPSIS = "..."


def code_text(code: Program, width: int) -> str:
    """Return the code's text, cut to `width`, in time that does not grow with the code."""
    return cut(str(code.truncated(width)), width)  # Each point takes at least one character.


def value_text(value: Any, stack: str, dialect: str, width: int = WIDTH) -> str:
    """Write a stack's item as its literal, cut to `width`."""
    if stack in ("code", "exec") and hasattr(value, "truncated"):
        return code_text(value, width)
    try:
        return cut(item_text(value, stack, dialect), width)
    except PushError:  # It is of a user's type, and has no literal.
        return cut(repr(value), width)


def item_text(value: Any, stack: str, dialect: str) -> str:
    """Write a stack's item as its literal, in full."""
    if stack in ("code", "exec", "name", "type"):
        return str(value)
    text = literal_text(value)
    return text.upper() if isinstance(value, bool) and dialect == FORMAL_DIALECT else text


def cut(text: str, width: int) -> str:
    """Shorten the text to `width` characters, and spell out its control characters."""
    return visible(text if len(text) <= width else text[: width - len(_ELLIPSIS)] + _ELLIPSIS)


def visible(text: str) -> str:
    """Spell out the text's control characters, so that a terminal does not obey them."""
    return text if text.isprintable() else "".join(map(_visible, text))


def _visible(letter: str) -> str:
    return letter if letter.isprintable() else ascii(letter)[1:-1]


def stack_text(top: Sequence[Any], depth: int, stack: str, dialect: str, width: int) -> str:
    """Write as many of a stack's top items as fit, with the top on the right."""
    shown = items_that_fit(top, stack, dialect, width)
    hidden = [f"[{depth - len(shown):,} more]"] if depth > len(shown) else []
    return " ".join([*hidden, *reversed(shown)])


def items_that_fit(items: Sequence[Any], stack: str, dialect: str, width: int) -> list[str]:
    """Write a stack's items from the top down, until they would be wider than `width` together."""
    shown: list[str] = []
    left = width
    for item in reversed(items):
        text = value_text(item, stack, dialect, width)
        left -= len(text) + bool(shown)
        if left < 0:
            break
        shown.append(text)
    return shown


def table_text(rows: Sequence[tuple[str, str]]) -> str:
    """Lay out pairs of a label and a text as lines, with the texts aligned."""
    indent = max((len(label) for label, _ in rows), default=0) + 2
    return "\n".join(
        f"{label + ':':<{indent}}" + text.replace("\n", "\n" + " " * indent) for label, text in rows
    )


def table_html(rows: Iterable[tuple[str, str]], caption: str, if_empty: str) -> str:
    """Lay out pairs of a label and a text as an HTML table, in which all of them stay text."""
    cell = '<td style="text-align: left; white-space: pre-wrap"><code>{}</code></td>'
    body = "".join(
        f"<tr><th>{html.escape(label)}</th>{cell.format(html.escape(text))}</tr>"
        for label, text in rows
    )
    body = body or f"<tr><td>{html.escape(if_empty)}</td></tr>"
    return f"<table><caption>{html.escape(caption)}</caption>{body}</table>"


def counted(count: int, noun: str) -> str:
    """Write a count and its noun, as in "1 step" and "2,000 steps"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
