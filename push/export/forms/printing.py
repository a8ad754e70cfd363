"""The forms of the instructions that turn values into text, print them and write registers."""

import decimal
import math
from typing import Any

from push.export.forms.declaration import form
from push.export.plain.code import EMPTY_VECTOR, INPUT, LIST, Code
from push.export.plain.machine import Machine, Refused
from push.instructions import printing
from push.language.literals import CHAR_NAMES, ESCAPES


@form(printing.string_from_integer, builds=True)
def integer_text(a: int) -> str:
    return str(a)


@form(printing.string_from_float, builds=True)
def float_text(number: float) -> str:
    """Write a float as Java does: 0.25, or 1.0E7."""
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number + 0.0)
    digits, exponent = f"{decimal.Decimal(repr(number)):E}".split("E")
    whole, _, fraction = digits.partition(".")
    return f"{whole}.{fraction.rstrip('0') or 0}E{int(exponent)}"


@form(printing.string_from_boolean, builds=True)
def boolean_text(a: bool) -> str:
    return "true" if a else "false"


@form(printing.string_from_char, builds=True)
def unchanged_text(a: str) -> str:
    return a


def rounded_text(number: float) -> str:
    """Write a float as Clojush prints it, rounded to ten places and sixteen digits."""
    scaled = min(max(number * 1e10, -(2.0**63)), 2.0**63 - 1024)
    whole = math.floor(scaled) + (scaled - math.floor(scaled) >= 0.5)
    whole = 2**63 - 1 if number * 1e10 > scaled else whole
    places = 10
    while abs(whole // 10 ** (10 - places)) >= 10**16:
        places -= 1
    digits = round(whole, places - 10) // 10 ** (10 - places)
    if abs(digits) < 2**53:
        return float_text(digits / 10**places)
    return float_text(digits // 10**places + digits % 10**places / 10**places)


def literal_text(value: Any) -> str:
    """Write a number, a Boolean, a string or a vector as Clojure reads it."""
    if isinstance(value, list):
        return f"[{' '.join(map(literal_text, value))}]"
    if isinstance(value, str):
        return '"' + "".join("\\" + ESCAPES[c] if c in ESCAPES else c for c in value) + '"'
    return float_text(value) if isinstance(value, float) else str(value).lower()


def _print(m: Machine, piece: str) -> None:
    printed = m.stacks["printed"][0] + piece
    if not m.may_hold(printed):
        raise Refused
    m.stacks["printed"][0] = printed


@form(printing.print_value, on="integer")
def print_integer(m: Machine, a: int) -> None:
    _print(m, m.call(integer_text, a))


@form(printing.print_value, on="float")
def print_float(m: Machine, a: float) -> None:
    _print(m, m.call(rounded_text, a))


@form(printing.print_value, on="boolean")
def print_boolean(m: Machine, a: bool) -> None:
    _print(m, m.call(boolean_text, a))


@form(printing.print_value, on="char")
@form(printing.print_value, on="string")
def print_text(m: Machine, a: str) -> None:
    _print(m, a)


@form(printing.print_value)
def print_vector(m: Machine, a: list[Any]) -> None:
    _print(m, m.call(literal_text, a))


@form(printing.print_newline)
def print_newline(m: Machine) -> None:
    _print(m, "\n")


def char_text(char: str) -> str:
    return "\\" + CHAR_NAMES.get(char, char)


def _atom_text(m: Machine, word: str, value: Any) -> str:
    stack, _, kind = word.partition(" ")
    if kind == "literal":
        return m.call(char_text if stack == "char" else literal_text, value)
    if kind == "register":
        return f"output_{stack}{value}"
    if word.endswith("_0"):
        return f"{word[:-1]}{value}"
    return f"in{value + 1}" if word == INPUT else "[]" if word == EMPTY_VECTOR else word


@form(printing.print_code)
def print_code(m: Machine, code: Code) -> None:
    word, value = code[0]
    if word in ("char literal", "string literal", "float literal"):
        _print(m, m.call(rounded_text, value) if word == "float literal" else value)
        return
    text = ""
    ends = []  # For each open list, this holds the index of its last point.
    for at, (word, value) in enumerate(code):
        text += "(" if word == LIST else _atom_text(m, word, value)
        if word == LIST:
            ends.append(at + value - 1)
        while ends and ends[-1] == at:
            text += ")"
            ends.pop()
        if ends and (word != LIST or value == 1):
            text += " "
    _print(m, text)


@form(printing.write_register)
def write_register(m: Machine, stack: str) -> None:
    if m.has(stack, 1):
        m.stacks[f"output_{stack}{m.current[0][1]}"] = m.stacks[stack][-1:]
