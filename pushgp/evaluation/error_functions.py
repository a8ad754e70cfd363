"""The built-in errors by name, each as a compiled function of two words.

A word is a number, or the start and length of a sequence. `Context` has the rest.
"""

from typing import Any, NamedTuple

from push.engine.scalars import DECODERS, decode_integer
from push.errors import PushError
from push.language.opcodes import (
    BOOLEAN,
    CHAR,
    ELEMENTS,
    FLOAT,
    INTEGER,
    SEQUENCES,
    STACK_NAMES,
    STRING,
    VECTOR_INTEGER,
    VECTORS,
)
from push.language.values import START
from push.native import Pointer, inline
from pushgp.core.setting_fields import choice
from pushgp.evaluation.distances import absolute_error, edit_distance, squared

# Each error, and the types that it suits. A type's default is the first that does.
ERRORS = {
    "absolute": (INTEGER, FLOAT, BOOLEAN),
    "vector-difference": VECTORS,
    "edit-distance": (STRING, VECTOR_INTEGER),
    "zero-one": (INTEGER, FLOAT, BOOLEAN, CHAR, *SEQUENCES),
    "squared": (INTEGER, FLOAT, BOOLEAN),
}


class Context(NamedTuple):
    """What an error needs besides one answer, the word wanted and its tolerance."""

    items: Pointer  # of the answers that are sequences
    wanted_items: Pointer
    scratch: Pointer
    item_tolerances: Pointer  # one for each of the wanted items
    length_penalty: float


def error_name(name: str | None, stack: int) -> str:
    """Give the name as ERRORS spells it, or the type's default. Refuse one that does not suit."""
    suitable = [error for error, stacks in ERRORS.items() if stack in stacks]
    chosen = suitable[0] if name is None else choice(*ERRORS)("error", name)
    if chosen not in suitable:
        choices = " or ".join(suitable)
        raise PushError(f"the error {chosen} cannot score a {STACK_NAMES[stack]}; use {choices}")
    return chosen


def measure(name: str, stack: int) -> Any:
    """Make a compiled `error(context, answer, wanted, tolerance)`."""
    makers = {
        "absolute": _absolute,
        "vector-difference": _vector_difference,
        "edit-distance": _edit_distance,
        "zero-one": _zero_one,
        "squared": _squared,
    }
    error = makers[name](stack)
    error.__qualname__ = f"error.{name}.{stack}"
    return inline(error)


def _absolute(stack: int) -> Any:
    decode = decode_integer if stack == CHAR else DECODERS[stack]

    def error(context: Context, answer: int, wanted: int, tolerance: float) -> float:
        return absolute_error(decode(answer), decode(wanted), tolerance)

    return error


def _squared(stack: int) -> Any:
    distance = measure("absolute", stack)

    def error(context: Context, answer: int, wanted: int, tolerance: float) -> float:
        return squared(distance(context, answer, wanted, tolerance))

    return error


def _zero_one(stack: int) -> Any:
    is_sequence = stack in SEQUENCES
    distance = measure("vector-difference" if is_sequence else "absolute", stack)

    def error(context: Context, answer: int, wanted: int, tolerance: float) -> float:
        if is_sequence and (answer >> 32) != (wanted >> 32):
            return 1.0
        return 1.0 * (distance(context, answer, wanted, tolerance) > 0)

    return error


def _edit_distance(stack: int) -> Any:
    def error(context: Context, answer: int, wanted: int, tolerance: float) -> float:
        start, length, other, other_length = *_span(answer), *_span(wanted)
        items, others, scratch = context.items, context.wanted_items, context.scratch
        return 1.0 * edit_distance(items, start, length, others, other, other_length, scratch)

    return error


def _vector_difference(stack: int) -> Any:
    element = ELEMENTS[stack]
    distance = measure("edit-distance" if element == STRING else "absolute", element)

    def error(context: Context, answer: int, wanted: int, tolerance: float) -> float:
        start, length, other, other_length = *_span(answer), *_span(wanted)
        total = context.length_penalty * abs(length - other_length)
        for at in range(min(length, other_length)):
            item, wanted_item = context.items[start + at], context.wanted_items[other + at]
            total += distance(context, item, wanted_item, context.item_tolerances[other + at])
        return total

    return error


@inline
def _span(word: int) -> tuple[int, int]:
    return word & START, word >> 32
