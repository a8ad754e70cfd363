"""The built-in operators for trees. To add one, write it here.

Each finds a new subtree for a point of the parent. The point is any node, or by `koza_point` an
internal node nine times in ten.
"""

from cgp.operators.grafts import fair_graft, fill_wheel, graft_by_class, size_fair_graft, spin_wheel
from cgp.operators.growth import Scratch, grow, grow_exactly, pick_size
from cgp.operators.splicing import Workspace, grafting, growing
from cgp.operators.tables import Tables
from push.language.rng import below, between
from push.language.tree import any_point, koza_point
from push.native import compiled, pointer
from pushgp.trees.operators import OperatorTable, Plan, clone
from pushgp.trees.size_fair import within_a_half, within_a_quarter

OPERATORS = OperatorTable()


@compiled
def _of_size(plan: Plan, tables: Tables, scratch: Scratch, low: int, high: int) -> int:
    """Grow a subtree of `low` to `high` nodes.

    One that has no space gets only its size, to be counted.
    """
    size = pick_size(plan, tables, scratch, plan.place, low, high)
    pointer(scratch.subtree)[0]["size"] = size
    if size <= plan.space:
        grow_exactly(plan, tables, scratch, plan.place, size)
    return 0 if size else -1


@OPERATORS.declare(parents=1)
@growing(koza_point)
def subtree_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Grow a subtree by Koza's half-and-half method, to a depth in `mutation_depth`."""
    height, full = between(plan, plan.shallowest, plan.deepest), below(plan, 2) == 0
    return (
        0 if grow(plan, tables, scratch, plan.place, plan.depth, height, full, plan.space) else -1
    )


@OPERATORS.declare(parents=1)
@growing(any_point)
def naive_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Replace any node with a subtree of 1 to `mutation_size` nodes."""
    return _of_size(plan, tables, scratch, 1, min(plan.mutation_size, tables.max_size))


@OPERATORS.declare(parents=1)
@growing(koza_point)
def node_selection_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Mutate as naive mutation does, but at an internal node nine times in ten."""
    return _of_size(plan, tables, scratch, 1, min(plan.mutation_size, tables.max_size))


@OPERATORS.declare(parents=1)
@growing(any_point)
def fair_mutation(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Replace any subtree, of l nodes, with one of l +/- l/4 nodes."""
    low, high = within_a_quarter(plan.old)
    return _of_size(plan, tables, scratch, low, high)


@OPERATORS.declare(parents=1, name="50-150-mutation")
@growing(any_point)
def mutation_50_150(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Replace any subtree with one of 50% to 150% of its size (Langdon 2000)."""
    low, high = within_a_half(plan.old)
    return _of_size(plan, tables, scratch, low, high)


@OPERATORS.declare(parents=2)
@grafting(koza_point)
def node_selection_crossover(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Take an internal node of the donor nine times in ten, by its label's weight in the slot."""
    return graft_by_class(plan, tables, scratch)


@OPERATORS.declare(parents=2)
@grafting(any_point)
def naive_crossover(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Take any node of the donor, by its label's weight in the slot."""
    return (
        spin_wheel(plan, scratch) if fill_wheel(plan, tables, scratch, 1, tables.max_size) else -1
    )


@OPERATORS.declare(parents=2)
@grafting(any_point)
def fair_crossover(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Take the first of `fair_tries` subtrees that is within l +/- l/4, or else the closest."""
    return (
        fair_graft(plan, scratch, plan.old)
        if fill_wheel(plan, tables, scratch, 1, tables.max_size)
        else -1
    )


@OPERATORS.declare(parents=2)
@grafting(koza_point)
def size_fair_crossover(plan: Plan, tables: Tables, scratch: Scratch) -> int:
    """Take a subtree of up to 2l + 1 nodes, whose expected size is l (Langdon 2000)."""
    return size_fair_graft(plan, tables, plan.old, pointer(scratch.integers))


@OPERATORS.declare(parents=1)
def reproduction(plan: Plan, workspace: Workspace) -> None:
    """Copy the parent."""
    plan.graft = -1
    clone(plan)
