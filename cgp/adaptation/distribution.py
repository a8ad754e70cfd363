"""Counting which labels stand in which slots, and moving the weights toward those counts."""

import numpy as np
from numpy.typing import NDArray

from cgp.adaptation.settings import AdaptationSettings
from cgp.constraints.normal_form import MIN_WEIGHT, ROOT
from cgp.constraints.sets import MutationSets, Weights
from cgp.operators.tables import Tables
from push.language import tree
from push.native import Pointer, compiled, inline, kernel, pointer
from pushgp.trees.forest import Forest


@inline
def fitness(error: float, boolean_cases: int) -> float:
    """Give a fitness from 0 to 1: the share of Boolean cases that are right, or else Koza's
    adjusted one.
    """
    return 1 - error / boolean_cases if boolean_cases else 1 / (1 + error)


@inline
def credit(
    tables: Tables, table: Weights, place: int, op: int, amount: float, floor: float
) -> None:
    """Add to one (slot, label) pair, but take it no lower than `floor`, or than it was."""
    slot, label = tables.slot[place], tables.instances[op].label
    table[slot, label] = max(table[slot, label] + amount, min(floor, table[slot, label]))


@compiled
def credit_all(
    tables: Tables,
    table: Weights,
    place: int,
    nodes: Pointer,
    root: int,
    amount: float,
    floor: float,
) -> None:
    """Credit every pair in a subtree that stands in `place`."""
    credit(tables, table, place, nodes[root]["op"], amount, floor)
    for parent in range(root, tree.end(nodes, root)):
        instance, child = tables.instances[nodes[parent]["op"]], parent + 1
        for index in range(instance.arity):
            credit(tables, table, instance.first_place + index, nodes[child]["op"], amount, floor)
            child = tree.end(nodes, child)


@kernel
def _count(tables: Tables, counts: Weights, nodes: tree.Nodes, roots: NDArray[np.int64]) -> None:
    for root in roots:
        credit_all(tables, counts, ROOT, pointer(nodes), root, 1.0, 0.0)


def count_pairs(tables: Tables, trees: Forest) -> Weights:
    """Count how often each label stands in each slot of some trees."""
    counts = np.zeros_like(tables.weights)
    _count(tables, counts, trees.nodes, trees.roots)
    return counts


def normalised(weights: Weights) -> Weights:
    """Scale each slot's weights to add up to 1."""
    return weights / weights.sum(axis=1, keepdims=True).clip(MIN_WEIGHT)


def updated(
    sets: MutationSets, weights: Weights, counts: Weights, rate: float, settings: AdaptationSettings
) -> Weights:
    """Move the weights toward the counts, in the slots that were seen, and set the least to 0."""
    seen, before = counts.any(axis=1, keepdims=True), normalised(weights)
    moved = np.where(seen, (1 - rate) * before + rate * normalised(counts), before)
    moved[moved < MIN_WEIGHT] = 0
    uniform = 1 / sets.allowed.sum(axis=1, keepdims=True).clip(1)
    pruned = normalised(np.where(seen & (moved < settings.threshold * uniform), 0, moved))
    # The threshold may cut every way to end a tree, and the counted trees show that there is one.
    need = sets.least_sizes(sets.live(pruned))[1][: settings.max_depth + 1]
    return pruned if need[-1, ROOT] <= settings.max_size else moved
