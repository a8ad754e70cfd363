"""The forms of the instructions for Clojush's tags, which are kept among the bindings."""

from typing import Any

from push.export.forms.declaration import form
from push.export.plain.code import Code, as_code
from push.export.plain.machine import Machine, Refused
from push.instructions import tags
from push.instructions.tags import TAG_LIMIT

_TYPES = "exec", "code", "integer", "float", "boolean", "char", "string"
_WRITTEN = "tagged_0", "untag_0", *(f"tag_{name}_0" for name in _TYPES)


def check_room(m: Machine) -> None:
    """Refuse the instruction if tags, environments and returned items fill the depth limit."""
    if len(m.bindings) + len(m.environments) >= m.rules.depth_limit:
        raise Refused


def _closest(m: Machine) -> tuple[Any, str]:
    if not m.bindings:
        raise m.undefined()
    keys: list[tuple[Any, str]] = sorted(m.bindings)
    return next((key for key in keys if key[0] >= m.current[0][1]), keys[0])


@form(tags.tag)
def tag(m: Machine, stack: str, value: Any) -> None:
    key = m.current[0][1], "exec"
    if key not in m.bindings:
        check_room(m)
    m.bindings[key] = as_code(stack, value)


@form(tags.tag_vector)
def tag_vector(m: Machine) -> None:
    pass


@form(tags.tagged)
def tagged(m: Machine, stack: str) -> None:
    m.push(stack, m.bindings[_closest(m)])


@form(tags.tagged_when)
def tagged_when(m: Machine, stack: str) -> None:
    item = m.bindings[_closest(m)]
    if m.has("boolean", 1):
        if m.stacks["boolean"][-1]:
            m.push(stack, item)
        m.stacks["boolean"].pop()


@form(tags.untag)
def untag(m: Machine) -> None:
    del m.bindings[_closest(m)]


@form(tags.with_integer_tag, spells=_WRITTEN)
def with_integer_tag(m: Machine, i: int) -> Code:
    name = m.current[0][0].removeprefix("integer_").removesuffix("_instruction")
    return ((f"{name}_0", m.wrapped(i, TAG_LIMIT)),)
