"""Replacing one subtree of the parent, as the size-fair paper's operators do."""

from push.language import tree
from push.language.random_code import write_random_code
from push.native import compiled, copy, inline
from pushgp.variation.plans import Plan, atoms, child, donor, parent


@inline
def fair_range(points: int) -> tuple[int, int]:
    """The sizes that may replace a subtree of l points: l +/- l/4, rounded toward l."""
    return points - points // 4, points + points // 4


@inline
def fair_graft(plan: Plan, points: int) -> int:
    """A subtree of the donor with about that many points, or as a punt the closest of all tried."""
    (low, high), nodes, closest = fair_range(points), donor(plan), 0
    for attempt in range(plan.fair_tries):
        graft = tree.any_point(plan, nodes, 0)
        if low <= tree.size(nodes, graft) <= high:
            return graft
        closer = abs(tree.size(nodes, graft) - points) < abs(tree.size(nodes, closest) - points)
        closest = graft if closer or not attempt else closest
    plan.punted = True
    return closest


@compiled
def regrow(plan: Plan, point: int, points: int) -> None:
    """The child is the parent with random code of that many points in place of `point`."""
    if _leave_gap(plan, point, points):
        write_random_code(plan, atoms(plan), plan.atom_count, child(plan), point, points)


@compiled
def transplant(plan: Plan, point: int, graft: int) -> None:
    """The child is the parent with the donor's subtree at `graft` in place of `point`."""
    points = tree.size(donor(plan), graft)
    if _leave_gap(plan, point, points):
        copy(child(plan), point, donor(plan), graft, points)


@inline
def clone(plan: Plan) -> None:
    """The child is the parent."""
    plan.points = tree.size(parent(plan), 0)
    copy(child(plan), 0, parent(plan), 0, plan.points)


@inline
def _leave_gap(plan: Plan, point: int, points: int) -> bool:
    """Write the rest of the child, if there is room for all of it."""
    nodes = parent(plan)
    plan.points = tree.size(nodes, 0) - tree.size(nodes, point) + points
    if plan.points > plan.room:
        return False
    tree.copy_around(child(plan), 0, nodes, 0, point, points)
    return True
