"""The names of the places where a program can leave an answer."""

import re

from push.errors import unknown
from push.language.datatypes import DATATYPES
from push.language.opcodes import DATA, PRINTED, STACK_NAMES, TYPE_BITS, output_stack, register

_NUMBER = re.compile("([1-9][0-9]?)")


def register_named(name: str) -> int | None:
    """Return the register that has a name such as `output_integer1`, or None."""
    for stack in (*DATA, *DATATYPES) if name.startswith("output_") else ():
        if match := _NUMBER.fullmatch(name.removeprefix(f"output_{STACK_NAMES[stack]}")):
            return register(stack, int(match[1]))
    return None


def output_named(name: str) -> int:
    """Return the output that a name means. It is a stack's name, a register's, or "printed"."""
    name = str(name).lower()
    if name in STACK_NAMES:
        return STACK_NAMES.index(name)
    output = PRINTED if name == "printed" else register_named(name)
    if output is None:
        raise unknown("output", name, (*STACK_NAMES, "printed", "output_integer1"))
    return output


def output_name(output: int) -> str:
    """Return the name that `output_named` reads as this output."""
    if output == PRINTED:
        return "printed"
    stack = STACK_NAMES[output_stack(output)]
    number = output >> TYPE_BITS
    return f"output_{stack}{number}" if number else stack
