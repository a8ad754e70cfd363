"""Growing a random subtree for a place: to a depth, or to an exact size.

A label is drawn only if its smallest tree fits in what is left, so growth never meets a dead end.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.operators.counting import ONE, REST
from cgp.operators.tables import Tables, spin
from push.language import tree
from push.language.rng import Stream, between
from push.native import Pointer, compiled, inline, pointer
from push.native.primitives import as_word

# A subtree yet to be grown. Its amount is a depth, or an exact size.
_PENDING = np.dtype([(name, np.int64) for name in ("place", "amount", "parent")])


class Scratch(NamedTuple):
    """One thread's working memory for operators."""

    subtree: tree.Nodes
    pending: NDArray[np.void]
    wheel: NDArray[np.float64]
    integers: NDArray[np.int64]


def new_scratch(tables: Tables) -> Scratch:
    length = 2 * tables.max_size + 2
    wheel = np.empty(max(length, len(tables.instances)))
    return Scratch(
        np.empty(length, tree.NODE), np.empty(length, _PENDING), wheel, np.empty(length, np.int64)
    )


@inline
def _row(tables: Tables, depth: int) -> int:
    """Give the row of `least` and `need` for a node at this depth."""
    return min(tables.max_depth - depth, len(tables.least) - 1)


@inline
def grow(
    stream: Stream,
    tables: Tables,
    scratch: Scratch,
    place: int,
    depth: int,
    height: int,
    full: bool,
    room: int,
) -> int:
    """Grow `scratch.subtree` by Koza's full or grow method, for a place at that depth.

    `height` is soft: a place with no terminal goes deeper, by its shallowest labels. `room` and
    the depth limit are hard. Returns the size, or 0 if no live tree fits.
    """
    instances, pending = pointer(tables.instances), pointer(scratch.pending)
    out, parents = pointer(scratch.subtree), pointer(scratch.integers)
    spare, bottom = room - tables.need[_row(tables, depth), place], depth + height
    if spare < 0:
        return 0
    pending[0].place, pending[0].amount, pending[0].parent = place, depth, 0
    size, waiting = 0, 1
    while waiting:
        waiting -= 1
        place, depth = pending[waiting].place, pending[waiting].amount
        row, parents[size] = _row(tables, depth), pending[waiting].parent
        spare += pointer(tables.need[row])[place]
        op = _draw(stream, tables, scratch, place, row, spare, depth >= bottom, full)
        _write(stream, tables, out, size, op)
        for index in range(instances[op].arity - 1, -1, -1):
            child, waiting = pending[waiting], waiting + 1
            child.place, child.amount = instances[op].first_place + index, depth + 1
            child.parent = size
        size, spare = size + 1, spare - pointer(tables.least[row])[op]
    for at in range(size - 1, 0, -1):
        out[parents[at]]["size"] += tree.size(out, at)
    return size


@inline
def _draw(
    stream: Stream,
    tables: Tables,
    scratch: Scratch,
    place: int,
    row: int,
    spare: float,
    leaf: bool,
    full: bool,
) -> int:
    """Give an instance that fits in `spare` nodes: a terminal for a `leaf`, else a function if
    `full`.

    Failing that, any other, the shallowest first for a leaf.
    """
    instances, count = pointer(tables.instances), len(tables.instances)
    last = tables.functions if full and not leaf else count
    wheel = pointer(tables.wheels[int(leaf), place])
    if spare >= pointer(tables.ample)[row] and last and wheel[last - 1] > 0:
        return spin(stream, wheel, last)
    least, share = pointer(tables.least[row]), pointer(tables.share[place])
    weights, wheel = pointer(tables.weights[tables.slot[place]]), pointer(scratch.wheel)
    highest = 0 if leaf else len(tables.least)
    while True:
        total = 0.0
        for op in range(last):
            wanted = (instances[op].height <= highest) & (least[op] <= spare)
            total += weights[instances[op].label] * share[op] * wanted
            wheel[op] = total
        if total > 0:
            return spin(stream, wheel, last)
        last, highest = count, highest + 1


@inline
def pick_size(
    stream: Stream, tables: Tables, scratch: Scratch, place: int, low: int, high: int
) -> int:
    """Give one of the sizes in low..high that a tree for the place can have, or 0 if there is
    none.
    """
    wheel, total = pointer(scratch.wheel), 0.0
    for size in range(low, high + 1):
        total += tables.counts[ONE, place, size] > -math.inf
        wheel[size - low] = total
    return low + spin(stream, wheel, high - low + 1) if total else 0


@compiled
def grow_exactly(stream: Stream, tables: Tables, scratch: Scratch, place: int, size: int) -> None:
    """Grow `scratch.subtree` to a size from `pick_size`, whatever its depth.

    A tree's chance is the product of its labels' chances: without constraints, all are equal.
    """
    instances, pending = pointer(tables.instances), pointer(scratch.pending)
    wheel, out, counts = pointer(scratch.wheel), pointer(scratch.subtree), tables.counts
    pending[0].place, pending[0].amount = place, size
    waiting = 1
    for at in range(size):
        waiting -= 1
        place, left, total = pending[waiting].place, pending[waiting].amount - 1, 0.0
        for op in range(len(tables.instances)):
            odds = tables.weights[tables.slot[place], instances[op].label] * tables.share[place, op]
            if odds and instances[op].arity:
                ways = counts[REST, instances[op].first_place, left] - counts[ONE, place, left + 1]
                total += math.exp(math.log(odds) + ways)
            elif not left:
                total += odds
            wheel[op] = total
        op = spin(stream, wheel, len(tables.instances))
        _write(stream, tables, out, at, op)
        out[at]["size"] = left + 1
        waiting += instances[op].arity
        for index in range(instances[op].arity):
            place, part, total = instances[op].first_place + index, left, 0.0
            if index < instances[op].arity - 1:
                for part in range(left):
                    ways = counts[ONE, place, part] + counts[REST, place + 1, left - part]
                    total += math.exp(ways - counts[REST, place, left])
                    wheel[part] = total
                part = spin(stream, wheel, left)
            pending[waiting - 1 - index].place, pending[waiting - 1 - index].amount = place, part
            left -= part


@inline
def _write(stream: Stream, tables: Tables, out: Pointer, at: int, op: int) -> None:
    value, (low, high, scale) = 0, tables.grid
    if pointer(tables.instances)[op].label == tables.constant:
        value = as_word(between(stream, low, high) / scale)
    tree.write(out, at, op, 1, value)
