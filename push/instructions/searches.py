"""These instructions compare code. Each takes time in proportion to its operands' size."""

from collections import Counter

from push.engine.code import (
    end,
    first_member,
    is_list,
    new_list,
    same,
    settled,
    size,
    within_limit,
)
from push.engine.declaration import Boolean, Code, Integer, instruction
from push.engine.heap import allocate, allocate_nodes, nodes, words
from push.engine.layout import UNDEFINED, Machine
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language import tree
from push.language.rng import mix
from push.native import compiled, copy, inline
from push.native.primitives import leading_zeros


@compiled
def position_in(m: Machine, item: int, items: int) -> int:
    index, at = 0, first_member(m, items)
    while at < end(m, items):
        if same(m, at, item):
            return index
        index, at = index + 1, end(m, at)
    return -1


@instruction
def member(m: Machine, item: Code, items: Code) -> Boolean:
    """Whether the second item is a top-level member of the top one."""
    return position_in(m, settled(m, item), settled(m, items)) >= 0


@python_form(member)
def python_member(m: plain.Machine, item: plain.Code, items: plain.Code) -> bool:
    return python_position_in(m, item, items) >= 0


@instruction
def position(m: Machine, item: Code, items: Code) -> Integer:
    """Where the second item is among the members of the top one, from 0; -1 if it is not."""
    return position_in(m, settled(m, item), settled(m, items))


@python_form(position)
def python_position_in(m: plain.Machine, item: plain.Code, items: plain.Code) -> int:
    return next(
        (at for at, found in enumerate(plain.members(items)) if plain.same_code(found, item)), -1
    )


@instruction
def contains(m: Machine, whole: Code, part: Code) -> Boolean:
    """Whether the top item occurs in the second, at any depth. An item contains itself."""
    whole, part = settled(m, whole), settled(m, part)
    at = whole
    while at < end(m, whole) and not same(m, at, part):
        at += 1
    return at < end(m, whole)


@python_form(contains)
def python_contains_code(m: plain.Machine, whole: plain.Code, part: plain.Code) -> bool:
    return any(plain.same_code(plain.subtree(whole, at), part) for at in range(len(whole)))


@instruction
def container(m: Machine, part: Code, whole: Code) -> Code:
    """The first list in the top item that has the second as a member, or else an empty list."""
    whole, part = settled(m, whole), settled(m, part)
    for at in range(whole, end(m, whole)):
        if size(m, at) > size(m, part) and position_in(m, part, at) >= 0:
            return at
    return new_list(m, 1)


@python_form(container)
def python_container(m: plain.Machine, part: plain.Code, whole: plain.Code) -> plain.Code:
    for at in range(len(whole)):
        found = plain.subtree(whole, at)
        if len(found) > len(part) and python_member(m, part, found):
            return found
    return plain.EMPTY_LIST


@inline
def _has_tail(m: Machine, items: int, tail: int) -> bool:
    """Tell whether a list, after one or more members, goes on exactly as the list `tail` does."""
    count, at = size(m, tail) - 1, items + 1
    start = end(m, items) - count
    while at < start:
        at = end(m, at)
    return items + 1 < start == at and tree.same_run(nodes(m), start, nodes(m), tail + 1, count)


@instruction
def subst(m: Machine, new: Code, old: Code, whole: Code) -> Code:
    """The top item with the third in place of every occurrence of the second.

    It is a no-op where Lisp would have made a dotted list.
    """
    whole, old, code = settled(m, whole), settled(m, old), nodes(m)
    may_dot = is_list(m, old) and not is_list(m, new)
    points, heap = size(m, whole), words(m)
    places = allocate(m, (points + 2) & -2) - whole  # where each node of `whole` lands
    at, landing = whole, 0
    while at < whole + points:
        heap[places + at] = landing
        if same(m, at, old):
            at, landing = end(m, at), landing + size(m, new)
        elif may_dot and _has_tail(m, at, old):
            m.reason = UNDEFINED
            return whole
        else:
            at, landing = at + 1, landing + 1
    heap[places + at] = landing
    if not within_limit(m, landing):
        return whole
    at, result = whole, allocate_nodes(m, landing)
    while at < whole + points:
        landing = heap[places + at]
        if same(m, at, old):
            copy(code, result + landing, code, new, size(m, new))
            at = end(m, at)
        else:
            code[result + landing] = code[at]
            code[result + landing]["size"] = heap[places + end(m, at)] - landing
            at += 1
    return result


def _python_has_tail(items: plain.Code, tail: plain.Code) -> bool:
    """Tell whether a list, after one or more members, goes on exactly as the list `tail` does."""
    count = len(plain.members(tail))
    found = plain.members(items) if plain.is_list(items) else []
    return len(found) > count and found[len(found) - count :] == plain.members(tail)


@python_form(subst)
def python_subst(
    m: plain.Machine, new: plain.Code, old: plain.Code, whole: plain.Code
) -> plain.Code:
    may_dot = plain.is_list(old) and not plain.is_list(new)
    pieces: list[
        tuple[int, plain.Code | None]
    ] = []  # Each is a point that stays, or its replacement.
    places = {}  # This maps a point of `whole` to where it lands.
    at = landing = 0
    while at < len(whole):
        places[at] = landing
        found = plain.subtree(whole, at)
        is_old = plain.same_code(found, old)
        if may_dot and not is_old and _python_has_tail(found, old):
            raise m.undefined()
        pieces.append((at, new if is_old else None))
        at += len(old) if is_old else 1
        landing += len(new) if is_old else 1
    places[at] = landing
    if landing > m.rules.point_limit:
        raise plain.Refused
    result: list[plain.Point] = []
    for at, replacement in pieces:
        word, value = whole[at]
        stays = word == plain.LIST and not replacement
        result += replacement or [(word, places[at + value] - places[at] if stays else value)]
    return tuple(result)


@instruction
def discrepancy(m: Machine, a: Code, b: Code) -> Integer:
    """The summed differences in how often each distinct atom and sub-list occurs in the two."""
    a, b, heap = settled(m, a), settled(m, b), words(m)
    slots = 1 << (65 - leading_zeros(size(m, a) + size(m, b)))
    tallies = allocate(m, 2 * slots)
    for at in range(tallies, tallies + 2 * slots):
        heap[at] = 0
    _tally(m, a, tallies, slots, 1)
    _tally(m, b, tallies, slots, -1)
    total = 0
    for slot in range(slots):
        total += abs(heap[tallies + 2 * slot + 1])
    m.fuel -= slots
    return total


@python_form(discrepancy)
def python_discrepancy(m: plain.Machine, a: plain.Code, b: plain.Code) -> int:
    tallies = Counter(plain.subtree(a, at) for at in range(len(a)))
    tallies.subtract(plain.subtree(b, at) for at in range(len(b)))
    return sum(map(abs, tallies.values()))


@compiled
def _tally(m: Machine, item: int, tallies: int, slots: int, amount: int) -> None:
    """Count each point of the item in a table of (hash, count). Points are equal if hashes are."""
    heap, code = words(m), nodes(m)
    hashes = allocate(m, (size(m, item) + 1) & -2) - item
    for at in range(end(m, item) - 1, item - 1, -1):
        digest, child = mix(code[at]["value"], int(code[at]["op"]) << 40), at + 1
        while child < end(m, at):
            digest, child = mix(digest, heap[hashes + child]), end(m, child)
        heap[hashes + at] = digest
        slot = digest & (slots - 1)
        while heap[tallies + 2 * slot] not in (0, digest | 1):
            slot = (slot + 1) & (slots - 1)
        heap[tallies + 2 * slot] = digest | 1
        heap[tallies + 2 * slot + 1] += amount
