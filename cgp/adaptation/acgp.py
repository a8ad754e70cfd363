"""ACGP: now and then, a run learns its weights from the labels in its best trees."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgp.adaptation.distribution import count_pairs, fitness, updated
from cgp.adaptation.settings import AdaptationSettings
from pushgp.core.loop import Observer


class Acgp(Observer):
    """An observer that updates the weights every `acgp_interval` generations, and regrows the
    trees.
    """

    def before_generation(self, run: Any) -> None:
        settings, population, trees = run.settings, run.population, run.representation
        if population is None or len(run.history) % settings.acgp_interval:
            return
        boolean_cases = len(population.cases) * run.objective.packs_cases
        scores = np.asarray(fitness(population.total_errors, boolean_cases))
        best = population.genome_batch[acgp_sample(scores, population.sizes, settings)]
        counts = count_pairs(trees.tables, best)
        trees.reweigh(updated(trees.sets, trees.weights, counts, settings.acgp_rate, settings))
        if settings.regrow:
            run.restart()


def acgp_sample(
    scores: NDArray[np.float64], sizes: NDArray[np.int64], settings: AdaptationSettings
) -> NDArray[np.intp]:
    """Choose the fittest trees. Those of nearly the same fitness are ranked by size."""
    width = (1 - settings.acgp_quality) * np.ptp(scores)
    bands = (scores.max() - scores) // width if width else -scores
    return np.lexsort((sizes, bands))[: max(1, round(settings.acgp_sample * len(sizes)))]
