"""The forms of the instructions that compare code."""

from collections import Counter

from push.export.forms.declaration import form
from push.export.plain.code import (
    EMPTY_LIST,
    LIST,
    Code,
    Point,
    is_list,
    members,
    same_code,
    subtree,
)
from push.export.plain.machine import Machine, Refused
from push.instructions import searches


@form(searches.position)
def position_in(m: Machine, item: Code, items: Code) -> int:
    return next((at for at, found in enumerate(members(items)) if same_code(found, item)), -1)


@form(searches.member)
def member(m: Machine, item: Code, items: Code) -> bool:
    return position_in(m, item, items) >= 0


@form(searches.contains)
def contains_code(m: Machine, whole: Code, part: Code) -> bool:
    return any(same_code(subtree(whole, at), part) for at in range(len(whole)))


@form(searches.container)
def container(m: Machine, part: Code, whole: Code) -> Code:
    for at in range(len(whole)):
        found = subtree(whole, at)
        if len(found) > len(part) and member(m, part, found):
            return found
    return EMPTY_LIST


def _has_tail(items: Code, tail: Code) -> bool:
    """Tell whether a list, after one or more members, goes on exactly as the list `tail` does."""
    count = len(members(tail))
    found = members(items) if is_list(items) else []
    return len(found) > count and found[len(found) - count :] == members(tail)


@form(searches.subst)
def subst(m: Machine, new: Code, old: Code, whole: Code) -> Code:
    may_dot = is_list(old) and not is_list(new)
    pieces: list[tuple[int, Code | None]] = []  # Each is a point that stays, or its replacement.
    places = {}  # This maps a point of `whole` to where it lands.
    at = landing = 0
    while at < len(whole):
        places[at] = landing
        found = subtree(whole, at)
        is_old = same_code(found, old)
        if may_dot and not is_old and _has_tail(found, old):
            raise m.undefined()
        pieces.append((at, new if is_old else None))
        at += len(old) if is_old else 1
        landing += len(new) if is_old else 1
    places[at] = landing
    if landing > m.rules.point_limit:
        raise Refused
    result: list[Point] = []
    for at, replacement in pieces:
        word, value = whole[at]
        stays = word == LIST and not replacement
        result += replacement or [(word, places[at + value] - places[at] if stays else value)]
    return tuple(result)


@form(searches.discrepancy)
def discrepancy(m: Machine, a: Code, b: Code) -> int:
    tallies = Counter(subtree(a, at) for at in range(len(a)))
    tallies.subtract(subtree(b, at) for at in range(len(b)))
    return sum(map(abs, tallies.values()))
