"""Making and scoring a generation. Each child has its own random stream.

Plain CGP, AMS, ACGP and ACE all breed here. A child is scored as soon as it is made: it is still in
the processor's cache, and AMS can change the weights before the next one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.adaptation.ams import OFF, Ams, reward
from cgp.constraints.normal_form import ROOT
from cgp.operators.declaration import Plan
from cgp.operators.growth import Scratch, grow
from cgp.operators.tables import Tables
from cgp.operators.variation import is_crossover, vary
from cgp.selection import select
from cgp.trees.evaluation import Evaluator, error
from push.language import tree
from push.language.rng import below, between, mix
from push.native import Pointer, copy, inline, kernel, pointer
from pushgp.core.mixing import Tally, Thresholds, count, draw
from pushgp.core.population import Population

_DUPLICATE_TRIES = 100


class Mix(NamedTuple):
    """How parents and operators are picked in one generation."""

    operators: NDArray[np.int64]
    thresholds: Thresholds
    wheel: NDArray[np.float64]
    tournament_size: int


@kernel
def create(
    plan: Plan,
    key: int,
    tables: Tables,
    scratch: Scratch,
    depths: tuple[int, int],
    seen: NDArray[np.int64],
    out: Population,
    start: int,
    stop: int,
) -> None:
    """Ramped half-and-half, without duplicates. Parts go in order, sharing the hashes `seen`."""
    at, subtree = start * tables.max_size, pointer(scratch.subtree)
    for index in range(start, stop):
        plan.random = mix(key, index)
        for _ in range(_DUPLICATE_TRIES):
            height, full = between(plan, depths[0], depths[1]), below(plan, 2) == 0
            size = grow(plan, tables, scratch, ROOT, 0, height, full, tables.max_size)
            if _is_new(seen, subtree, size):
                break
        copy(pointer(out.nodes), at, subtree, 0, size)
        out.roots[index], out.sizes[index] = at, size
        at += size


@inline
def _is_new(seen: NDArray[np.int64], nodes: Pointer, size: int) -> bool:
    digest = 0
    for at in range(size):
        digest += mix(nodes[at]["value"], at << 32 | nodes[at]["op"])
    digest |= 1  # 0 marks a free entry
    entry = digest % len(seen)
    while seen[entry] and seen[entry] != digest:
        entry = (entry + 1) % len(seen)
    new, seen[entry] = not seen[entry], digest
    return new


@kernel
def breed(
    plan: Plan,
    key: int,
    tables: Tables,
    scratch: Scratch,
    evaluator: Evaluator,
    ams: Ams,
    picks: Mix,
    parents: Population,
    children: Population,
    start: int,
    stop: int,
    tally: Tally,
) -> None:
    """Fill part of `children`, and add to the tally's row for each operator."""
    nodes, roots, out = pointer(parents.nodes), pointer(parents.roots), pointer(children.nodes)
    at = start * tables.max_size
    for index in range(start, stop):
        plan.random = mix(key, index)
        row = draw(plan, picks.thresholds)
        operator = picks.operators[row]
        parent = donor = select(plan, parents.errors, picks.wheel, picks.tournament_size)
        if is_crossover(operator):
            donor = select(plan, parents.errors, picks.wheel, picks.tournament_size)
        before = after = parents.errors[parent]
        if vary(plan, operator, tables, scratch, nodes, roots[parent], roots[donor], out, at):
            after = error(evaluator, out, at)
            if ams.rule != OFF:
                reward(ams, tables, plan, is_crossover(operator), out, before, after)
        count(tally, row, plan.change, plan.replicated, plan.punted)
        children.roots[index], children.sizes[index] = at, tree.size(out, at)
        children.errors[index] = after
        at = tree.end(out, at)
