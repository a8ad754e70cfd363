"""Making a generation: at random, or by selecting parents and varying them."""

import functools

import numpy as np

from push.errors import PushError
from pushgp.core.keys import Rng, key_from
from pushgp.core.objective import Batch, Objective
from pushgp.core.population import Population
from pushgp.core.representation import Offspring, Representation
from pushgp.core.settings import Settings, keyword_names
from pushgp.core.user_functions import Indices, call, checked_indices, name_of


def random_generation(
    number: int,
    representation: Representation,
    objective: Objective,
    settings: Settings,
    initial: Batch | None,
    rng: Rng,
) -> Population:
    """Make a generation of random genomes, of which the first are replaced by any `initial`
    ones.
    """
    genomes = _counted(
        representation.create(settings.population, rng), settings.population, representation
    )
    population = Population(
        number=number,
        parents=np.full((len(genomes), 2), -1),
        representation=representation,
        objective=objective,
        genome_batch=genomes,
        program_batch=representation.express(genomes),
        seed=key_from(rng),
    )
    if initial is None:
        return population
    return population.with_replaced(np.arange(len(initial)), initial, "initial")


def bred_generation(
    last: Population, representation: Representation, settings: Settings, rng: Rng
) -> tuple[Population, Offspring]:
    """Make the generation after `last`: first the elite, if there is one, and then the children."""
    elite_count = min(settings.elitism, len(last))
    count = settings.population - elite_count
    parents = _selected(last, count, representation.parent_count, settings, rng)
    offspring = representation.vary(last.genome_batch, parents, rng)
    _counted(offspring.genomes, count, representation)
    names = [*offspring.tallies] or ["variation"]
    if elite_count:
        elite = np.argsort(last.total_errors, kind="stable")[:elite_count]
        parents = np.concatenate([_lone_parents(elite), parents])
        genomes = representation.join([last.genome_batch[elite], offspring.genomes])
        offspring = _after_elite(offspring, genomes, elite_count, len(names))
    children = Population(
        number=last.number + 1,
        parents=parents,
        representation=representation,
        objective=last.objective,
        genome_batch=offspring.genomes,
        program_batch=representation.express(offspring.genomes),
        seed=key_from(rng),
        made_by=offspring.made_by,
        operator_names=(*names, "elite"),
    )
    return children, offspring


def _selected(
    population: Population, count: int, each: int, settings: Settings, rng: Rng
) -> Indices:
    """Select `each` parents for each of `count` children, and give them by [child, 2]."""
    values = {name: getattr(settings, name, None) for name in keyword_names(settings.select)}
    select = functools.partial(
        settings.select, **{k: v for k, v in values.items() if v is not None}
    )
    errors = population.errors if settings.selects_by_case else population.total_errors[:, None]
    if callable(settings.selection):  # a user's method gets a copy, which it is free to change
        chosen = call("selection", select, errors.copy(), count * each, rng)
        chosen = checked_indices(
            chosen, len(population), f"selection {name_of(select)} gave", count * each
        )
    else:
        chosen = select(errors, count * each, rng)
    return chosen.reshape(count, 2) if each == 2 else _lone_parents(chosen)


def _lone_parents(indices: Indices) -> Indices:
    parents = np.full((len(indices), 2), -1)
    parents[:, 0] = indices
    return parents


def _after_elite(children: Offspring, genomes: Batch, elite: int, operator: int) -> Offspring:
    """Give the offspring for `genomes`, which are so many copies and then the children."""
    count = len(genomes) - elite
    made_by = np.zeros(count, np.int64) if children.made_by is None else children.made_by
    unchanged = np.zeros(count, bool) if children.unchanged is None else children.unchanged
    return Offspring(
        genomes,
        children.tallies,
        made_by=np.append(np.full(elite, operator), made_by),
        unchanged=np.append(np.full(elite, True), unchanged),
        errors=None
        if children.errors is None
        else np.append(np.full(elite, np.nan), children.errors),
    )


def _counted(genomes: Batch, count: int, representation: Representation) -> Batch:
    if len(genomes) != count:
        name = type(representation).__name__
        raise PushError(f"{name} gave {len(genomes):,} genomes, where {count:,} are needed")
    return genomes
