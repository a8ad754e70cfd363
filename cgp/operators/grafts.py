"""Choosing a subtree of the donor for a place. A node's chance goes with its label's weight there.

Each choice is the subtree's root, or -1 if the donor has none for the place.
"""

from cgp.operators.growth import Scratch
from cgp.operators.tables import Tables, spin
from push.language import tree
from push.language.rng import uniform
from push.native import inline, pointer
from pushgp.trees.operators import Plan, donor
from pushgp.trees.size_fair import fair_graft_by, size_fair_graft_by


@inline
def fill_wheel(plan: Plan, tables: Tables, scratch: Scratch, low: int, high: int) -> bool:
    """Weigh the donor's subtrees of `low` to `high` nodes. Returns whether any has weight."""
    instances, wheel, nodes = pointer(tables.instances), pointer(scratch.wheel), donor(plan)
    weights, fits = (
        pointer(tables.weights[tables.slot[plan.place]]),
        pointer(tables.fits[plan.place]),
    )
    total = 0.0
    for at in range(tree.size(nodes, 0)):
        op, size = nodes[at]["op"], tree.size(nodes, at)
        total += weights[instances[op].label] * fits[op] * ((low <= size) & (size <= high))
        wheel[at] = total
    return total > 0


@inline
def spin_wheel(plan: Plan, scratch: Scratch) -> int:
    """Draw a node of the donor from the wheel that `fill_wheel` has made."""
    return spin(plan, pointer(scratch.wheel), tree.size(donor(plan), 0))


@inline
def graft_by_class(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Choose an internal node nine times in ten and else a leaf, unless none of those fits."""
    internal = uniform(plan) < tree.INTERNAL_RATE
    nodes, heaviest = donor(plan), pointer(tables.heaviest)[tables.slot[plan.place]]
    for _ in range(tree.QUICK_TRIES if heaviest else 0):  # rejection sampling has the wheel's odds
        draw = uniform(plan) * tree.size(nodes, 0)
        point = int(draw)
        is_kept = (draw - point) * heaviest < _weight(plan, tables, point)
        if is_kept & ((tree.size(nodes, point) > 1) == internal):
            return point
    for _ in range(2):
        if fill_wheel(plan, tables, scratch, 1 + internal, tables.max_size if internal else 1):
            return spin_wheel(plan, scratch)
        internal = not internal
    return -1


@inline
def _weight(plan: Plan, tables: Tables, point: int) -> float:
    op = donor(plan)[point]["op"]
    return (
        tables.weights[tables.slot[plan.place], tables.instances[op].label]
        * tables.fits[plan.place, op]
    )


fair_graft = fair_graft_by(spin_wheel)
size_fair_graft = size_fair_graft_by(_weight)
