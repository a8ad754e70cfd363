"""These instructions turn values into text, print them, and write the output registers."""

from typing import Any

from push.engine.answers import output_index
from push.engine.code import atom_value, settled
from push.engine.declaration import (
    OWN,
    Boolean,
    Char,
    Float,
    Heap,
    Integer,
    Item,
    Stack,
    Text,
    instruction,
)
from push.engine.heap import mark, nodes, shared, words
from push.engine.layout import LENGTH, Machine
from push.engine.per_case import on_each
from push.engine.sequences import (
    EMPTY,
    appended,
    finish_building,
    length,
    may_hold,
    start,
    stop,
)
from push.engine.stacks import depth, drop, has, items, peek
from push.instructions import plain
from push.instructions.decimals import with_ascii, with_float, with_integer
from push.instructions.plain.forms import python_form
from push.instructions.texts import (
    _FALSE,
    _NEWLINE,
    _TRUE,
    _code_text,
    _printed_form,
    atom_text,
    float_text,
    literal_text,
    rounded_text,
)
from push.language.opcodes import (
    BOOLEAN,
    DEFERRED,
    INTEGER,
    LITERAL,
    OUTPUTS,
    PRINTED,
    STRING,
    TYPE_BITS,
)
from push.native import compiled, copy, inline
from push.native.primitives import leading_zeros


@instruction(costly=True)
def string_from_integer(m: Heap, a: Integer) -> Text:
    """The integer's digits."""
    return with_integer(m, EMPTY, a)


@python_form(string_from_integer, builds=True)
def python_integer_text(a: int) -> str:
    return str(a)


@instruction
def string_from_float(m: Heap, a: Float) -> Text:
    """The float as Java writes it: 0.25, or 1.0E7."""
    return with_float(m, EMPTY, a)


python_form(string_from_float, builds=True)(float_text)


@instruction
def string_from_boolean(m: Heap, a: Boolean) -> Text:
    """The word true or false."""
    return with_ascii(m, EMPTY, _TRUE if a else _FALSE)


@python_form(string_from_boolean, builds=True)
def python_boolean_text(a: bool) -> str:
    return "true" if a else "false"


@instruction
def string_from_char(m: Heap, a: Char) -> Text:
    """The string of that one character."""
    return appended(m, EMPTY, a)


@python_form(string_from_char, builds=True)
def python_unchanged_text(a: str) -> str:
    return a


@compiled
def _printed_with(m: Machine, printed: int, piece: int) -> int:
    """Append a piece to one case's printed text.

    Unlike other values it grows where it is: nothing else refers to it, and it is given room
    up to the next power of two.
    """
    total, heap = length(printed) + length(piece), words(m)
    if not may_hold(m, total) or not length(piece):
        return printed
    if start(printed) < m.floor or leading_zeros(total) != leading_zeros(length(printed)):
        moved = m.top
        m.top += 1 << (64 - leading_zeros(total))
        copy(heap, moved, heap, start(printed), length(printed))
        printed += moved - start(printed)
    copy(heap, stop(printed), heap, start(piece), length(piece))
    m.fuel -= length(piece)
    return printed + (length(piece) << 32)


@inline
def _write(m: Machine, output: int, handle: int) -> None:
    at = output_index(m, output)
    items(m, OUTPUTS)[at - 1], items(m, OUTPUTS)[at] = output, handle
    drop(m, OUTPUTS, -2 * (at > depth(m, OUTPUTS)))


# The case's number is an operand so that no two cases ever share their text.
_print_each = on_each([STRING, STRING, INTEGER], STRING)(lambda m, a, b, _: _printed_with(m, a, b))


@compiled
def _print(m: Machine, pieces: int) -> None:
    if not m.reason:
        at = output_index(m, PRINTED)
        printed = items(m, OUTPUTS)[at] if at < depth(m, OUTPUTS) else shared(m, EMPTY)
        printed = _print_each(m, printed, pieces, words(m)[m.inputs])
        if not m.reason:
            _write(m, PRINTED, printed)


@inline
def _print_shared(m: Machine, piece: int) -> None:
    finish_building(m)
    mark(m, LENGTH, -1 if m.reason else 0)
    _print(m, shared(m, piece))


@on_each([INTEGER, INTEGER], STRING, costly=True)
def _show_words(m: Machine, stack: int, word: int) -> int:
    return _printed_form(m, stack, words(m), word)


_show_booleans = on_each([BOOLEAN], STRING)(
    lambda m, a: with_ascii(m, EMPTY, _TRUE if a else _FALSE)
)


@instruction(writes=(PRINTED,))
def print_value(m: Machine, stack: Stack, a: Item) -> None:
    """Print the item. A float is first rounded to ten places."""
    _print(m, _show_booleans(m, a) if stack == BOOLEAN else _show_words(m, shared(m, stack), a))


def _python_print(m: plain.Machine, piece: str) -> None:
    printed = m.stacks["printed"][0] + piece
    if not m.may_hold(printed):
        raise plain.Refused
    m.stacks["printed"][0] = printed


@python_form(print_value, on="integer")
def python_print_integer(m: plain.Machine, a: int) -> None:
    _python_print(m, m.call(python_integer_text, a))


@python_form(print_value, on="float")
def python_print_float(m: plain.Machine, a: float) -> None:
    _python_print(m, m.call(rounded_text, a))


@python_form(print_value, on="boolean")
def python_print_boolean(m: plain.Machine, a: bool) -> None:
    _python_print(m, m.call(python_boolean_text, a))


@python_form(print_value, on="char")
@python_form(print_value, on="string")
def python_print_text(m: plain.Machine, a: str) -> None:
    _python_print(m, a)


@python_form(print_value)
def python_print_vector(m: plain.Machine, a: list[Any]) -> None:
    _python_print(m, m.call(literal_text, a))


@instruction(writes=(PRINTED,))
def print_newline(m: Machine) -> None:
    """Print a newline."""
    _print_shared(m, appended(m, EMPTY, _NEWLINE))


@python_form(print_newline)
def python_print_newline(m: plain.Machine) -> None:
    _python_print(m, "\n")


@instruction(writes=(PRINTED,))
def print_code(m: Machine, a: Item) -> None:
    """Print the item."""
    a = settled(m, a)
    op, source, word = atom_value(m, a)
    is_literal = LITERAL <= op < DEFERRED
    _print_shared(
        m, _printed_form(m, op - LITERAL, source, word) if is_literal else _code_text(m, a)
    )


@python_form(print_code)
def python_print_code(m: plain.Machine, code: plain.Code) -> None:
    word, value = code[0]
    if word in ("char literal", "string literal", "float literal"):
        _python_print(m, m.call(rounded_text, value) if word == "float literal" else value)
        return
    text = ""
    ends = []  # For each open list, this holds the index of its last point.
    for at, (word, value) in enumerate(code):
        text += "(" if word == plain.LIST else atom_text(m, word, value)
        if word == plain.LIST:
            ends.append(at + value - 1)
        while ends and ends[-1] == at:
            text += ")"
            ends.pop()
        if ends and (word != plain.LIST or value == 1):
            text += " "
    _python_print(m, text)


@instruction(effect="{own} -> {own}", reads=(OWN,))
def write_register(m: Machine, stack: Stack) -> None:
    """Copy the top item to that output register."""
    if has(m, stack, 1):
        _write(m, (nodes(m)[m.current]["value"] << TYPE_BITS) | stack, peek(m, stack, 0))


@python_form(write_register)
def python_write_register(m: plain.Machine, stack: str) -> None:
    if m.has(stack, 1):
        m.stacks[f"output_{stack}{m.current[0][1]}"] = m.stacks[stack][-1:]
