"""Values from the text of their literals."""

from collections.abc import Sequence
from typing import Any

from push.dialects.parsing import parse
from push.errors import ParseError, PushError
from push.language.literals import read_literal
from push.language.opcodes import (
    BOOLEAN,
    DATA,
    EMPTY_VECTOR,
    INTEGER,
    LITERAL,
    STACK_NAMES,
    VECTORS,
)
from push.language.program import Program

_STACKS = {STACK_NAMES[stack]: stack for stack in DATA}


def read_items(text: str, dialect: str) -> tuple[Program, ...]:
    """Each top-level item of a text."""
    whole = parse(text, dialect)  # first alone, so that an error shows the text as it was given
    return parse(f"({text}\n)", dialect).members if whole.is_list else (whole,)


def value_on(stack: int, item: Program) -> Any:
    """What the item puts on that stack, if it is a literal of that type; or else None."""
    op = item.nodes[0]["op"]
    if op != LITERAL + stack and not (op == EMPTY_VECTOR and stack in VECTORS):
        return None
    if stack not in DATA:
        return str(item)
    return read_literal(str(item).lower() if stack == BOOLEAN else str(item))


def read_inputs(texts: Sequence[str], dialect: str, declared: Any = None) -> list[Any]:
    """A program's inputs. `declared` is its file's `inputs` line, which may give their types."""
    values = [read_input(text, dialect) for text in texts]
    kinds = [*map(str, declared.values())] if isinstance(declared, dict) else []
    if not values or not kinds or not {*kinds} <= _STACKS.keys():
        return values
    if len(values) != len(kinds):
        wanted = ", ".join(f"{name!r:.60} ({kind})" for name, kind in declared.items())
        raise PushError(f"give one --input for each of {wanted}")
    for index, (name, kind) in enumerate(declared.items()):
        item = parse(texts[index], dialect)
        if kind == "float" and value_on(INTEGER, item) is not None:
            values[index] = float(values[index])
        elif kind == "vector_float" and value_on(_STACKS["vector_integer"], item) is not None:
            values[index] = [*map(float, values[index])]
        elif value_on(_STACKS[kind], item) is None:
            raise PushError(f"the input {name!r:.60} is of type {kind}, and {item!s:.60} is not")
    return values


def read_input(text: str, dialect: str) -> Any:
    """The value of an input, written as a literal of the dialect."""
    refusal = f"the input {text!r:.60} is not one {dialect} literal"
    try:
        item = parse(text, dialect)
    except ParseError as error:
        is_bare = dialect == "clojush" and text[:1].isalpha()
        problem = "a string needs its double quotes" if is_bare else error.problem
        raise PushError(f"{refusal}: {problem}") from None
    for stack in DATA:
        if (value := value_on(stack, item)) is not None:
            return value
    raise PushError(f"{refusal}, such as 3, 2.5 or true")
