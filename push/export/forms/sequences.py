"""The forms of the instructions on strings and vectors."""

from typing import Any

from push.export.forms.declaration import form
from push.instructions import sequences


@form(sequences.count)
def count(items: Any) -> int:
    return len(items)


@form(sequences.is_empty)
def is_empty(items: Any) -> bool:
    return not items


@form(sequences.take)
def take(items: Any, n: int) -> Any:
    return items[: max(n, 0)]


@form(sequences.between)
def between(items: Any, i: int, j: int) -> Any:
    return items[max(i, 0) : max(j, 0)]


@form(sequences.rest)
def rest(items: Any) -> Any:
    return items[1:]


@form(sequences.butlast)
def butlast(items: Any) -> Any:
    return items[:-1]


@form(sequences.first, when=lambda items: items)
def first(items: Any) -> Any:
    return items[0]


@form(sequences.last, when=lambda items: items)
def last(items: Any) -> Any:
    return items[-1]


@form(sequences.nth, when=lambda items, i: items)
def nth(items: Any, i: int) -> Any:
    return items[i % len(items)]


@form(sequences.equal)
def equal(a: Any, b: Any) -> bool:
    return a == b


@form(sequences.concat, builds=True)
@form(sequences.conj, on="string", builds=True)
def concat(a: Any, b: Any) -> Any:
    return a + b


@form(sequences.conj, builds=True)
def conj(items: list[Any], new: Any) -> list[Any]:
    return items + [new]  # noqa: RUF005 - a single operator can be written in place


@form(sequences.reverse, builds=True)
def reverse(items: Any) -> Any:
    return items[::-1]


@form(sequences.contains)
def contains(items: Any, wanted: Any) -> bool:
    return wanted in items


@form(sequences.index_of)
def index_of(items: list[Any], wanted: Any) -> int:
    return items.index(wanted) if wanted in items else -1


@form(sequences.index_of, on="string")
def index_of_char(text: str, wanted: str) -> int:
    return text.find(wanted)


@form(sequences.occurrences)
def occurrences(items: Any, wanted: Any) -> int:
    return items.count(wanted)


@form(sequences.set_nth, builds=True)
def with_item(items: Any, new: Any, index: int) -> Any:
    """Put a new item at an index, which is taken modulo the length."""
    if not items:
        return items
    index %= len(items)
    return items[:index] + (new if isinstance(items, str) else [new]) + items[index + 1 :]


def _length_if_found(items: Any, old: Any, new: Any) -> int:
    return len(items) if old in items else 0


@form(sequences.replace_first, length=_length_if_found)
def replace_first(items: list[Any], old: Any, new: Any) -> list[Any]:
    return with_item(items, new, items.index(old)) if old in items else items


@form(sequences.replace_first, on="string", length=_length_if_found)
def replace_first_char(text: str, old: str, new: str) -> str:
    return text.replace(old, new, 1)


@form(sequences.replace, builds=True)
def replaced(items: list[Any], old: Any, new: Any) -> list[Any]:
    return [new if item == old else item for item in items]


@form(sequences.replace, on="string", builds=True)
def replace_char(text: str, old: str, new: str) -> str:
    return text.replace(old, new)


@form(sequences.remove, length=lambda items, old: len(items))
def without(items: list[Any], old: Any) -> list[Any]:
    return [item for item in items if item != old]


@form(sequences.remove, on="string", length=lambda text, old: len(text))
def remove_char(text: str, old: str) -> str:
    return text.replace(old, "")
