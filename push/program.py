"""Programs, and their way from and to text."""

import html
import itertools
import re
from operator import attrgetter
from typing import Any

import numpy as np

import grammar
from push.data.literals import CHAR, STRING, VECTOR
from push.dialects import Dialect, dialect_named, dialect_of
from push.errors import ParseError, PushError
from push.opcodes import LIST
from push.plumbing.files import MAX_CHARACTERS
from push.tree import NODE, Nodes

MAX_POINTS = 1_000_000

_POINT_OR_COMMENT = re.compile(rf"(\(|{STRING}|{CHAR}|{VECTOR}|[^\s();]+)|;[^\r\n]*")


class Program:
    """An immutable piece of Push code: an atom or a list. `str` gives text that parses back."""

    __slots__ = ("_dialect", "_nodes", "_packed")

    def __init__(self, nodes: Nodes, dialect: Dialect) -> None:
        nodes.flags.writeable = False
        self._nodes, self._dialect = nodes, dialect
        self._packed = nodes.view(np.uint8).data

    @property
    def packed(self) -> memoryview:
        """The nodes as bytes, which join far faster than arrays of records do."""
        return self._packed

    @property
    def nodes(self) -> Nodes:
        """The points in prefix order, as `push.tree` describes. Opcodes belong to this process."""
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
        return parse, (str(self), self.dialect)  # opcodes mean nothing to another process


def parse(text: str, dialect: str | None = None) -> Program:
    """Read a program. Several top-level items read as one list.

    Without `dialect`, a dotted instruction such as `INTEGER.+` means Push3. An underscored one
    such as `integer_add`, or a string, character or vector, means Clojush. All else is Push1.
    """
    if not isinstance(text, str):
        raise PushError(f"a program is text or a push.Program, not {type(text).__name__}")
    _check_size(text)
    parsed = grammar.parse("push", text)
    points, sizes = _flatten(parsed)
    if len(points) > MAX_POINTS:
        raise _too_large()
    atoms = dict.fromkeys(points, (LIST, 1, 0))
    language = dialect_of(atoms) if dialect is None else dialect_named(dialect)
    for atom in filter(None, atoms):
        try:
            op, value = language.read_atom(atom)
        except ValueError as error:
            raise ParseError(str(error), text, _position(atom, parsed)) from None
        atoms[atom] = op, 1, value
    nodes = np.fromiter(map(atoms.get, points), NODE, len(points))
    nodes["size"] = sizes
    return Program(nodes, language)


def as_program(program: Program | str, dialect: str | None = None) -> Program:
    """The program itself, or the text parsed. Asking for another dialect reads it again."""
    if not isinstance(program, Program):
        return parse(program, dialect)
    return program if dialect in (None, program.dialect) else parse(str(program), dialect)


def _check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise PushError(f"the program is longer than {MAX_CHARACTERS:,} characters")
    if len(text) > MAX_POINTS:
        points = (match for match in _POINT_OR_COMMENT.finditer(text) if match.lastindex)
        if next(itertools.islice(points, MAX_POINTS, None), None):
            raise _too_large()


def _too_large() -> PushError:
    return PushError(f"the program has more than {MAX_POINTS:,} points")


def _flatten(parsed: Any) -> tuple[list[str], list[int]]:
    """Each point's text and size, in prefix order. A list's text is empty."""
    points: list[str] = []
    sizes: list[int] = []
    pending = [parsed]
    while pending:
        item = pending.pop()
        if isinstance(item, int):  # the list that began there has ended
            sizes[item] = len(sizes) - item
            continue
        if isinstance(item, str):
            found = _atoms(item)
        else:
            found = [""]
            pending += [len(sizes), *reversed(item.children)]
        points += found
        sizes += [1] * len(found)
    is_one_item = len(sizes) > 1 and sizes[1] == len(sizes) - 1
    return (points[1:], sizes[1:]) if is_one_item else (points, sizes)


def _atoms(token: Any) -> list[str]:
    return token.split() if token.type == "SYMBOLS" else [token.value]


def _position(atom: str, parsed: Any) -> int:
    """Where an atom first appears in the text."""
    items = (item for tree in parsed.iter_subtrees_topdown() for item in tree.children)
    tokens = (item for item in items if isinstance(item, str) and atom in _atoms(item))
    first: Any = min(tokens, key=attrgetter("start_pos"))
    whole = re.finditer(rf"(?<!\S){re.escape(atom)}(?!\S)", first)
    return first.start_pos + next(whole).start()
