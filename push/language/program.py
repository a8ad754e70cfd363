"""A program: an immutable piece of Push code."""

import html
from typing import TYPE_CHECKING, Any

import numpy as np

from push.errors import PushError
from push.language.opcodes import LIST
from push.language.tree import Nodes

if TYPE_CHECKING:
    from push.dialects import Dialect


class Program:
    """An immutable piece of Push code: an atom or a list. `str` gives text that parses back."""

    __slots__ = ("_dialect", "_nodes", "_packed")

    def __init__(self, nodes: Nodes, dialect: "Dialect") -> None:
        nodes.flags.writeable = False
        self._nodes, self._dialect = nodes, dialect
        self._packed = nodes.view(np.uint8).data

    @property
    def packed(self) -> memoryview:
        """The nodes as bytes, which join far faster than arrays of records do."""
        return self._packed

    @property
    def nodes(self) -> Nodes:
        """The points in prefix order, as `tree.py` describes. Opcodes belong to this process."""
        return self._nodes

    @property
    def dialect(self) -> str:
        return self._dialect.name

    @property
    def size(self) -> int:
        """The number of points: atoms and pairs of parentheses."""
        return len(self._nodes)

    @property
    def is_list(self) -> bool:
        return bool(self._nodes[0]["op"] == LIST)

    @property
    def members(self) -> tuple["Program", ...]:
        """A list's members. An atom has none."""
        sizes, at, starts = self._nodes["size"].tolist(), 1, []
        while at < self.size:
            starts.append(at)
            at += sizes[at]
        return tuple(map(self.subtree, starts))

    def subtree(self, point: int) -> "Program":
        """The code at a point. Points count depth first, with the whole program as 0."""
        if not 0 <= point < self.size:
            raise PushError(f"a program of {self.size} points has no point {point}")
        return Program(self._nodes[point : point + int(self._nodes["size"][point])], self._dialect)

    def replace(self, point: int, code: "Program") -> "Program":
        """A copy with `code` in place of the subtree at a point."""
        old = self.subtree(point).size
        nodes = np.concatenate([self._nodes[:point], code.nodes, self._nodes[point + old :]])
        sizes = nodes["size"][:point]
        sizes[np.arange(point) + sizes > point] += code.size - old
        return Program(nodes, self._dialect)

    def __str__(self) -> str:
        pieces: list[str] = []
        ends, inside = [], " " if self._dialect.formal else ""
        for at, (op, size, value) in enumerate(self._nodes.tolist()):
            if op == LIST:
                pieces += "(", inside
                ends.append(at + size - 1)
            else:
                pieces += self._dialect.atom_text(op, value), " "
            while ends and ends[-1] == at:
                pieces[-1:] = inside, ")", " "
                ends.pop()
        return "".join(pieces[:-1])

    def __repr__(self) -> str:
        return f"Program({str(self)!r})"

    def _repr_html_(self) -> str:
        return f"<code>{html.escape(str(self))}</code>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and bytes(self._packed) == bytes(other._packed)

    def __hash__(self) -> int:
        return hash(bytes(self._packed))

    def __reduce__(self) -> tuple[Any, ...]:
        from push.dialects.parsing import parse

        return parse, (str(self), self.dialect)  # opcodes mean nothing to another process
