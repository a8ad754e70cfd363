"""The size rules of the fair operators, for Push programs and for constrained trees alike.

The two systems differ in which of a donor's subtrees may be taken, so each passes in a compiled
function that says so.
"""

from collections.abc import Callable
from typing import Any

from push.language import tree
from push.language.rng import below, uniform
from push.native import Pointer, inline
from pushgp.trees.operators import Plan, donor


@inline
def within_a_quarter(size: int) -> tuple[int, int]:
    """Give Crawford-Marks and Spector's range of sizes for replacing a subtree: l +/- l/4."""
    return size - size // 4, size + size // 4


@inline
def within_a_half(size: int) -> tuple[int, int]:
    """Give Langdon's range of sizes for replacing a subtree: 50% to 150% of its size."""
    return size - size // 2, size + size // 2


def fair_graft_by(draw: Callable[[Plan, Any], int]) -> Callable[[Plan, Any, int], int]:
    """Make Crawford-Marks and Spector's choice of graft.

    `draw` gives a random node of the donor.
    """

    def fair_graft(plan: Plan, workspace: Any, size: int) -> int:
        """Give the first subtree drawn that has about `size` nodes, or else punt with the
        closest.
        """
        low, high = within_a_quarter(size)
        nodes, closest = donor(plan), 0
        for attempt in range(plan.fair_tries):
            graft = draw(plan, workspace)
            if low <= tree.size(nodes, graft) <= high:
                return graft
            closer = abs(tree.size(nodes, graft) - size) < abs(tree.size(nodes, closest) - size)
            closest = graft if closer or not attempt else closest
        plan.punted = True
        return closest

    return inline(fair_graft)


def size_fair_graft_by(
    weight: Callable[[Plan, Any, int], float],
) -> Callable[[Plan, Any, int, Pointer], int]:
    """Make Langdon's choice of graft.

    `weight` gives a donor node's odds, or 0 if it is ruled out.
    """

    def size_fair_graft(plan: Plan, workspace: Any, size: int, occurs: Pointer) -> int:
        """Give a subtree of the donor whose expected size is exactly `size`, or -1 if there is
        none.

        `occurs` is scratch space, with an item for each size from 0 to the donor's.
        """
        nodes = donor(plan)
        count = tree.size(nodes, 0)
        largest = min(2 * size + 1, count)
        for other in range(largest + 1):
            occurs[other] = False
        for at in range(count):
            if tree.size(nodes, at) <= largest and weight(plan, workspace, at) > 0:
                occurs[tree.size(nodes, at)] = True
        wanted, total = _balanced_size(plan, occurs, largest, size), 0.0
        for at in range(count):
            total += weight(plan, workspace, at) * (tree.size(nodes, at) == wanted)
        mark, graft = uniform(plan) * total, -1
        for at in range(count):
            odds = weight(plan, workspace, at) * (tree.size(nodes, at) == wanted)
            graft = at if odds > 0 and mark >= 0 else graft
            mark -= odds
        return graft

    return inline(size_fair_graft)


@inline
def _balanced_size(plan: Plan, occurs: Pointer, largest: int, size: int) -> int:
    """Draw one of the sizes that occur, with odds that make the expected change from `size` zero.

    That needs both smaller and larger ones. Without them, the answer is `size` itself.
    """
    smaller = larger = shortfall = excess = 0
    for other in range(largest + 1):
        if occurs[other]:
            smaller += other < size
            larger += other > size
            shortfall += max(0, size - other)
            excess += max(0, other - size)
    if not smaller or not larger or (occurs[size] and uniform(plan) * size < 1):
        return size
    grows = uniform(plan) * (larger * shortfall + smaller * excess) < larger * shortfall
    other, to_pass = size, below(plan, larger if grows else smaller)
    while to_pass >= 0:
        other += 1 if grows else -1
        to_pass -= occurs[other]
    return other
