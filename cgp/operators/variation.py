"""Making one child: pick a point, find a subtree for its place, and splice within the limits."""

from typing import Any, TypeAlias

import numpy as np

from cgp.operators.crossover import fair_graft, size_fair_graft, weighted_graft
from cgp.operators.growth import Scratch, grow, grow_exactly, pick_size
from cgp.operators.tables import Tables, locate
from cgp.settings import OPERATORS, Settings
from push import tree
from push.draws import below, between
from push.native import Pointer, compiled, copy, inline, pointer
from pushgp.variation.subtrees import fair_range

(
    SUBTREE_MUTATION,
    NAIVE_MUTATION,
    NODE_SELECTION_MUTATION,
    FAIR_MUTATION,
    LANGDON_MUTATION,
    NODE_SELECTION_CROSSOVER,
    NAIVE_CROSSOVER,
    FAIR_CROSSOVER,
    LANGDON_CROSSOVER,
    REPRODUCTION,
) = range(len(OPERATORS))
DESTINATION_TRIES = 5

# The settings that variation needs. A plan is also a random stream, and tells of the last child.
_GIVEN = "mutation_size", "fair_tries", "shallowest", "deepest"
_TOLD = "place", "graft", "change", "punted", "replicated"
PLAN = np.dtype([(name, np.int64) for name in ("random", *_GIVEN, *_TOLD)], align=True)
Plan: TypeAlias = Any


def new_plan(settings: Settings) -> Plan:
    given = settings.mutation_size, settings.fair_tries, *settings.mutation_depth
    return np.array([(0, *given, *[0] * len(_TOLD))], PLAN)[0]


@inline
def is_crossover(operator: int) -> bool:
    return NODE_SELECTION_CROSSOVER <= operator <= LANGDON_CROSSOVER


@inline
def _pick_point(plan: Plan, operator: int, nodes: Pointer, root: int) -> int:
    uniform = operator == NAIVE_MUTATION or FAIR_MUTATION <= operator <= LANGDON_MUTATION
    if uniform or NAIVE_CROSSOVER <= operator <= FAIR_CROSSOVER:
        return tree.any_point(plan, nodes, root)
    return tree.koza_point(plan, nodes, root)


@compiled
def _mutant(
    plan: Plan, operator: int, tables: Tables, scratch: Scratch, depth: int, old: int, room: int
) -> int:
    """Grow `scratch.subtree`, unless it would be over `room`. Returns its size, or 0 for none."""
    if operator == SUBTREE_MUTATION:
        height, full = between(plan, plan.shallowest, plan.deepest), below(plan, 2) == 0
        return grow(plan, tables, scratch, plan.place, depth, height, full, room)
    low, high = 1, min(plan.mutation_size, tables.max_size)
    if operator == FAIR_MUTATION:
        low, high = fair_range(old)
    elif operator == LANGDON_MUTATION:
        low, high = old - old // 2, old + old // 2
    size = pick_size(plan, tables, scratch, plan.place, low, high)
    if size <= room:
        grow_exactly(plan, tables, scratch, plan.place, size)
    return size


@inline
def _graft(
    plan: Plan,
    operator: int,
    tables: Tables,
    scratch: Scratch,
    nodes: Pointer,
    donor: int,
    old: int,
) -> int:
    if operator == LANGDON_CROSSOVER:
        return size_fair_graft(plan, tables, scratch, nodes, donor, plan.place, old)
    if operator == FAIR_CROSSOVER:
        tries = plan.fair_tries
        graft, plan.punted = fair_graft(plan, tables, scratch, nodes, donor, plan.place, old, tries)
        return graft
    by_class = operator == NODE_SELECTION_CROSSOVER
    return weighted_graft(plan, tables, scratch, nodes, donor, plan.place, by_class)


@inline
def vary(
    plan: Plan,
    operator: int,
    tables: Tables,
    scratch: Scratch,
    nodes: Pointer,
    parent: int,
    donor: int,
    out: Pointer,
    at: int,
) -> bool:
    """Write a child to `out[at:]`, and return whether it is more than a copy of the parent.

    If so, its new subtree is at `out[plan.graft]`, in `plan.place`. `plan.change` is the change in
    size before the limits, `plan.replicated` says that they forced a copy, and `plan.punted` that
    no fitting subtree was found.
    """
    size, plan.change, plan.punted, plan.replicated = tree.size(nodes, parent), 0, 0, 0
    tries = 0 if operator == REPRODUCTION else DESTINATION_TRIES
    for attempt in range(tries):
        point = _pick_point(plan, operator, nodes, parent)
        plan.place, depth = locate(tables, nodes, parent, point)
        old = tree.size(nodes, point)
        room = tables.max_size - size + old
        if is_crossover(operator):
            source, graft = nodes, _graft(plan, operator, tables, scratch, nodes, donor, old)
            new = tree.size(nodes, graft) if graft >= 0 else 0
        else:
            source, graft = pointer(scratch.subtree), 0
            new = _mutant(plan, operator, tables, scratch, depth, old, room)
        if not new:
            plan.punted = attempt == tries - 1
            continue
        plan.change, spare = new - old, tables.max_depth - depth
        plan.replicated = new > room or (
            new - 1 > spare and tree.height(source, graft, pointer(scratch.integers)) > spare
        )
        if plan.replicated:
            break
        plan.graft = tree.copy_around(out, at, nodes, parent, point, new)
        copy(out, plan.graft, source, graft, new)
        return True
    copy(out, at, nodes, parent, size)
    return False
