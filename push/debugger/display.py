"""States and code as people read them, abbreviated to fit."""

import html
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.language.literals import literal_text
from push.language.program import Program
from push.language.state import State
from push.language.tree import Nodes

WIDTH = 100
MOST_BINDINGS = 10
_MORE = "..."


def code_text(code: Program, width: int) -> str:
    """The code's text, cut to `width`, in time that does not grow with the code."""
    if code.size > width:  # each point takes at least one character
        code = Program(first_points(code.nodes, width), dialect_named(code.dialect))
    return cut(str(code), width)


def first_points(nodes: Nodes, count: int) -> Nodes:
    """A copy of a tree without its later points."""
    nodes = nodes[:count].copy()
    nodes["size"] = np.minimum(nodes["size"], np.arange(len(nodes), 0, -1))
    return nodes


def value_text(value: Any, stack: str, dialect: str, width: int = WIDTH) -> str:
    """A stack's item, spelt as its literal and cut to `width`."""
    if isinstance(value, Program):
        return code_text(value, width)
    return cut(item_text(value, stack, dialect), width)


def item_text(value: Any, stack: str, dialect: str) -> str:
    if stack in ("code", "exec", "name", "type"):
        return str(value)
    text = literal_text(value)
    return dialect_named(dialect).cased(text) if isinstance(value, bool) else text


def cut(text: str, width: int) -> str:
    return visible(text if len(text) <= width else text[: width - len(_MORE)] + _MORE)


def visible(text: str) -> str:
    """The text with its control characters spelt out, so that a terminal does not obey them."""
    return text if text.isprintable() else "".join(map(_visible, text))


def _visible(letter: str) -> str:
    return letter if letter.isprintable() else ascii(letter)[1:-1]


def stack_text(top: Sequence[Any], depth: int, stack: str, dialect: str, width: int) -> str:
    """As many of a stack's top items as fit, with the top on the right."""
    shown = _fitting(top, stack, dialect, width)
    hidden = [f"[{depth - len(shown):,} more]"] if depth > len(shown) else []
    return " ".join([*hidden, *reversed(shown)])


def _fitting(items: Sequence[Any], stack: str, dialect: str, width: int) -> list[str]:
    shown: list[str] = []
    left = width
    for item in reversed(items):
        text = value_text(item, stack, dialect, width)
        left -= len(text) + bool(shown)
        if left < 0:
            break
        shown.append(text)
    return shown


def rows(state: State, width: int = WIDTH) -> Iterator[tuple[str, str]]:
    """A label and a text for each part of the state that is not empty."""
    width = max(width - 24, 24)  # room for the label and the count of hidden items
    for stack, items in state.stacks.items():
        if items and stack != "exec":
            yield stack, stack_text(items, len(items), stack, state.dialect, width)
    for (name, table), value in list(state.bindings.items())[-MOST_BINDINGS:]:
        type_ = "" if table == "exec" else f" ({table})"
        yield "bound", f"{cut(name, 40)}{type_} = {code_text(value, width)}"
    if len(state.bindings) > MOST_BINDINGS:
        yield "bound", f"[{len(state.bindings) - MOST_BINDINGS:,} more]"
    if state.quoting or state.quoting_name:
        yield "quoting", "the next point" if state.quoting else "the next name"
    if waiting := state.stacks.get("exec") or state.pending:  # in the order that it will run
        shown = _fitting(waiting, "exec", state.dialect, width)
        hidden = len(waiting) - len(shown)
        yield "next", " ".join(shown) + (f" [{hidden:,} more]" if hidden else "")
    for register, value in state.outputs.items():
        yield register, value_text(value, register, state.dialect, width)
    if state.printed:
        yield "printed", "\n".join(map(visible, state.printed.split("\n")))


def state_text(state: State, width: int = WIDTH) -> str:
    table = list(rows(state, width))
    indent = max((len(label) for label, _ in table), default=0) + 2
    lines = [
        f"{label + ':':<{indent}}" + text.replace("\n", "\n" + " " * indent)
        for label, text in table
    ]
    return "\n".join(lines) or "(all stacks are empty)"


def state_html(state: State) -> str:
    cell = '<td style="text-align: left; white-space: pre-wrap"><code>{}</code></td>'
    body = "".join(
        f"<tr><th>{html.escape(label)}</th>{cell.format(html.escape(text))}</tr>"
        for label, text in rows(state, 2 * WIDTH)
    )
    caption = f"{state.dialect}, {counted(state.steps, 'step')}"
    caption += f"; limits hit: {', '.join(sorted(state.limits_hit))}" if state.limits_hit else ""
    body = body or "<tr><td>all stacks are empty</td></tr>"
    return f"<table><caption>{html.escape(caption)}</caption>{body}</table>"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
