"""The forms of sorting."""

from typing import Any

from push.export.forms.declaration import form
from push.instructions import sorting


@form(sorting.sort, builds=True)
def sort(items: list[Any]) -> list[Any]:
    return sorted(items)


@form(sorting.sort, on="string", builds=True)
def sort_string(text: str) -> str:
    return "".join(sorted(text))
