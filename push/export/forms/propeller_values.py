"""The forms of the functions of values in which Propeller differs from Clojush."""

from typing import Any

from push.export.forms.arithmetic import as_float32
from push.export.forms.decimals import is_integer, read_integer
from push.export.forms.declaration import form
from push.export.forms.numbers import quotient
from push.export.forms.sequences import concat, conj, take, with_item
from push.export.forms.strings import replace_all, replace_once
from push.export.plain.machine import Machine
from push.instructions import propeller_values


@form(propeller_values.integer_quotient)
def integer_quotient(a: int, b: int) -> int:
    return quotient(a, b) if b != 0 else 1


@form(propeller_values.integer_remainder)
def remainder(a: int, b: int) -> int:
    return a % b if b != 0 else 1


@form(propeller_values.divide_to_32_bits)
def divide_to_32_bits(a: float, b: float) -> float:
    return as_float32(a / b) if b != 0 else 1.0


@form(propeller_values.divide_to_32_bits, plain=True)
def divide_plainly(a: float, b: float) -> float:
    return a / b if b != 0 else 1.0


def is_small_integer(text: str) -> bool:
    return is_integer(text) and -(2**31) <= read_integer(text) < 2**31


form(propeller_values.small_integer_from_string, when=is_small_integer)(read_integer)
form(propeller_values.set_if_any, when=lambda items, new, i: items, builds=True)(with_item)


@form(propeller_values.is_ascii_letter)
def is_ascii_letter(a: str) -> bool:
    return a >= "A" and a <= "z"


@form(propeller_values.is_ascii_digit)
def is_ascii_digit(a: str) -> bool:
    return a in "0123456789"


@form(propeller_values.without_first)
def without_first(items: Any, n: int) -> Any:
    return items[max(n, 0) :]


@form(propeller_values.occurs_in)
def occurs_in(wanted: str, text: str) -> bool:
    return wanted in text


@form(propeller_values.index_if_found, when=lambda items, wanted: wanted in items)
def index_if_found(items: Any, wanted: Any) -> int:
    return items.index(wanted)


def _cut(m: Machine, items: Any) -> Any:
    return m.call(take, items, m.rules.length_limit)


@form(propeller_values.concat_and_cut)
def concat_and_cut(m: Machine, a: Any, b: Any) -> Any:
    return _cut(m, a + b)


@form(propeller_values.prepend_and_cut)
def prepend_and_cut(m: Machine, a: Any, b: Any) -> Any:
    return _cut(m, b + a)


def _longer(items: Any, longer: Any, limit: int) -> Any:
    return longer if len(items) < limit else items


@form(propeller_values.conj_and_cut)
def conj_and_cut(m: Machine, stack: str, items: Any, new: Any) -> Any:
    longer = m.call(concat if stack == "string" else conj, items, new)
    return m.call(_longer, items, longer, m.rules.length_limit)


@form(propeller_values.replace_all_and_cut)
def replace_all_and_cut(m: Machine, text: str, old: str, new: str) -> str:
    return _cut(m, m.call(replace_all, text, old, new))


@form(propeller_values.replace_once_and_cut)
def replace_once_and_cut(m: Machine, text: str, old: str, new: str) -> str:
    return _cut(m, m.call(replace_once, text, old, new))
