"""Novelty search (Lehman and Stanley 2011): select for new behaviour, and not for low error.

The errors still decide which program is the best so far, and when the problem is solved.
"""

import numpy as np

import pushgp
from pushgp.core.selection import tournament

NEIGHBOURS = 15
archive = []


def novelty(errors, count, rng):
    """Hold tournaments on how far each program's answers are from those nearest to them."""
    answers = run.population.outputs.astype(int).filled(-1)  # -1 stands for no answer
    others = np.vstack([answers, *archive])
    distances = (answers[:, None] != others).sum(axis=2)
    sparseness = np.sort(distances)[:, 1 : NEIGHBOURS + 1].mean(axis=1)
    archive.append(answers[np.argsort(sparseness)[-5:]])
    return tournament(sparseness.max() - sparseness, count, rng, tournament_size=3)


run = pushgp.Run("even-3-parity", selection=novelty, population=300, generations=200, seed=1)
for generation in run:
    behaviours = len(np.unique(run.population.outputs.astype(int).filled(-1), axis=0))
    print(f"{generation.number}: {behaviours} behaviours, best error {generation.best_error}")

result = run.result()
print(f"Solved: {result.solved}: {result.program}")
