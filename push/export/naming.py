"""This module turns the names of columns into names that Python accepts."""

import keyword
import re
import unicodedata
from collections.abc import Collection, Sequence


def input_names(columns: Sequence[str], reserved: Collection[str]) -> list[str]:
    """Return a different identifier for each column, as near to its name as Python allows."""
    names: list[str] = []
    taken = {*reserved, "program", "__debug__"}
    unchanged = {c for c in columns if c == _identifier(c)}  # These get the first choice.
    for number, column in enumerate(columns, 1):
        name = wanted = _identifier(column) or f"in{number}"
        count = 0
        while name in taken or keyword.iskeyword(name) or (name != column and name in unchanged):
            count += 1
            name = f"{wanted}_{count if count > 1 else ''}"
        taken.add(name)
        names.append(name)
    return names


def _identifier(column: str) -> str:
    normal = unicodedata.normalize("NFKC", column)  # Python compares names in this form.
    if normal.isidentifier():
        return normal
    kept = "".join(char if f"_{char}".isidentifier() else "_" for char in normal)
    name = re.sub("_+", "_", kept).strip("_")
    return name if not name or name.isidentifier() else f"_{name}"
