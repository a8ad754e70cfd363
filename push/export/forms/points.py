"""The forms of the points that are not named instructions: lists, literals and inputs."""

from typing import Any

from push.export.forms.declaration import form
from push.export.plain.code import members
from push.export.plain.machine import Machine
from push.instructions import points

VECTOR_STACKS = "vector_integer", "vector_float", "vector_boolean", "vector_string"


@form(points.enter_list)
def enter_list(m: Machine) -> None:
    m.stacks["exec"].extend(reversed(members(m.current)))


@form(points.literal)
@form(points.deferred)
@form(points.sequence_literal)
def literal(m: Machine) -> Any:
    return m.current[0][1]


@form(points.copy_input)
def copy_input(m: Machine) -> None:
    index = m.current[0][1]
    if index >= len(m.inputs):
        raise m.undefined()
    own, value = m.rules.inputs[index], m.inputs[index]
    has_no_type = own in VECTOR_STACKS and not value
    for stack in VECTOR_STACKS if has_no_type else [own]:
        m.push(stack, value if stack == own else [])


@form(points.empty_vectors)
def empty_vectors(m: Machine) -> None:
    for stack in VECTOR_STACKS:
        m.push(stack, [])


@form(points.quoted)
def quoted(m: Machine) -> None:
    m.push("code", m.current)
    m.quoting = False
