"""The built-in operators. All but UMAD are from Crawford-Marks and Spector (2002), sections 2, 4.

Each is written here once. Runs know it by its name with hyphens, and Python calls it as a function
of `(program, rng)` or `(receiver, donor, rng)`, where `rng` is a NumPy generator. That leaves the
parents alone and ignores the size ceiling, which breeding applies. A mutation's `atoms` default to
the paper's for Push1, and otherwise to the whole dialect.
"""

from push.language.rng import between
from push.language.tree import any_point, koza_point, size
from pushgp.variation.declaration import crossover, definitions, mutation
from pushgp.variation.plans import Plan, donor, parent
from pushgp.variation.random_programs import random_code as random_code
from pushgp.variation.subtrees import clone, fair_graft, fair_range, regrow, transplant
from pushgp.variation.uniform import add_and_delete


@mutation("mutation_size")
def naive_mutation(plan: Plan) -> None:
    """Replace any point with random code of 1 to `mutation_size` points."""
    regrow(plan, any_point(plan, parent(plan), 0), between(plan, 1, plan.mutation_size))


@mutation("mutation_size")
def node_selection_mutation(plan: Plan) -> None:
    """As naive mutation, but the point is a non-empty list nine times in ten."""
    regrow(plan, koza_point(plan, parent(plan), 0), between(plan, 1, plan.mutation_size))


@mutation()
def fair_mutation(plan: Plan) -> None:
    """Replace any point, of l points, with random code whose size is uniform in l +/- l/4."""
    point = any_point(plan, parent(plan), 0)
    regrow(plan, point, between(plan, *fair_range(size(parent(plan), point))))


@crossover()
def naive_crossover(plan: Plan) -> None:
    """Replace any point of the receiver with any point of the donor."""
    transplant(plan, any_point(plan, parent(plan), 0), any_point(plan, donor(plan), 0))


@crossover()
def node_selection_crossover(plan: Plan) -> None:
    """As naive crossover, but each point is a non-empty list nine times in ten."""
    transplant(plan, koza_point(plan, parent(plan), 0), koza_point(plan, donor(plan), 0))


@crossover("fair_tries")
def fair_crossover(plan: Plan) -> None:
    """Replace any point, of l points, with the first donor subtree tried that has l +/- l/4.

    After `fair_tries` misses it punts, and takes the closest of them.
    """
    point = any_point(plan, parent(plan), 0)
    transplant(plan, point, fair_graft(plan, size(parent(plan), point)))


@mutation()
def reproduction(plan: Plan) -> None:
    """A copy."""
    clone(plan)


@mutation("umad_rate")
def umad(plan: Plan) -> None:
    """Give each leaf a random neighbour at `umad_rate`, then delete as many leaves on average.

    A Plushy genome is a flat list, with `()` for the gene `close`.
    """
    if size(parent(plan), 0) == 1:  # an empty genome, or an atom with no list to grow in
        clone(plan)
    else:
        add_and_delete(plan, plan.umad_rate)


OPERATORS = definitions(vars())
