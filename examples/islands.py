"""Evolve on four islands in a ring. Every fifth generation, each sends its best to the next."""

import numpy as np

import pushgp

MIGRANTS = 10

islands = [pushgp.Run("sextic", population=1000, generations=100, seed=seed) for seed in range(4)]

while not any(island.finished for island in islands):
    for island in islands:
        generation = island.step()
    if generation.number % 5 == 4:
        ranks = [np.argsort(island.population.total_errors) for island in islands]
        best = [
            island.population.genomes[order[:MIGRANTS]]
            for island, order in zip(islands, ranks, strict=True)
        ]
        for number, island in enumerate(islands):
            island.replace(ranks[number][-MIGRANTS:], best[number - 1])
        print(generation.number, [island.best.error for island in islands])

result = min((island.result() for island in islands), key=lambda result: result.train_error)
print(f"Solved: {result.solved}, by generation {result.generation}: {result.program}")
