"""Two-sided significance tests between two rows of runs, and Holm's correction.

SciPy is imported only when a test is made, since it is slow to load.
"""

import math
from collections.abc import Sequence

import numpy as np

_MOST_PERMUTATIONS = 13_000  # This is enough for two rows of 8 runs.


def fisher(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the p-value of Fisher's exact test, given 1 for each success and 0 for a failure."""
    from scipy import stats

    counts = [[round(sum(row)), round(len(row) - sum(row))] for row in (first, second)]
    return float(stats.fisher_exact(counts).pvalue)


def mann_whitney(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the p-value of the Mann-Whitney U test. It uses ranks, so infinity does no harm."""
    from scipy import stats

    ranks = stats.rankdata([*first, *second])
    if (distinct := len(set(ranks))) == 1:
        return 1.0
    # With ties, SciPy would use the normal approximation, which is too hopeful for a few runs.
    few = math.comb(len(ranks), len(first)) <= _MOST_PERMUTATIONS
    method = (
        stats.PermutationMethod(_MOST_PERMUTATIONS) if few and distinct < len(ranks) else "auto"
    )
    return float(stats.mannwhitneyu(*np.split(ranks, [len(first)]), method=method).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for how many there are, by the step-down method of Holm (1979)."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected.tolist()
