"""The steps that simplify Push code, after Helmuth, McPhee, Pantridge and Spector (2017)."""

import numpy as np

from push.language.opcodes import LIST
from push.language.tree import Nodes
from pushgp.core.keys import Rng
from pushgp.trees.simplification import without_nodes

_GENE_COUNTS = (1, 1, 1, 1, 1, 2, 2, 2, 3, 4)


def without_genes(genome: Nodes, rng: Rng) -> Nodes:
    """Delete one to four genes from a Plushy genome."""
    return _without_points(genome, _GENE_COUNTS[rng.integers(len(_GENE_COUNTS))], rng)


def without_code(program: Nodes, rng: Rng) -> Nodes:
    """Delete one or two subtrees from a program or, one time in five, a pair of parentheses."""
    lists = np.flatnonzero(program["op"][1:] == LIST) + 1
    if len(lists) and rng.random() < 0.2:
        return without_nodes(program, lists[rng.integers(len(lists))], 1)
    return _without_points(program, int(rng.integers(1, 3)), rng)


def _without_points(nodes: Nodes, count: int, rng: Rng) -> Nodes:
    for _ in range(count):
        if len(nodes) > 1:
            point = int(rng.integers(1, len(nodes)))
            nodes = without_nodes(nodes, point, nodes["size"][point])
    return nodes
