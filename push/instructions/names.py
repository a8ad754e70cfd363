"""These instructions bind names to values.

Push1 has a table for each type. Push3 has one table, which is filed under EXEC.
"""

from push.engine.code import as_code, from_code
from push.engine.declaration import Item, Name, Stack, instruction
from push.engine.heap import nodes
from push.engine.layout import Machine
from push.engine.stacks import depth, drop, fits, has, items, peek, push, push_if_room
from push.language.opcodes import BOUND, CODE, EXEC, KEYS, NAME, TYPE_BITS
from push.native import compiled, inline


@compiled
def _find(m: Machine, name: int, table: int) -> int:
    """Where the binding is on KEYS and BOUND; -1 if there is none."""
    at = depth(m, KEYS) - 1
    m.fuel -= at >> 2
    while at >= 0 and items(m, KEYS)[at] != ((name << TYPE_BITS) | table):
        at -= 1
    return at


@inline
def _bind(m: Machine, name: int, table: int, value: int) -> None:
    at = _find(m, name, table)
    if at >= 0:
        items(m, BOUND)[at] = value
    elif fits(m, KEYS, 1):
        push(m, (name << TYPE_BITS) | table, KEYS)
        push(m, value, BOUND)


@inline
def _fetch(m: Machine, table: int, stack: int) -> None:
    if has(m, NAME, 1):
        at = _find(m, peek(m, NAME, 0), table)
        if at < 0:
            drop(m, NAME, 1)
        elif fits(m, stack, int(stack != NAME)):
            drop(m, NAME, 1)
            push(m, from_code(m, items(m, BOUND)[at], stack), stack)


@instruction
def set_value(m: Machine, stack: Stack, value: Item, name: Name) -> None:
    """Bind the name to the value, for this type."""
    _bind(m, name, stack, as_code(m, value, stack))


@instruction(effect="name:NAME -> {own}")
def get_value(m: Machine, stack: Stack) -> None:
    """Pop a name, and push the value that it has for this type, if any."""
    _fetch(m, stack, stack)


@instruction
def define(m: Machine, stack: Stack, value: Item, name: Name) -> None:
    """Bind the name to the value. From then on, the name runs it."""
    _bind(m, name, EXEC, as_code(m, value, stack))


@instruction(effect="name:NAME -> CODE")
def definition(m: Machine) -> None:
    """Pop a name, and push its value on CODE, if it has one."""
    _fetch(m, EXEC, CODE)


@instruction(effect="next name -> NAME")
def quote_name(m: Machine) -> None:
    """Push the next name met on NAME, even if it is bound."""
    m.quoting_name = 1


@instruction
def run_name(m: Machine) -> None:
    """Run a defined name's value, and push any other name on NAME."""
    name = nodes(m)[m.current]["value"]
    at = -1 if m.quoting_name else _find(m, name, EXEC)
    m.quoting_name = 0
    if at >= 0:
        push_if_room(m, items(m, BOUND)[at], EXEC)
    else:
        push_if_room(m, name, NAME)
