"""These instructions bind names to values.

Push1 has a table for each type. Push3 has one table, which is filed under EXEC.
"""

from typing import Any

from push.engine.code import as_code, from_code
from push.engine.declaration import Item, Name, Stack, instruction
from push.engine.heap import nodes
from push.engine.layout import Machine
from push.engine.stacks import depth, drop, fits, has, items, peek, push, push_if_room
from push.instructions import plain
from push.instructions.plain.forms import python_form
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


def _python_bind(m: plain.Machine, name: str, table: str, value: plain.Code) -> None:
    if (name, table) not in m.bindings and len(m.bindings) >= m.rules.depth_limit:
        raise plain.Refused
    m.bindings[name, table] = value


@python_form(set_value)
def python_set_value(m: plain.Machine, stack: str, value: Any, name: str) -> None:
    _python_bind(m, name, stack, plain.as_code(stack, value))


@instruction(effect="name:NAME -> {own}")
def get_value(m: Machine, stack: Stack) -> None:
    """Pop a name, and push the value that it has for this type, if any."""
    _fetch(m, stack, stack)


def _python_fetch(m: plain.Machine, table: str, stack: str) -> None:
    if not m.has("name", 1):
        return
    value = m.bindings.get((m.stacks["name"][-1], table)) if m.bindings else None
    if value is None:
        m.stacks["name"].pop()
    elif m.fits(stack, int(stack != "name")):
        m.stacks["name"].pop()
        m.stacks[stack].append(value if stack == "code" else value[0][1])


@python_form(get_value)
def python_get_value(m: plain.Machine, stack: str) -> None:
    _python_fetch(m, stack, stack)


@instruction
def define(m: Machine, stack: Stack, value: Item, name: Name) -> None:
    """Bind the name to the value. From then on, the name runs it."""
    _bind(m, name, EXEC, as_code(m, value, stack))


@python_form(define)
def python_define(m: plain.Machine, stack: str, value: Any, name: str) -> None:
    _python_bind(m, name, "exec", plain.as_code(stack, value))


@instruction(effect="name:NAME -> CODE")
def definition(m: Machine) -> None:
    """Pop a name, and push its value on CODE, if it has one."""
    _fetch(m, EXEC, CODE)


@python_form(definition)
def python_definition(m: plain.Machine) -> None:
    _python_fetch(m, "exec", "code")


@instruction(effect="next name -> NAME")
def quote_name(m: Machine) -> None:
    """Push the next name met on NAME, even if it is bound."""
    m.quoting_name = 1


@python_form(quote_name)
def python_quote_name(m: plain.Machine) -> None:
    m.quoting_name = True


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


@python_form(run_name)
def python_run_name(m: plain.Machine) -> None:
    name = m.current[0][1]
    value = None if m.quoting_name else m.bindings.get((name, "exec"))
    m.quoting_name = False
    if value is None:
        m.push("name", name)
    else:
        m.push("exec", value)
