"""How likely growth is to make a tree of each exact size, which lets us draw one of that size."""

import numpy as np
from numpy.typing import NDArray

from cgp.constraints.sets import MutationSets

ONE, REST = range(2)


def count_trees(sets: MutationSets, odds: NDArray[np.float64], largest: int) -> NDArray[np.float64]:
    """Logarithms of chances, as [ONE or REST, place, nodes].

    ONE: that a tree grown for the place has that many nodes. REST: that those for the place and
    its later siblings have that many in all. `odds` is by place and instance.
    """
    counts = np.full((2, len(odds), largest + 1), -np.inf)
    if not largest:
        return counts
    one, rest = counts
    with np.errstate(divide="ignore"):
        chances = np.log(odds / odds.sum(axis=1, keepdims=True).clip(1e-300))
    functions = np.flatnonzero(sets.arity)
    firsts = sets.first_place[functions]
    followed = np.setdiff1d(np.arange(1, len(odds)), firsts + sets.arity[functions] - 1)
    # Places with the same odds have the same counts, as do their runs of siblings: sum just one.
    kinds = np.unique(odds, axis=0, return_inverse=True)[1].ravel().tolist()
    runs = [(kind,) for kind in kinds]
    for place in followed[::-1]:
        runs[place] += runs[place + 1]
    leaders = {runs[place]: place for place in followed}
    summed = np.array([*leaders.values()], int)
    like = np.array([leaders[runs[place]] for place in followed], int)
    for size in range(1, largest + 1):
        ways = chances[:, functions] + rest[firsts, size - 1]
        rest[:, size] = one[:, size] = _total(ways if size > 1 else chances[:, sets.arity == 0])
        rest[summed, size] = _total(one[summed, :size] + rest[summed + 1, size:0:-1])
        rest[followed, size] = rest[like, size]
    return counts


def _total(logarithms: NDArray[np.float64]) -> NDArray[np.float64]:
    """The logarithm of each row's sum. `np.logaddexp` takes several times as long."""
    largest = logarithms.max(axis=1, initial=-np.inf)
    shifted = logarithms - np.maximum(largest, -1e300)[:, None]
    return largest + np.log(np.exp(shifted.clip(-700)).sum(axis=1).clip(1))
