"""A program: an immutable piece of Push code."""

import html
from collections.abc import Collection, Iterable
from typing import Protocol

import numpy as np

from push.errors import PushError, whole_number
from push.language.display import code_text, cut
from push.language.opcodes import DEFERRED, EMPTY_VECTOR, LIST
from push.language.tree import NODE, Nodes
from push.pictures.indenting import indented_lists
from push.pictures.svg import LONGEST_LABEL, Label, scrolling, tree_svg

_LONGEST_IN_NOTEBOOK = 5_000  # A notebook shows this many characters of a program's text.


class PooledLiteral(Protocol):
    """A string or vector that nodes refer to. It is freed when nothing refers to this object."""

    def keep(self) -> int:
        """Keep the literal for the life of the process."""


class Notation(Protocol):
    """What a program needs of its dialect in order to give its nodes a meaning."""

    @property
    def name(self) -> str:
        """The dialect's name."""

    @property
    def formal(self) -> bool:
        """Whether code is printed in upper case, with spaces inside its parentheses."""

    def atom_text(self, op: int, value: int) -> str:
        """Return the text of the atom that has this opcode and value."""

    def input_opcodes(self) -> Collection[int]:
        """Return the opcodes of the atoms that read inputs."""

    def literals_in(self, nodes: Nodes) -> tuple[PooledLiteral, ...]:
        """Find the strings and vectors that must stay alive for as long as these nodes do."""


class Program:
    """An immutable piece of Push code: an atom or a list.

    Make one with `push.parse`. `str(program)` gives text that parses back. Programs are hashable,
    and two are equal when they have the same atoms in the same arrangement.

    Args:
        nodes: The points in prefix order. The array becomes read-only.
        dialect: The dialect in which the program is printed and run.
    """

    __slots__ = ("_dialect", "_literals", "_nodes", "_packed")

    def __init__(self, nodes: Nodes, dialect: Notation) -> None:
        nodes.flags.writeable = False
        self._nodes = nodes
        self._dialect = dialect
        self._literals = dialect.literals_in(nodes)
        self._packed = nodes.view(np.uint8).data

    @property
    def nodes(self) -> Nodes:
        """The points in prefix order, as a read-only array that only this process can interpret.

        Copies of the array may outlive the program, so asking for it keeps the program's strings
        and vectors in memory until the process ends. `borrow_nodes` does not.
        """
        self._keep_literals()
        return self._nodes

    @property
    def packed(self) -> memoryview:
        """The same data as `nodes`, as bytes, which join far faster than arrays of records do."""
        self._keep_literals()
        return self._packed

    @property
    def literals(self) -> tuple[PooledLiteral, ...]:
        """Objects that keep the program's strings and vectors in memory while they are held."""
        return self._literals

    @property
    def dialect(self) -> str:
        """The name of the program's dialect: "push1", "push3", "clojush" or "propeller"."""
        return self._dialect.name

    @property
    def size(self) -> int:
        """The number of points. Each atom is a point, and so is each pair of parentheses."""
        return len(self._nodes)

    @property
    def is_list(self) -> bool:
        """Whether the program is a list, and not a single atom."""
        return bool(self._nodes[0]["op"] == LIST)

    @property
    def members(self) -> tuple["Program", ...]:
        """The members of a list, in order. An atom has none."""
        sizes = self._nodes["size"].tolist()
        starts = []
        at = 1
        while at < self.size:
            starts.append(at)
            at += sizes[at]
        return tuple(map(self.subtree, starts))

    def subtree(self, point: int) -> "Program":
        """Return the code at a point.

        Args:
            point: The point's number. Points count depth first, and the whole program is 0.

        Raises:
            PushError: The program has no such point.
        """
        if not 0 <= point < self.size:
            raise PushError(f"a program of {self.size} points has no point {point}")
        return Program(self._nodes[point : point + int(self._nodes["size"][point])], self._dialect)

    def replace(self, point: int, code: "Program") -> "Program":
        """Return a copy of the program with other code in place of the subtree at a point.

        Args:
            point: The number of the point to replace, as in `subtree`.
            code: The code to put there.

        Raises:
            PushError: The program has no such point.
        """
        old = self.subtree(point).size
        nodes = np.concatenate([self._nodes[:point], code._nodes, self._nodes[point + old :]])
        sizes = nodes["size"][:point]
        sizes[np.arange(point) + sizes > point] += code.size - old
        return Program(nodes, self._dialect)

    def truncated(self, points: int) -> "Program":
        """Return the program without its later points.

        Args:
            points: How many points to keep, which must be at least 1.
        """
        if points < 1:
            raise PushError(f"a program has at least 1 point, not {points}")
        if points >= self.size:
            return self
        return Program(first_points(self._nodes, points), self._dialect)

    def atom_texts(self) -> list[str | None]:
        """Return the text of each point in prefix order, with `None` for each list."""
        text_of = self._dialect.atom_text
        return [None if op == LIST else text_of(op, value) for op, _, value in self._nodes.tolist()]

    def indented(self, width: int = 80) -> str:
        """Return the program's text with its lists on indented lines. It parses back.

        Args:
            width: The length that lines keep to, unless a single atom is longer.
        """
        width = whole_number("width", width, 1, 10_000)
        pieces = indented_lists(self._nodes["size"].tolist(), self.atom_texts(), width)
        return "".join(text for _, text in pieces)

    def to_svg(self) -> str:
        """Draw the program as a tree. Of a huge one, the 400 points nearest the root are drawn."""
        title = f"The Push program {code_text(self, 200)}"
        return tree_svg(self._nodes["size"].tolist(), self._label, title)

    def _label(self, point: int) -> Label:
        op, _, value = self._nodes[point].tolist()
        if op == LIST:
            return Label("( )", "list")
        text = cut(self._dialect.atom_text(op, value), LONGEST_LABEL)
        if op in self._dialect.input_opcodes():
            return Label(text, "input")
        return Label(text, "constant" if EMPTY_VECTOR <= op < DEFERRED else "function")

    def _keep_literals(self) -> None:
        for literal in self._literals:
            literal.keep()

    def __str__(self) -> str:
        pieces: list[str] = []
        ends = []  # For each open list, this holds the index of its last point.
        padding = " " if self._dialect.formal else ""
        for at, (op, size, value) in enumerate(self._nodes.tolist()):
            if op == LIST:
                pieces += "(", padding
                ends.append(at + size - 1)
            else:
                pieces += self._dialect.atom_text(op, value), " "
            while ends and ends[-1] == at:
                pieces[-1:] = padding, ")", " "
                ends.pop()
        return "".join(pieces[:-1])

    def __repr__(self) -> str:
        return f"Program({str(self)!r})"

    def _repr_html_(self) -> str:
        text = html.escape(code_text(self, _LONGEST_IN_NOTEBOOK))
        return f"<code>{text}</code>{scrolling(self.to_svg())}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and bytes(self._packed) == bytes(other._packed)

    def __hash__(self) -> int:
        return hash(bytes(self._packed))


def borrow_nodes(programs: Iterable[Program]) -> Nodes:
    """Copy the programs' nodes into one writable array, one program after another.

    The copy is valid only while the caller holds the programs, or their `literals`.
    """
    return np.frombuffer(bytearray().join([program._packed for program in programs]), NODE)


def first_points(nodes: Nodes, count: int) -> Nodes:
    """Copy a tree without its later points."""
    nodes = nodes[:count].copy()
    nodes["size"] = np.minimum(nodes["size"], np.arange(len(nodes), 0, -1))
    return nodes
