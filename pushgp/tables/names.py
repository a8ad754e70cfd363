"""Columns' names and categories' labels. They match whatever their padding or letter case."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from push.errors import PushError, unknown
from push.language.labels import folded

MOST_CATEGORIES = 30
PSB_NAME = re.compile(r"(in|out)put[0-9]+").fullmatch


def are_labels(texts: Sequence[str]) -> bool:
    """Tell whether a few texts come again and again, as the labels of categories do."""
    most = min(MOST_CATEGORIES, max(2, len(texts) // 3), len(texts) - 1)
    spellings = set(texts)
    return len(spellings) <= 10 * most and len(set(map(folded, spellings))) <= most


def check_names(cells: Iterable[str], place: str) -> list[str]:
    """Return a header's names without their padding. None may be there twice."""
    names = [cell.strip() for cell in cells]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise PushError(f"{place}: {count} columns are named {name!r:.60}")
    return names


def match(wanted: Iterable[str], names: list[str], path: str, what: str = "column") -> list[str]:
    """Return the file's own spelling of each wanted name. An exact match comes first."""
    matched = []
    for name in wanted:
        found = [name] if name in names else [n for n in names if folded(n) == folded(str(name))]
        if not found:
            raise PushError(f"{path}: {unknown(what, name, names)}")
        if len(found) > 1:
            raise PushError(f"{path}: {what} {name!r} could be {found[0]!r} or {found[1]!r}")
        matched += found
    for name, count in Counter(matched).items():
        if count > 1:
            raise PushError(f"{path}: column {name!r} is asked for {count} times")
    return matched
