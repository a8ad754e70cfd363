"""The built-in operators for Push. To add one, write it here.

Runs know each by its name with hyphens. Python calls it as a function of `(program, rng)` or
`(receiver, donor, rng)`, where `rng` is a NumPy generator. Such a call leaves the parents alone and
ignores the size ceiling. A mutation's `atoms` default to the size-fair paper's for Push1, and
otherwise to the whole dialect.

The naive, node-selection and fair operators are from Crawford-Marks and Spector (2002).
"""

from push.language.rng import between
from push.language.tree import any_point, koza_point, size
from push.native import pointer
from pushgp.trees.operators import Plan, clone, donor, parent
from pushgp.trees.size_fair import within_a_half, within_a_quarter
from pushgp.variation.gene_rows import add_and_delete, alternate
from pushgp.variation.operator_decorators import OPERATORS as OPERATORS
from pushgp.variation.operator_decorators import crossover, mutation
from pushgp.variation.random_programs import random_code as random_code
from pushgp.variation.subtrees import fair_graft, regrow, size_fair_graft, transplant
from pushgp.variation.workspace import Workspace

_POINTS_TO_TRY = 5


@mutation("mutation_size")
def naive_mutation(plan: Plan, workspace: Workspace) -> None:
    """Replace any point with random code of 1 to `mutation_size` points."""
    regrow(plan, workspace, any_point(plan, parent(plan), 0), between(plan, 1, plan.mutation_size))


@mutation("mutation_size")
def node_selection_mutation(plan: Plan, workspace: Workspace) -> None:
    """Mutate as naive mutation does, but at a non-empty list nine times in ten."""
    regrow(plan, workspace, koza_point(plan, parent(plan), 0), between(plan, 1, plan.mutation_size))


@mutation()
def fair_mutation(plan: Plan, workspace: Workspace) -> None:
    """Replace any point, of l points, with random code whose size is uniform in l +/- l/4."""
    point = any_point(plan, parent(plan), 0)
    regrow(plan, workspace, point, between(plan, *within_a_quarter(size(parent(plan), point))))


@mutation(name="50-150-mutation")
def mutation_50_150(plan: Plan, workspace: Workspace) -> None:
    """Replace any point with random code of 50% to 150% of its size (Langdon 2000)."""
    point = any_point(plan, parent(plan), 0)
    regrow(plan, workspace, point, between(plan, *within_a_half(size(parent(plan), point))))


@crossover()
def naive_crossover(plan: Plan, workspace: Workspace) -> None:
    """Replace any point of the receiver with any point of the donor."""
    transplant(plan, any_point(plan, parent(plan), 0), any_point(plan, donor(plan), 0))


@crossover()
def node_selection_crossover(plan: Plan, workspace: Workspace) -> None:
    """Cross as naive crossover does, but each point is a non-empty list nine times in ten."""
    transplant(plan, koza_point(plan, parent(plan), 0), koza_point(plan, donor(plan), 0))


@crossover("fair_tries")
def fair_crossover(plan: Plan, workspace: Workspace) -> None:
    """Replace any point, of l points, with the first donor subtree tried that has l +/- l/4.

    After `fair_tries` misses it punts, and takes the closest of them.
    """
    point = any_point(plan, parent(plan), 0)
    transplant(plan, point, fair_graft(plan, workspace, size(parent(plan), point)))


@crossover()
def size_fair_crossover(plan: Plan, workspace: Workspace) -> None:
    """Replace a point, of l points, with a donor subtree whose expected size is l (Langdon 2000).

    The point is a non-empty list nine times in ten, and the subtree has at most 2l + 1 points. If
    the donor has nothing fair to offer for five points in turn, it punts with a copy.
    """
    for _ in range(_POINTS_TO_TRY):
        point = koza_point(plan, parent(plan), 0)
        graft = size_fair_graft(
            plan, workspace, size(parent(plan), point), pointer(workspace.scratch)
        )
        if graft >= 0:
            transplant(plan, point, graft)
            return
    plan.punted = True
    clone(plan)


@crossover("alternation_rate", "alignment_deviation")
def alternation(plan: Plan, workspace: Workspace) -> None:
    """Copy genes from one parent, and now and then switch to near the same place in the other.

    It is the crossover of Spector and Helmuth's (2013) ULTRA. The genes are the members of the
    outer list.
    """
    if size(parent(plan), 0) == 1:  # an empty genome, or an atom
        clone(plan)
    else:
        alternate(plan)


@mutation()
def reproduction(plan: Plan, workspace: Workspace) -> None:
    """Copy the parent."""
    clone(plan)


@mutation("umad_rate")
def umad(plan: Plan, workspace: Workspace) -> None:
    """Give each leaf a random neighbour at `umad_rate`, then delete as many leaves on average.

    It is from Helmuth, McPhee and Spector (2018). A Plushy genome is a flat list, with `()` for
    the gene `close`.
    """
    if size(parent(plan), 0) == 1:  # an empty genome, or an atom with no list to grow in
        clone(plan)
    else:
        add_and_delete(plan, workspace, plan.umad_rate)
