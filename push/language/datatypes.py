"""The types that users have declared. The REPL's first prompt imports this, so it lacks NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Datatype:
    """A user's type.

    Attributes:
        name: The name of its stack.
        stack: The number of its stack.
        kind: The class of its values.
        origin: The `module:name` of its declaration.
        fields: The stack of each field, if it is a record of numbers. Otherwise there are none.
        write: The user's function that turns a value into text, if there is one.
        read: The function that undoes `write`.
    """

    name: str
    stack: int
    kind: Any
    origin: str
    fields: tuple[int, ...] = ()
    write: Callable[[Any], str] | None = None
    read: Callable[[str], Any] | None = None


DATATYPES: dict[int, Datatype] = {}  # They are listed by their stacks.
STACK_OF_CLASS: dict[type, int] = {}  # A class stays here after its name is declared again.


def datatype_named(name: str) -> Datatype | None:
    """Return the type whose stack has this name, or None."""
    return next((each for each in DATATYPES.values() if each.name == name), None)


def datatype_of(value: Any) -> Datatype | None:
    """Return the type of a value, or None if no user has declared it."""
    for kind in type(value).__mro__ if DATATYPES else ():
        if kind in STACK_OF_CLASS:
            # Even when NumPy's own class is a type, an array of one dimension is a vector.
            is_vector = kind.__module__ == "numpy" and getattr(value, "ndim", 2) < 2
            return None if is_vector else DATATYPES[STACK_OF_CLASS[kind]]
    return None
