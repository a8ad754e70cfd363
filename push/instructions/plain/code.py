"""Code as plain data: a tuple of points in prefix order, so that nothing needs recursion.

A point is a word and a value. A list's value is its size, and a literal's is the literal. The words
that are not spellings contain a blank or a parenthesis, so they cannot be mistaken for one.
"""

from typing import Any, TypeAlias

Point: TypeAlias = tuple[str, Any]
Code: TypeAlias = tuple[Point, ...]

LIST = "("
INPUT = "an input"
QUOTED = "a quoted point"
EMPTY_VECTOR = "an empty vector"
AFTER_DO = "after do"
AFTER_MAP = "after map"
EMPTY_LIST = ((LIST, 1),)


def as_code(stack: str, value: Any) -> Code:
    """Write an item of a stack as code."""
    return value if stack in ("code", "exec") else ((f"{stack} literal", value),)


def element_stack(stack: str) -> str:
    return "char" if stack == "string" else stack.removeprefix("vector_")


def is_list(code: Code) -> bool:
    return code[0][0] == LIST


def subtree(code: Code, at: int) -> Code:
    """Return the code that starts at a point."""
    word, value = code[at]
    return code[at : at + (value if word == LIST else 1)]


def members(code: Code) -> list[Code]:
    """Return a list's members. An atom counts as a list of itself."""
    found = []
    at = int(is_list(code))
    while at < len(code):
        word, value = code[at]
        size = value if word == LIST else 1
        found.append(code[at : at + size])
        at += size
    return found


def list_of(items: list[Code]) -> Code:
    points = [point for item in items for point in item]
    return ((LIST, 1 + len(points)), *points)


def same_code(code: Code, other: Code) -> bool:
    """Tell whether two items are equal. As in Clojure, `[]` equals `()`."""
    if len(code) != len(other):
        return False
    empty = (EMPTY_VECTOR, 0), (LIST, 1)
    return all(a == b or (a in empty and b in empty) for a, b in zip(code, other, strict=True))
