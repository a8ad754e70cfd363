"""A third representation on the same core: bit strings that evolve to match a pattern."""

import numpy as np

from pushgp.core import Objective, Offspring, Representation, Run

PATTERN = np.arange(60) % 3 == 0


class BitStrings(Representation):
    """A batch of genomes is an array with a row of bits for each."""

    def create(self, count, rng):
        return rng.random((count, len(PATTERN))) < 0.5

    def vary(self, genomes, parents, rng):
        first, second = genomes[parents[:, 0]], genomes[parents[:, 1]]
        crossed = np.where(rng.random(first.shape) < 0.5, first, second)
        return Offspring(crossed ^ (rng.random(first.shape) < 1 / len(PATTERN)))


def wrong_bits(genomes, cases):
    """Each bit is a case, so lexicase selection and down-sampling apply."""
    return genomes[:, cases] != PATTERN[cases]


objective = Objective(wrong_bits, case_count=len(PATTERN))
settings = {"selection": "lexicase", "downsample_rate": 0.5, "elitism": 1, "population": 100}
run = Run(BitStrings(), objective, **settings, metrics="program-diversity", seed=1)
for generation in run:
    print(generation.number, generation.best_error, generation.metrics)

result = run.result()
print(f"Solved: {result.solved}:", "".join(str(int(bit)) for bit in result.program))
