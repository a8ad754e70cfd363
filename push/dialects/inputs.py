"""Reading a program's inputs from text, and giving them the types that it was saved with."""

from collections.abc import Mapping, Sequence
from typing import Any

from push.dialects.parsing import parse
from push.dialects.registry import dialect_named
from push.errors import ParseError, PushError, unknown
from push.language.datatypes import DATATYPES
from push.language.labels import known_labels
from push.language.literals import literal_text, read_literal
from push.language.opcodes import (
    BOOLEAN,
    DATA,
    EMPTY_VECTOR,
    FLOAT,
    INTEGER,
    LITERAL,
    STACK_NAMES,
    STRING,
    VECTOR_FLOAT,
    VECTOR_INTEGER,
    VECTORS,
    is_data,
)
from push.language.program import Program, borrow_nodes
from push.language.values import is_vector, stack_of


def _stacks() -> dict[str, int]:
    return {STACK_NAMES[stack]: stack for stack in (*DATA, *DATATYPES)}


def read_items(text: str, dialect: str) -> tuple[Program, ...]:
    """Parse each top-level item of a text as a program of its own."""
    whole = parse(text, dialect)  # An error here shows the text as it was given.
    return parse(f"({text}\n)", dialect).members if whole.is_list else (whole,)


def value_on(stack: int, item: Program) -> Any:
    """Return the item's value if it is a literal for that stack, and otherwise None."""
    op = borrow_nodes([item])[0]["op"]
    if op != LITERAL + stack and not (op == EMPTY_VECTOR and stack in VECTORS):
        return None
    if not is_data(stack):
        return str(item)
    return read_literal(str(item).lower() if stack == BOOLEAN else str(item))


def read_inputs(texts: Sequence[str], dialect: str, header: Mapping[str, Any]) -> Sequence[Any]:
    """Read the values of `--input` flags, as a saved program's header says that it takes them."""
    return as_declared([read_input(text, dialect) for text in texts], header, "--input")


def as_declared(
    inputs: Sequence[Any], header: Mapping[str, Any], noun: str = "input"
) -> Sequence[Any]:
    """Check inputs against a saved program's `inputs` and `labels` lines, if it has such lines.

    An integer becomes a float where a float is wanted, so that it goes on the right stack. A
    category is spelt as the program learnt it.
    """
    declared: Any = header.get("inputs")
    kinds = [*map(str, declared.values())] if isinstance(declared, dict) else []
    if not kinds or not {*kinds} <= _stacks().keys() or not is_vector(inputs) or not len(inputs):
        return inputs
    if len(inputs) != len(kinds):
        wanted = ", ".join(f"{name!r:.60} ({kind})" for name, kind in declared.items())
        raise PushError(f"give one {noun} for each of {wanted}")
    typed = map(_as_type, inputs, declared, kinds)
    labels = header["labels"] if isinstance(header.get("labels"), dict) else {}
    return [*map(_as_label, typed, declared, map(labels.get, declared))]


def _as_label(value: Any, name: str, labels: Any) -> Any:
    if not isinstance(value, str) or not isinstance(labels, list):
        return value
    known = [*map(str, labels)]
    [label] = known_labels([value], known)
    if label is None:
        raise unknown(f"category of {name!r:.60}:", value, known)
    return label


def _as_type(value: Any, name: str, kind: str) -> Any:
    given = stack_of(value)
    wanted = _stacks()[kind]
    if (given, wanted) == (INTEGER, FLOAT) and -(2**63) <= value < 2**63:
        return float(value)
    if (given, wanted) == (VECTOR_INTEGER, VECTOR_FLOAT):
        return [*map(float, value)]
    if given == wanted or (given in VECTORS and wanted in VECTORS and not len(value)):
        return value
    raise PushError(
        f"the input {name!r:.60} is of type {kind}, and {literal_text(value):.60} is not"
    )


def read_input(text: str, dialect: str) -> Any:
    """Read the value of an input that is written as a literal of the dialect."""
    refusal = f"the input {text!r:.60} is not one {dialect} literal"
    try:
        item = parse(text, dialect)
    except ParseError as error:
        is_bare = STRING in dialect_named(dialect).stacks and text[:1].isalpha()
        problem = "a string needs its double quotes" if is_bare else error.problem
        raise PushError(f"{refusal}: {problem}") from None
    for stack in (*DATA, *DATATYPES):
        if (value := value_on(stack, item)) is not None:
            return value
    raise PushError(f"{refusal}, such as 3, 2.5 or true")
