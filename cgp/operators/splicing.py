"""What every operator on trees does: pick a point, find a subtree for its place, and splice it
in.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from cgp.operators.growth import Scratch
from cgp.operators.tables import Tables, locate
from push.language import tree
from push.native import Pointer, copy, inline, pointer
from pushgp.trees.operators import Body, Plan, PlanLayout, child, clone, donor, leave_gap, parent

POINTS_TO_TRY = 5

PLAN = PlanLayout(
    mutation_size=int,
    fair_tries=int,
    shallowest=int,  # of the subtrees that subtree mutation grows
    deepest=int,
    # These describe the point that was picked.
    place=int,
    depth=int,
    old=int,  # the size of its subtree
    space=int,  # the most nodes that fit there
    # These tell AMS what was done.
    graft=int,  # where the new subtree is in the child, or -1 if the child is a copy
    crossed=int,
)


class Workspace(NamedTuple):
    """The things that one thread's operators need besides their plan."""

    tables: Tables
    scratch: Scratch


Finder = Callable[[Plan, Tables, Scratch], int]


def growing(pick: Any) -> Callable[[Finder], Body]:
    """Make a mutation from a function that grows `scratch.subtree` for the point that `pick` gives.

    The function returns 0, or -1 if nothing can be grown there.
    """
    return lambda find: _operator(pick, find, crosses=False)


def grafting(pick: Any) -> Callable[[Finder], Body]:
    """Make a crossover from a function that finds a subtree of the donor for the point that `pick`
    gives.

    The function returns the subtree's root, or -1 if none suits.
    """
    return lambda find: _operator(pick, find, crosses=True)


def _operator(pick: Any, find: Finder, crosses: bool) -> Body:
    find_subtree = inline(find)

    def operator(plan: Plan, workspace: Workspace) -> None:
        tables, scratch, nodes = workspace.tables, workspace.scratch, parent(plan)
        source = donor(plan) if crosses else pointer(scratch.subtree)
        plan.graft = -1
        plan.crossed = crosses
        for _ in range(POINTS_TO_TRY):
            point = pick(plan, nodes, 0)
            plan.place, plan.depth = locate(tables, nodes, 0, point)
            plan.old = tree.size(nodes, point)
            plan.space = plan.room - tree.size(nodes, 0) + plan.old
            graft = find_subtree(plan, tables, scratch)
            if graft >= 0:
                _splice(plan, tables, scratch, point, source, graft)
                return
        plan.punted = True
        clone(plan)

    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(operator, name, getattr(find, name))
    return operator


@inline
def _splice(
    plan: Plan, tables: Tables, scratch: Scratch, point: int, source: Pointer, graft: int
) -> None:
    """Write the child, unless it would be too large or too deep."""
    new, levels = tree.size(source, graft), tables.max_depth - plan.depth
    if leave_gap(plan, point, new):
        plan.replicated = (
            new - 1 > levels and tree.height(source, graft, pointer(scratch.integers)) > levels
        )
        if not plan.replicated:
            copy(child(plan), point, source, graft, new)
            plan.graft = point
