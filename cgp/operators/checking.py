"""Checks on trees and weights that come from outside: from a user, or from a checkpoint.

Compiled code trusts its arrays, so nothing that breaks the rules may reach it.
"""

from typing import Any

import numpy as np

from cgp.constraints.normal_form import ROOT
from cgp.constraints.sets import MutationSets, Weights
from cgp.operators.settings import GrowthSettings
from push.language.tree import NODE, Nodes
from pushgp.core.stored_data import checked_array
from pushgp.core.user_functions import Indices
from pushgp.trees.forest import Forest

_LIGHTEST, _HEAVIEST = 1e-200, 1e100  # beyond any run's weights, and safe to sum and to scale


def instances_for(labelled: Nodes, sets: MutationSets) -> list[int] | None:
    """Choose an instance of each node's label so that the tree obeys the constraints, if it can."""
    labels, sizes = labelled["op"].tolist(), labelled["size"].tolist()
    children = [_children(sizes, at) for at in range(len(sizes))]
    bounds = np.searchsorted(sets.label, np.arange(len(sets.language.labels) + 1)).tolist()
    firsts, fits = sets.first_place.tolist(), sets.fits
    possible: list[list[int]] = [[] for _ in labels]  # the instances whose arguments can be filled
    for at in reversed(range(len(labels))):
        for instance in range(bounds[labels[at]], bounds[labels[at] + 1]):
            arguments = enumerate(children[at], firsts[instance])
            if all(
                any(fits[place, other] for other in possible[child]) for place, child in arguments
            ):
                possible[at].append(instance)
    chosen, places = [], {0: ROOT}
    for at, instances in enumerate(possible):
        fitting = [instance for instance in instances if fits[places[at], instance]]
        if not fitting:
            return None
        chosen.append(instance := fitting[0])
        places |= {child: place for place, child in enumerate(children[at], firsts[instance])}
    return chosen


def depths(nodes: Nodes) -> Indices:
    """Give the depth of each node, in trees that follow one another without gaps."""
    starts = np.arange(len(nodes))
    return starts - np.bincount(starts + nodes["size"]).cumsum()[:-1]


def checked_weights(saved: Any, sets: MutationSets) -> Weights:
    """Give saved weights, if they could have been learnt under these constraints."""
    weights = checked_array(saved, float, sets.weights.shape, _HEAVIEST)
    _require(not weights[(weights < _LIGHTEST) | (sets.weights == 0)].any(), "weights")
    return weights


def checked_trees(nodes: Any, sets: MutationSets, settings: GrowthSettings) -> Forest:
    """Give the forest in saved nodes, if they are whole trees within the limits."""
    _require(
        isinstance(nodes, np.ndarray) and nodes.dtype == NODE and nodes.ndim == 1 and len(nodes),
        "trees",
    )
    ops, sizes, starts = nodes["op"], nodes["size"], np.arange(len(nodes))
    ends, in_range = starts + sizes, (ops >= 0) & (ops < len(sets.arity))
    _require((in_range & (sizes > 0) & (sizes <= settings.max_size)).all(), "trees")
    _require(ends.max() == len(nodes), "trees")
    arities, after = sets.arity[ops], starts + 1
    for child in range(sets.arity.max()):
        after = np.where(arities > child, np.append(ends, -1)[after], after)
    _require((after == ends).all() and depths(nodes).max() <= settings.max_depth, "trees")
    return Forest.unpacked(nodes.copy().view(NODE))  # a stored array forgets that it is aligned


def _children(sizes: list[int], parent: int) -> list[int]:
    found, at = [], parent + 1
    while at < parent + sizes[parent]:
        found.append(at)
        at += sizes[at]
    return found


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"the saved {what} cannot be from this run")
