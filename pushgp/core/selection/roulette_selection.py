"""Koza's (1992) two roulette wheels, on his adjusted fitness of 1 / (1 + error)."""

import numpy as np

from pushgp.core.keys import Rng
from pushgp.core.selection.totals import by_total, totals_of
from pushgp.core.user_functions import Errors, Indices

_FAVOURED_PICKS = 0.8  # over-selection's share of the picks for the top group


@by_total
def proportionate(errors: Errors, count: int, rng: Rng) -> Indices:
    """Pick each individual with a chance in proportion to its adjusted fitness."""
    return _spin(_adjusted_fitness(errors), count, rng)


@by_total
def over_selection(errors: Errors, count: int, rng: Rng) -> Indices:
    """Give 80% of the picks to the best individuals, and otherwise pick proportionately.

    The best are those that hold 32% of all the fitness, or less in a population above 1,000.
    """
    chances = _adjusted_fitness(errors)
    order = np.argsort(-chances, kind="stable")
    share = min(0.32, 320 / len(chances))
    top = 1 + np.searchsorted(chances[order].cumsum(), share * chances.sum())
    for group, picks in (order[:top], _FAVOURED_PICKS), (order[top:], 1 - _FAVOURED_PICKS):
        chances[group] = picks * chances[group] / chances[group].sum()
    return _spin(chances, count, rng)


def _adjusted_fitness(errors: Errors) -> Errors:
    return 1 / (1 + totals_of(errors).clip(max=1e100))


def _spin(chances: Errors, count: int, rng: Rng) -> Indices:
    """Draw how often each is picked, then shuffle: that takes linear time, and searching does
    not.
    """
    picks = rng.multinomial(count, chances / chances.sum())
    return rng.permutation(np.repeat(np.arange(len(chances)), picks))
