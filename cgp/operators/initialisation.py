"""Making random trees, by ramped half-and-half."""

import numpy as np
from numpy.typing import NDArray

from cgp.constraints.normal_form import ROOT
from cgp.operators.growth import Scratch, grow
from cgp.operators.tables import Tables
from push.language.rng import Stream, below, between, mix
from push.language.tree import Nodes
from push.native import Pointer, copy, inline, kernel, pointer
from pushgp.core.user_functions import Indices

_DUPLICATE_TRIES = 100


@kernel
def create(
    stream: Stream,
    key: int,
    tables: Tables,
    scratch: Scratch,
    depths: tuple[int, int],
    seen: NDArray[np.int64],
    nodes: Nodes,
    roots: Indices,
    sizes: Indices,
    start: int,
    stop: int,
) -> None:
    """Grow the trees from `start` to `stop`, without duplicates.

    The parts of a population must be made in order, since they share the table of hashes `seen`.
    """
    at, subtree = start * tables.max_size, pointer(scratch.subtree)
    for index in range(start, stop):
        stream.random = mix(key, index)
        for _ in range(_DUPLICATE_TRIES):
            height, full = between(stream, depths[0], depths[1]), below(stream, 2) == 0
            size = grow(stream, tables, scratch, ROOT, 0, height, full, tables.max_size)
            if _is_new(seen, subtree, size):
                break
        copy(pointer(nodes), at, subtree, 0, size)
        roots[index], sizes[index] = at, size
        at += size


@inline
def _is_new(seen: NDArray[np.int64], nodes: Pointer, size: int) -> bool:
    digest = 0
    for at in range(size):
        digest += mix(nodes[at]["value"], (at << 32) | nodes[at]["op"])
    digest |= 1  # 0 marks a free entry
    entry = digest % len(seen)
    while seen[entry] and seen[entry] != digest:
        entry = (entry + 1) % len(seen)
    new = not seen[entry]
    seen[entry] = digest
    return new
