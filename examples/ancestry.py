"""Follow a population's diversity, and trace a solution back to generation 0, in data frames."""

import pandas as pd

import pushgp


def distinct_parents(population):
    """A metric of our own: how many individuals had children."""
    return len(set(population.parents[population.parents >= 0]))


metrics = ["error-diversity", "program-diversity", distinct_parents]
result = pushgp.evolve(
    "even-3-parity", selection="lexicase", population=300, metrics=metrics, lineage=True, seed=1
)

history = pd.DataFrame(result.table()).set_index("number")
print(history[["best_error", "error-diversity", "program-diversity", "distinct_parents"]])

ancestors = pd.DataFrame(result.lineage)
print(f"Solved: {result.solved}. The result has {len(ancestors) - 1} ancestors, made by:")
print(ancestors.operator.value_counts().to_string())
print(ancestors[["generation", "index", "parents", "operator", "error", "size"]].tail())
