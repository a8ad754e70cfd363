"""Values from the text of their literals."""

from typing import Any

from push.data.literals import read_literal
from push.errors import ParseError, PushError
from push.opcodes import BOOLEAN, DATA, EMPTY_VECTOR, LITERAL, VECTORS
from push.program import Program, parse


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
