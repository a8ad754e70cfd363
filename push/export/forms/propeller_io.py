"""The forms of the instructions that bring in Propeller's inputs, and print as it does."""

from collections.abc import Callable
from typing import Any

from push.export.forms.declaration import form
from push.export.forms.printing import float_text, literal_text, print_code, print_text
from push.export.forms.propeller_control import kept
from push.export.forms.sequences import take
from push.export.plain.code import EMPTY_VECTOR, Code, as_code
from push.export.plain.machine import Machine
from push.instructions import propeller_io
from push.language import opcodes
from push.language.options import LIMIT_RANGES

MOST_PRINTED = LIMIT_RANGES["length_limit"][1]


def cut_strings(items: list[str], length: int) -> list[str]:
    return [item[:length] for item in items]


def clamp_integers(items: list[int], low: int, high: int) -> list[int]:
    return [min(max(item, low), high) for item in items]


def clamp_floats(items: list[float], negligible: float, largest: float) -> list[float]:
    return [min(max(x, -largest), largest) if abs(x) > negligible else 0.0 for x in items]


@form(propeller_io.queue_input, writes=(opcodes.EMPTY_VECTOR,))
def queue_input(m: Machine) -> Code | None:
    index, rules = m.current[0][1], m.rules
    if index >= len(m.inputs):
        raise m.undefined()
    stack, value = rules.inputs[index], m.inputs[index]
    if stack.startswith("vector") and not value:
        return kept(m, ((EMPTY_VECTOR, 0),), 0)
    if stack == "string" or stack.startswith("vector"):
        value = m.call(take, value, rules.length_limit)
    if stack == "vector_string":
        value = m.call(cut_strings, value, rules.length_limit)
    elif stack == "vector_integer":
        value = m.call(clamp_integers, value, *rules.integers)
    elif stack == "vector_float":
        value = m.call(clamp_floats, value, rules.negligible_float, rules.largest_float)
    return kept(m, as_code(stack, m.limited(stack, value)), 0)


def _print_freely(m: Machine, printer: Callable[..., None], item: Any) -> None:
    """Propeller's length limit is not for printed text."""
    usual = m.rules
    m.rules = usual._replace(length_limit=MOST_PRINTED)
    try:
        printer(m, item)
    finally:
        m.rules = usual


@form(propeller_io.print_value)
def print_value(m: Machine, stack: str, a: Any) -> None:
    writer: Any = {"integer": str, "float": float_text}.get(stack, literal_text)
    _print_freely(m, print_text, a if stack in ("char", "string") else m.call(writer, a))


@form(propeller_io.print_code)
def print_any_code(m: Machine, a: Code) -> None:
    word, value = a[0]
    if word == "float literal":  # Clojush would round it.
        print_value(m, "float", value)
    else:
        _print_freely(m, print_code, a)


@form(propeller_io.print_newline)
def print_newline(m: Machine) -> None:
    _print_freely(m, print_text, "\n")
