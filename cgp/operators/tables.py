"""Mutation sets, weights and limits, laid out for compiled code."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.constraints.normal_form import ROOT
from cgp.constraints.sets import MutationSets, Weights
from cgp.operators.counting import count_trees
from cgp.operators.settings import GrowthSettings
from push.errors import PushError
from push.language import tree
from push.language.rng import Stream, uniform
from push.native import Pointer, inline, pointer

_FEW = 128  # entries of a wheel: counting so few is quicker than bisecting them
_INSTANCE = np.dtype([(name, np.int64) for name in ("label", "arity", "first_place", "height")])


class Tables(NamedTuple):
    """Kernels take the whole tuple. Only `weights` may change, and none to or from 0."""

    instances: NDArray[np.void]
    functions: int  # the number of instances that are functions, which come first
    slot: NDArray[np.int64]  # of each place
    weights: Weights
    heaviest: NDArray[np.float64]  # [slot]: its largest weight, or 0 if each child changes that
    fits: NDArray[np.float64]  # [place, instance]: 1 or 0
    share: NDArray[np.float64]  # [place, instance]: its part of its label's weight, in growth
    least: NDArray[np.float64]  # [height limit, instance]: the size of its smallest tree
    need: NDArray[np.float64]  # [height limit, place]: the same
    wheels: NDArray[np.float64]  # [of terminals only, place, instance]: running totals of odds
    ample: NDArray[np.float64]  # [height limit]: with this much room, growth may use `wheels`
    counts: NDArray[np.float64]  # see `count_trees`
    constant: int  # the label
    grid: tuple[int, int, float]  # see `Language.constant_grid`
    max_depth: int
    max_size: int


def new_tables(sets: MutationSets, weights: Weights, settings: GrowthSettings) -> Tables:
    """Lay the mutation sets out. The tables share the array `weights`, and do not copy it."""
    max_depth, max_size = settings.max_depth, settings.max_size
    live = sets.live(weights)
    least, need = sets.least_sizes(live)
    if not (smallest := need[min(max_depth, len(need) - 1), ROOT]) <= max_size:
        found = f"the smallest has {smallest:.0f} nodes"
        if smallest == np.inf:
            found = f"the shallowest has depth {np.isfinite(need[:, ROOT]).argmax()}"
        limits = f"max_depth {max_depth} and max_size {max_size}"
        raise PushError(f"no tree for slot root is within {limits}: {found}")
    live &= np.isfinite(least[-1])
    firsts = np.searchsorted(sets.label, np.arange(weights.shape[1]))
    share = live / np.add.reduceat(live, firsts, axis=1, dtype=int).clip(1)[:, sets.label]
    columns = sets.label, sets.arity, sets.first_place, np.isfinite(least).argmax(axis=0)
    odds = share * sets.by_place(weights)
    ample = least.max(axis=1, where=live.any(axis=0), initial=0)
    return Tables(
        instances=np.stack(columns, axis=1).view(_INSTANCE)[:, 0].copy(),
        functions=int(np.count_nonzero(sets.arity)),
        slot=sets.slot,
        weights=weights,
        heaviest=weights.max(axis=1) * (not settings.weights_change_with_each_child),
        fits=np.ascontiguousarray(sets.fits, float),
        share=np.ascontiguousarray(share),
        least=least,
        need=need,
        wheels=np.array([odds, odds * (sets.arity == 0)], order="C").cumsum(axis=2),
        ample=ample + np.inf if settings.weights_change_with_each_child else ample,
        counts=count_trees(sets, odds, settings.largest_exact_size),
        constant=sets.language.constant,
        grid=sets.language.constant_grid(),
        max_depth=max_depth,
        max_size=max_size,
    )


@inline
def locate(tables: Tables, nodes: Pointer, root: int, point: int) -> tuple[int, int]:
    """Give the place that a node stands in, and its depth."""
    depth, parent = 0, root
    for at in range(root, point):
        above = tree.end(nodes, at) > point
        depth, parent = depth + above, at if above else parent
    if not depth:
        return ROOT, 0
    place, at = pointer(tables.instances)[nodes[parent]["op"]].first_place, parent + 1
    while at < point:
        place, at = place + 1, tree.end(nodes, at)
    return place, depth


@inline
def spin(stream: Stream, wheel: Pointer, count: int) -> int:
    """Draw an index below `count` by roulette, given running totals of which the last is above
    0.
    """
    mark, low, high = uniform(stream) * wheel[count - 1], 0, count - 1
    while high - low > _FEW:
        middle = (low + high) // 2
        low, high = (middle, high) if wheel[middle] <= mark else (low, middle)
    index = low
    for at in range(low, high):
        index += wheel[at] <= mark
    return index
