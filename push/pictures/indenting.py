"""This module prints trees on indented lines.

Indentation stops growing at a fixed depth, so the text's length is in proportion to the tree's.
"""

from collections.abc import Iterator, Sequence

_DEEPEST = 30
_INDENT = "  "


def outline(sizes: Sequence[int], labels: Sequence[str]) -> str:
    """Put each node on a line of its own, under its parent. A very deep one states its depth."""
    lines = []
    ends: list[int] = []
    for at, label in enumerate(labels):
        while ends and ends[-1] <= at:
            ends.pop()
        depth = f"[depth {len(ends)}] " if len(ends) > _DEEPEST else ""
        lines.append(f"{_margin(len(ends))}{depth}{label}")
        ends.append(at + sizes[at])
    return "\n".join(lines)


def indented_lists(
    sizes: Sequence[int], atoms: Sequence[str | None], width: int
) -> Iterator[tuple[int | None, str]]:
    """Lay out nested lists, and yield each piece of text with its node, or `None` for spacing.

    Atoms fill their lines. A list starts a new line, and stays on it if it is short and flat.

    Args:
        sizes: The size of each node's subtree, in prefix order.
        atoms: The text of each atom, with `None` for each list.
        width: The length that lines keep to where they can.
    """
    open_lists: list[tuple[int, bool]] = []  # Each has its node, and whether it is on one line.
    column = width  # While it is this large, the next atom needs a new line.
    for at, atom in enumerate(atoms):
        margin = _margin(len(open_lists))
        if open_lists and open_lists[-1][1]:
            yield None, " " * (at > open_lists[-1][0] + 1)
        elif atom is not None and column + 1 + len(atom) <= width:
            yield None, " "
            column += 1 + len(atom)
        else:
            yield None, "\n" * (at > 0) + margin
            column = width if atom is None else len(margin) + len(atom)
        yield at, atom or "("
        if atom is None:
            members = atoms[at + 1 : at + min(sizes[at], width + 1)]
            length = len(margin) + 1 + sum(len(member or "") + 1 for member in members)
            is_flat = sizes[at] == 1 or (None not in members and length <= width)
            open_lists.append((at, is_flat))
        while open_lists and open_lists[-1][0] + sizes[open_lists[-1][0]] == at + 1:
            start, is_flat = open_lists.pop()
            yield None, "" if is_flat else f"\n{_margin(len(open_lists))}"
            yield start, ")"
            column = width


def _margin(depth: int) -> str:
    return _INDENT * min(depth, _DEEPEST)
