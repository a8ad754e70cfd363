"""Adapt UMAD's rate during a run: raise it when diversity is low, and otherwise lower it."""

import numpy as np

import pushgp

WANTED_DIVERSITY = 0.5


def adapt(run):
    generation = run.history[-1]
    diversity = generation.metrics["error-diversity"]
    factor = 1.2 if diversity < WANTED_DIVERSITY else 1 / 1.2
    run.update(umad_rate=float(np.clip(run.settings.umad_rate * factor, 0.01, 0.5)))
    print(f"{generation.number}: diversity {diversity:.2f}, rate {run.settings.umad_rate:.3f}")


x = np.arange(-20, 21)
result = pushgp.evolve(
    pushgp.Problem(x, x**3 - 2 * x**2 + x),
    method="lexicase",
    population=300,
    max_size=40,
    metrics="error-diversity",
    callback=adapt,
    seed=1,
)
print(f"Solved: {result.solved}: {result.program}")
