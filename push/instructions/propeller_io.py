"""These instructions bring in Propeller's inputs, and print as it does."""

from collections.abc import Callable
from typing import Any

from push.engine.code import atom_value, new_atom, settled
from push.engine.columns import lift
from push.engine.declaration import Exec, Item, Stack, instruction
from push.engine.groups import decide
from push.engine.heap import nodes, shared, words
from push.engine.layout import UNDEFINED, Machine
from push.engine.loop import CASES
from push.engine.per_case import on_each
from push.engine.scalars import encode_float, encode_integer, number_range
from push.engine.sequences import EMPTY, copied, element_stack, item, length, part, start
from push.engine.stacks import NOTHING
from push.instructions import plain, printing
from push.instructions.decimals import with_float
from push.instructions.plain.forms import python_form
from push.instructions.points import has_items
from push.instructions.printing import python_print_code, python_print_text
from push.instructions.propeller_limits import kept, python_kept
from push.instructions.sequences import python_take
from push.instructions.texts import float_text, literal_text
from push.language import opcodes
from push.language.opcodes import (
    DEFERRED,
    EMPTY_VECTOR,
    FLOAT,
    INTEGER,
    LITERAL,
    PRINTED,
    STRING,
)
from push.language.options import LIMIT_RANGES
from push.native import inline
from push.native.primitives import as_float

# Propeller's length limit is not for printed text, which may be as long as any string can be.
_MOST_PRINTED = LIMIT_RANGES["length_limit"][1]

_unchanged = inline(lambda number: number)
_limited_integers = lift(_unchanged, [INTEGER], [INTEGER])
_limited_floats = lift(_unchanged, [FLOAT], [FLOAT])

MOST_PRINTED = LIMIT_RANGES["length_limit"][1]


@inline
def _limited_element(m: Machine, stack: int, word: int) -> int:
    if stack == INTEGER:
        return encode_integer(number_range(m), word)[0]
    if stack == FLOAT:
        return encode_float(number_range(m), as_float(word))[0]
    return part(word, 0, m.length_limit) if stack == STRING else word


@on_each([STRING, INTEGER], STRING, costly=True)
def _limited_sequences(m: Machine, items: int, stack: int) -> int:
    items = part(items, 0, m.length_limit)
    result = items
    for index in range(0 if stack == STRING else length(items)):
        limited = _limited_element(m, element_stack(stack), item(m, items, index))
        if limited != item(m, items, index):
            result = copied(m, items) if result == items else result
            words(m)[start(result) + index] = limited
    return result


@instruction(effect="-> the input:EXEC")
def queue_input(m: Machine) -> Exec:
    """Put that input on EXEC, within the number and length limits. Without one, it is a no-op."""
    index = nodes(m)[m.current]["value"]
    if index >= m.input_count:
        m.reason = UNDEFINED
        return NOTHING
    stack = words(m)[CASES + index]
    handle = words(m)[m.inputs + 1 + index]
    if stack > STRING and not decide(m, has_items(m, handle)):
        return kept(m, new_atom(m, EMPTY_VECTOR, 0), 0)
    if stack == INTEGER:
        handle = _limited_integers(m, (handle,))[0]
    elif stack == FLOAT:
        handle = _limited_floats(m, (handle,))[0]
    elif stack >= STRING:
        handle = _limited_sequences(m, handle, shared(m, stack))
    return NOTHING if m.reason else kept(m, new_atom(m, DEFERRED + stack, handle), 0)


def cut_strings(items: list[str], length: int) -> list[str]:
    return [item[:length] for item in items]


def clamp_integers(items: list[int], low: int, high: int) -> list[int]:
    return [min(max(item, low), high) for item in items]


def clamp_floats(items: list[float], negligible: float, largest: float) -> list[float]:
    return [min(max(x, -largest), largest) if abs(x) > negligible else 0.0 for x in items]


@python_form(queue_input, writes=(opcodes.EMPTY_VECTOR,))
def python_queue_input(m: plain.Machine) -> plain.Code | None:
    index, rules = m.current[0][1], m.rules
    if index >= len(m.inputs):
        raise m.undefined()
    stack, value = rules.inputs[index], m.inputs[index]
    if stack.startswith("vector") and not value:
        return python_kept(m, ((plain.EMPTY_VECTOR, 0),), 0)
    if stack == "string" or stack.startswith("vector"):
        value = m.call(python_take, value, rules.length_limit)
    if stack == "vector_string":
        value = m.call(cut_strings, value, rules.length_limit)
    elif stack == "vector_integer":
        value = m.call(clamp_integers, value, *rules.integers)
    elif stack == "vector_float":
        value = m.call(clamp_floats, value, rules.negligible_float, rules.largest_float)
    return python_kept(m, plain.as_code(stack, m.limited(stack, value)), 0)


_print_value = inline(printing.print_value.function)
_print_code = inline(printing.print_code.function)
_print_newline = inline(printing.print_newline.function)
_float_texts = on_each([INTEGER], STRING)(lambda m, word: with_float(m, EMPTY, as_float(word)))


@inline
def _lift_length_limit(m: Machine) -> int:
    """Let text grow as long as printed text may, and return the limit to put back."""
    usual = m.length_limit
    m.length_limit = _MOST_PRINTED
    return int(usual)


@instruction(writes=(PRINTED,))
def print_value(m: Machine, stack: Stack, a: Item) -> None:
    """Print the item."""
    usual = _lift_length_limit(m)
    handle = _float_texts(m, a) if stack == FLOAT else a
    if not m.reason:
        _print_value(m, STRING if stack == FLOAT else stack, handle)
    m.length_limit = usual


def _print_freely(m: plain.Machine, printer: Callable[..., None], item: Any) -> None:
    """Propeller's length limit is not for printed text."""
    usual = m.rules
    m.rules = usual._replace(length_limit=MOST_PRINTED)
    try:
        printer(m, item)
    finally:
        m.rules = usual


@python_form(print_value)
def python_print_value(m: plain.Machine, stack: str, a: Any) -> None:
    writer: Any = {"integer": str, "float": float_text}.get(stack, literal_text)
    _print_freely(m, python_print_text, a if stack in ("char", "string") else m.call(writer, a))


@instruction(writes=(PRINTED,))
def print_code(m: Machine, a: Item) -> None:
    """Print the item."""
    usual = _lift_length_limit(m)
    a = settled(m, a)
    op, _, word = atom_value(m, a)
    if op == LITERAL + FLOAT:  # Clojush would round it.
        _print_value(m, STRING, _float_texts(m, shared(m, word)))
    else:
        _print_code(m, a)
    m.length_limit = usual


@python_form(print_code)
def python_print_any_code(m: plain.Machine, a: plain.Code) -> None:
    word, value = a[0]
    if word == "float literal":  # Clojush would round it.
        python_print_value(m, "float", value)
    else:
        _print_freely(m, python_print_code, a)


@instruction(writes=(PRINTED,))
def print_newline(m: Machine) -> None:
    """Print a newline."""
    usual = _lift_length_limit(m)
    _print_newline(m)
    m.length_limit = usual


@python_form(print_newline)
def python_print_newline(m: plain.Machine) -> None:
    _print_freely(m, python_print_text, "\n")
