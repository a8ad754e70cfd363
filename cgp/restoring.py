"""Checks on a saved state. Kernels trust their arrays, so a damaged one must not reach them."""

from typing import Any

import numpy as np

from cgp.constraints.sets import MutationSets, Weights
from cgp.settings import Settings
from push.language.tree import NODE, Nodes
from pushgp.core.validation import checked_array

_LIGHTEST, _HEAVIEST = 1e-200, 1e100  # beyond any run's weights, and safe to sum and to scale


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"the saved {what} cannot be from this run")


def checked_weights(saved: Any, sets: MutationSets) -> Weights:
    weights = checked_array(saved, float, sets.weights.shape, _HEAVIEST)
    _require(not weights[(weights < _LIGHTEST) | (sets.weights == 0)].any(), "weights")
    return weights


def checked_trees(nodes: Any, count: int, sets: MutationSets, settings: Settings) -> Nodes:
    """The nodes of `count` whole trees within the limits, one after another."""
    _require(isinstance(nodes, np.ndarray) and nodes.dtype == NODE and nodes.ndim == 1, "trees")
    ops, sizes, starts = nodes["op"], nodes["size"], np.arange(len(nodes))
    ends, in_range = starts + sizes, (ops >= 0) & (ops < len(sets.arity))
    _require((in_range & (sizes > 0) & (sizes <= settings.max_size)).all(), "trees")
    arities, after = sets.arity[ops], starts + 1
    _require((1 - arities).sum() == count and ends.max() == len(nodes), "trees")
    for child in range(sets.arity.max()):
        after = np.where(arities > child, np.append(ends, -1)[after], after)
    depths = starts - np.bincount(ends).cumsum()[:-1]
    _require((after == ends).all() and depths.max() <= settings.max_depth, "trees")
    return nodes
