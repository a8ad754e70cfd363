"""Scoring a generation, without scoring again any individual whose errors are known."""

from typing import Any

import numpy as np

from push.errors import PushError
from pushgp.core.best import are_own_errors
from pushgp.core.objective import Scores
from pushgp.core.population import Population
from pushgp.core.representation import Offspring
from pushgp.core.user_functions import Indices, checked_errors


def score_all(population: Population, by_case: bool) -> Scores:
    """Score every individual on the population's cases."""
    return population.objective.score(
        population.program_batch, population.sample, population.seed, by_case
    )


def score_children(
    children: Population, offspring: Offspring, parents: Population, by_case: bool
) -> Scores:
    """Score the children whose errors are not already known.

    The errors of a copy are its parent's, if both met all the cases. Breeding may also have
    found some errors itself.
    """
    if children.sample is not None:
        return score_all(children, by_case)
    before = parents.scores
    assert before is not None
    inheritable = before.repeatable and parents.sample is None and not parents.told
    if offspring.errors is not None and not by_case:
        totals, errors, known = offspring.errors.copy(), None, ~np.isnan(offspring.errors)
    elif offspring.unchanged is None or not inheritable or (by_case and before.by_case is None):
        return score_all(children, by_case)
    else:
        firsts, known = children.parents[:, 0], offspring.unchanged
        totals = before.totals[firsts]
        errors = (
            before.by_case.take(firsts, axis=0) if by_case and before.by_case is not None else None
        )
    new = np.flatnonzero(~known)
    if not len(new):
        return Scores(totals, errors, True)
    found = children.objective.score(children.program_batch[new], None, children.seed, by_case)
    totals[new] = found.totals
    if errors is not None:
        errors[new] = found.by_case
    return Scores(totals, errors, found.repeatable)


def score_migrants(before: Population, after: Population, places: Indices, errors: Any) -> Scores:
    """Give the scores of a population, with those of the migrants at `places` in place of the
    old.
    """
    assert before.scores is not None
    totals, table, repeatable = before.scores
    if errors is not None:
        given = checked_errors(errors, len(places), "replace was given, as errors,")
        new = Scores(given.sum(axis=1), given)
    elif before.told and not are_own_errors(before, np.arange(len(before))):
        raise PushError(
            "this generation was told errors of your own, so give replace the migrants' errors too"
        )
    else:
        new = after.objective.score(
            after.program_batch[places], after.sample, after.seed, table is not None
        )
    totals = totals.copy()
    totals[places] = new.totals
    if table is not None:
        rows = new.totals[:, None] if table.shape[1] == 1 else new.by_case
        if rows is None or rows.shape[1] != table.shape[1]:
            raise PushError(
                f"the generation has {table.shape[1]:,} errors for each individual, and the "
                f"migrants do not"
            )
        table = table.copy()
        table[places] = rows
    return Scores(totals, table, repeatable and new.repeatable)
