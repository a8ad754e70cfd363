"""The forms of the instructions that only strings have."""

from collections.abc import Callable

from push.export.forms.declaration import form
from push.instructions import strings


@form(strings.includes)
def includes(text: str, wanted: str) -> bool:
    return wanted in text


@form(strings.position, when=includes)
def position(text: str, wanted: str) -> int:
    return text.index(wanted)


@form(
    strings.replace_all, length=lambda text, old, new: (old in text) * len(text.replace(old, new))
)
def replace_all(text: str, old: str, new: str) -> str:
    return text.replace(old, new)


@form(
    strings.replace_once, length=lambda text, old, new: (old in text) * (len(text + new) - len(old))
)
def replace_once(text: str, old: str, new: str) -> str:
    return text.replace(old, new, 1)


def recased(text: str, change: Callable[[str], str]) -> str:
    """Change the case of each 16-bit character that then stays one character."""
    return "".join(change(c) if len(change(c)) == 1 and c <= "\uffff" else c for c in text)


@form(strings.in_upper_case, builds=True)
def in_upper_case(text: str) -> str:
    return recased(text, str.upper)


@form(strings.in_lower_case, builds=True)
def in_lower_case(text: str) -> str:
    return recased(text, str.lower)


@form(strings.capitalize, builds=True)
def capitalize(text: str) -> str:
    return in_upper_case(text[:1]) + in_lower_case(text[1:])
