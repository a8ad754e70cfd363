"""Reading programs from text."""

import itertools
import re
from operator import attrgetter
from typing import Any

import numpy as np

import grammar
from push.dialects.pasted import pasting_problem
from push.dialects.registry import dialect_named, dialect_of
from push.engine.pool import Literal
from push.errors import ParseError, PushError
from push.language.literals import CHAR, STRING, VECTOR
from push.language.opcodes import LIST, LITERAL, NAME
from push.language.program import Program
from push.language.tree import NODE
from push.plumbing.files import MAX_CHARACTERS

MAX_POINTS = 1_000_000

_POINT_OR_COMMENT = re.compile(rf"(\(|{STRING}|{CHAR}|{VECTOR}|[^\s();]+)|;[^\r\n]*")


def parse(text: str, dialect: str | None = None) -> Program:
    """Read a program from its text.

    Args:
        text: The program. Several top-level items read as one list, and `;` starts a comment.
        dialect: "push1", "push3", "clojush" or "propeller". By default the text decides: a dotted
            instruction such as `INTEGER.+` means Push3; a keyword such as `:in1` means Propeller;
            an underscored instruction such as `integer_add`, or a string, character or vector,
            means Clojush; and all else is Push1. When the text decides, a symbol that looks pasted
            from elsewhere, such as `int_add` or `2,`, is refused.

    Returns:
        The program.

    Raises:
        ParseError: The text is not a program. The error gives the line and column.
        PushError: The text mixes dialects or has more than a million points, or the dialect is
            unknown.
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
    held: list[Literal] = []  # It keeps the strings and vectors until the program holds them.
    for atom in filter(None, atoms):
        try:
            op, value = language.read_atom(atom, held)
        except ValueError as error:
            raise ParseError(str(error), text, _position(atom, parsed)) from None
        if dialect is None and op == LITERAL + NAME and (problem := pasting_problem(atom)):
            raise ParseError(problem, text, _position(atom, parsed))
        atoms[atom] = op, 1, value
    nodes = np.fromiter(map(atoms.get, points), NODE, len(points))
    nodes["size"] = sizes
    return Program(nodes, language)


def as_program(program: Program | str, dialect: str | None = None) -> Program:
    """Parse text, or pass a program through. A program of another dialect is read again."""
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
    """List each point's text and size, in prefix order. A list's text is empty."""
    points: list[str] = []
    sizes: list[int] = []
    pending = [parsed]
    while pending:
        item = pending.pop()
        if isinstance(item, int):  # The list that began there has ended.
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
    """Find where an atom first appears in the text."""
    items = (item for tree in parsed.iter_subtrees_topdown() for item in tree.children)
    tokens = (item for item in items if isinstance(item, str) and atom in _atoms(item))
    first: Any = min(tokens, key=attrgetter("start_pos"))
    whole = re.finditer(rf"(?<!\S){re.escape(atom)}(?!\S)", first)
    return first.start_pos + next(whole).start()
