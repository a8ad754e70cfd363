"""The forms of the instructions that push all the pieces of a sequence."""

import re

from push.export.forms.declaration import form
from push.export.plain.machine import Machine
from push.instructions import push_all as declared

TRIMMED = " \t\n\v\f\r\x1c\x1d\x1e\x1f"


def element_stack(stack: str) -> str:
    return "char" if stack == "string" else stack.removeprefix("vector_")


@form(declared.push_all)
def push_all(m: Machine, stack: str) -> None:
    if m.has(stack, 1):
        m.unpack(stack, element_stack(stack), m.stacks[stack][-1])


@form(declared.push_letters)
def push_letters(m: Machine) -> None:
    if m.has("string", 1) and m.may_hold(m.stacks["string"][-1]):
        m.unpack("string", "string", m.stacks["string"][-1])


def split_words(text: str) -> list[str]:
    """Split a text at its blanks, as Java does."""
    return re.findall(r"[^ \t-\r]+", text.strip(TRIMMED))


@form(declared.push_words)
def push_words(m: Machine) -> None:
    if m.has("string", 1):
        words = m.call(split_words, m.stacks["string"][-1])
        if m.may_hold(words):
            m.unpack("string", "string", words)
