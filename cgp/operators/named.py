"""The operators that settings can name. To add one, declare it here."""

from cgp.operators.crossover import fair_graft, size_fair_graft, weighted_graft
from cgp.operators.declaration import OPERATORS, Plan, crossover, mutation
from cgp.operators.growth import Scratch, grow, grow_exactly, pick_size
from cgp.operators.tables import Tables
from cgp.settings import Settings
from push.language.rng import below, between
from push.native import Pointer, compiled, pointer
from pushgp.variation.subtrees import fair_range

__all__ = ["OPERATORS"]


def _set_size(settings: Settings) -> int:
    return min(settings.mutation_size, settings.max_size)


def _half_again(settings: Settings) -> int:
    return settings.max_size * 3 // 2


@compiled
def _of_size(plan: Plan, tables: Tables, scratch: Scratch, low: int, high: int) -> int:
    """A subtree of low..high nodes. One that has no room gets only its size, to be counted."""
    size = pointer(scratch.subtree)[0]["size"] = pick_size(
        plan, tables, scratch, plan.place, low, high
    )
    if size <= plan.room:
        grow_exactly(plan, tables, scratch, plan.place, size)
    return 0 if size else -1


@mutation(by_class=True)
def subtree_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    height, full = between(plan, plan.shallowest, plan.deepest), below(plan, 2) == 0
    return 0 if grow(plan, tables, scratch, plan.place, plan.depth, height, full, plan.room) else -1


@mutation(by_class=True, largest=_set_size, name="node-selection-mutation")
@mutation(by_class=False, largest=_set_size)
def naive_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    return _of_size(plan, tables, scratch, 1, min(plan.mutation_size, tables.max_size))


@mutation(by_class=False, largest=_half_again)
def fair_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    low, high = fair_range(plan.old)
    return _of_size(plan, tables, scratch, low, high)


@mutation(by_class=False, largest=_half_again, name="50-150-mutation")
def langdon_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    return _of_size(plan, tables, scratch, plan.old - plan.old // 2, plan.old + plan.old // 2)


@crossover(by_class=True)
def node_selection_crossover(
    plan: Plan, tables: Tables, scratch: Scratch, nodes: Pointer, donor: int
) -> int:
    return weighted_graft(plan, tables, scratch, nodes, donor, plan.place, True)


@crossover(by_class=False)
def naive_crossover(
    plan: Plan, tables: Tables, scratch: Scratch, nodes: Pointer, donor: int
) -> int:
    return weighted_graft(plan, tables, scratch, nodes, donor, plan.place, False)


@crossover(by_class=False)
def fair_crossover(plan: Plan, tables: Tables, scratch: Scratch, nodes: Pointer, donor: int) -> int:
    wanted = plan.place, plan.old, plan.fair_tries
    graft, plan.punted = fair_graft(plan, tables, scratch, nodes, donor, *wanted)
    return graft


@crossover(by_class=True)
def size_fair_crossover(
    plan: Plan, tables: Tables, scratch: Scratch, nodes: Pointer, donor: int
) -> int:
    return size_fair_graft(plan, tables, scratch, nodes, donor, plan.place, plan.old)
