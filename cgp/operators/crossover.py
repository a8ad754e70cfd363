"""Choosing the donor's subtree for a place. A node's chance goes with its label's weight there.

Each function returns the subtree's root, or -1 if the donor has none for the place.
"""

from cgp.operators.growth import Scratch
from cgp.operators.tables import Tables, spin
from push.language import tree
from push.language.rng import Stream, uniform
from push.native import Pointer, compiled, inline, pointer
from pushgp.variation.subtrees import fair_range


@inline
def _fill_wheel(
    tables: Tables, scratch: Scratch, nodes: Pointer, donor: int, place: int, low: int, high: int
) -> bool:
    """Weigh the donor's subtrees of low..high nodes. Returns whether any has weight."""
    instances, wheel, total = pointer(tables.instances), pointer(scratch.wheel), 0.0
    weights, fits = pointer(tables.weights[tables.slot[place]]), pointer(tables.fits[place])
    for offset in range(tree.size(nodes, donor)):
        op, size = nodes[donor + offset]["op"], tree.size(nodes, donor + offset)
        total += weights[instances[op].label] * fits[op] * ((low <= size) & (size <= high))
        wheel[offset] = total
    return total > 0


@inline
def _spun(stream: Stream, scratch: Scratch, nodes: Pointer, donor: int) -> int:
    return donor + spin(stream, pointer(scratch.wheel), tree.size(nodes, donor))


@inline
def weighted_graft(
    stream: Stream,
    tables: Tables,
    scratch: Scratch,
    nodes: Pointer,
    donor: int,
    place: int,
    by_class: bool,
) -> int:
    """Any node or, by class, an internal one nine times in ten, unless that class has no weight."""
    internal = uniform(stream) < tree.INTERNAL_RATE
    for _ in range(2):
        low, high = 1 + (by_class & internal), 1 if by_class and not internal else tables.max_size
        if _fill_wheel(tables, scratch, nodes, donor, place, low, high):
            return _spun(stream, scratch, nodes, donor)
        internal = not internal
    return -1


@compiled
def fair_graft(
    stream: Stream,
    tables: Tables,
    scratch: Scratch,
    nodes: Pointer,
    donor: int,
    place: int,
    size: int,
    tries: int,
) -> tuple[int, bool]:
    """PushGP's fair crossover with weighted draws. Also returns whether it punted."""
    if not _fill_wheel(tables, scratch, nodes, donor, place, 1, tables.max_size):
        return -1, True
    (low, high), closest = fair_range(size), -1
    for _ in range(tries):
        graft = _spun(stream, scratch, nodes, donor)
        if low <= tree.size(nodes, graft) <= high:
            return graft, False
        if closest < 0 or abs(tree.size(nodes, graft) - size) < abs(
            tree.size(nodes, closest) - size
        ):
            closest = graft
    return closest, True


@compiled
def size_fair_graft(
    stream: Stream,
    tables: Tables,
    scratch: Scratch,
    nodes: Pointer,
    donor: int,
    place: int,
    size: int,
) -> int:
    """Langdon's size-fair crossover: a size up to 2 * size + 1, with no expected change."""
    wheel, occurs, largest = pointer(scratch.wheel), pointer(scratch.integers), 2 * size + 1
    weights, fits = pointer(tables.weights[tables.slot[place]]), pointer(tables.fits[place])
    for other in range(largest + 1):
        occurs[other] = 0
    for at in range(donor, tree.end(nodes, donor)):
        op = nodes[at]["op"]
        if tree.size(nodes, at) <= largest and weights[tables.instances[op].label] * fits[op]:
            occurs[tree.size(nodes, at)] = 1
    smaller = larger = shortfall = excess = 0
    for other in range(largest + 1):
        if occurs[other]:
            smaller, shortfall = smaller + (other < size), shortfall + max(0, size - other)
            larger, excess = larger + (other > size), excess + max(0, other - size)
    if smaller and larger:
        same, total = occurs[size] / size, 0.0
        scale = (1 - same) / (larger * shortfall + smaller * excess)
        for other in range(largest + 1):
            chance = same if other == size else scale * (excess if other < size else shortfall)
            total += chance * occurs[other]
            wheel[other] = total
        size = spin(stream, wheel, largest + 1)
    if not _fill_wheel(tables, scratch, nodes, donor, place, size, size):
        return -1
    return _spun(stream, scratch, nodes, donor)
