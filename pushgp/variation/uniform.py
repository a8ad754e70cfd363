"""Uniform mutation by addition and deletion (Helmuth, McPhee and Spector 2018)."""

from push.language import tree
from push.language.opcodes import LIST
from push.language.random_code import write_atom
from push.language.rng import uniform
from push.native import inline
from pushgp.variation.plans import Plan, atoms, child, parent


@inline
def add_and_delete(plan: Plan, rate: float) -> None:
    """The child is the parent, a list with members, after two passes over its genes: the leaves.

    Each gains a random neighbour at `rate`; then each is deleted at rate / (1 + rate), which
    leaves the expected size as it was.
    """
    nodes, out, room = parent(plan), child(plan), plan.room
    end, inner, deletion = 0, -1, rate / (1 + rate)
    for point in range(tree.size(nodes, 0)):
        if tree.size(nodes, point) > 1:
            if end < room:  # an open list holds where it ends in the parent, and the list around it
                tree.write(out, end, LIST, tree.end(nodes, point), inner)
                inner = end
            end += 1
            continue
        draw = uniform(plan)
        added = draw < rate
        for turn in range(1 + added):
            if uniform(plan) >= deletion:
                if end < room and added and turn == (draw < rate / 2):
                    write_atom(plan, atoms(plan), plan.atom_count, out, end)
                elif end < room:
                    out[end] = nodes[point]
                end += 1
        while inner >= 0 and tree.size(out, inner) == point + 1:
            outer = out[inner]["value"]
            tree.write(out, inner, LIST, end - inner, 0)
            inner = outer
    plan.points = end
