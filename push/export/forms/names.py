"""The forms of the instructions that bind names. Push3's one table is filed under EXEC."""

from typing import Any

from push.export.forms.declaration import form
from push.export.plain.code import Code, as_code
from push.export.plain.machine import Machine, Refused
from push.instructions import names


def _bind(m: Machine, name: str, table: str, value: Code) -> None:
    if (name, table) not in m.bindings and len(m.bindings) >= m.rules.depth_limit:
        raise Refused
    m.bindings[name, table] = value


def _fetch(m: Machine, table: str, stack: str) -> None:
    if not m.has("name", 1):
        return
    value = m.bindings.get((m.stacks["name"][-1], table)) if m.bindings else None
    if value is None:
        m.stacks["name"].pop()
    elif m.fits(stack, int(stack != "name")):
        m.stacks["name"].pop()
        m.stacks[stack].append(value if stack == "code" else value[0][1])


@form(names.set_value)
def set_value(m: Machine, stack: str, value: Any, name: str) -> None:
    _bind(m, name, stack, as_code(stack, value))


@form(names.get_value)
def get_value(m: Machine, stack: str) -> None:
    _fetch(m, stack, stack)


@form(names.define)
def define(m: Machine, stack: str, value: Any, name: str) -> None:
    _bind(m, name, "exec", as_code(stack, value))


@form(names.definition)
def definition(m: Machine) -> None:
    _fetch(m, "exec", "code")


@form(names.quote_name)
def quote_name(m: Machine) -> None:
    m.quoting_name = True


@form(names.run_name)
def run_name(m: Machine) -> None:
    name = m.current[0][1]
    value = None if m.quoting_name else m.bindings.get((name, "exec"))
    m.quoting_name = False
    if value is None:
        m.push("name", name)
    else:
        m.push("exec", value)
