"""A batch of flat trees in one array of nodes."""

import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from push.language.tree import NODE, Nodes
from push.native import copy, kernel, pointer
from pushgp.core.duplicates import first_equals
from pushgp.core.user_functions import Indices

_HUGE_PAGE = 2**21


class Forest:
    """Tree i starts at `nodes[roots[i]]`, and has `sizes[i]` nodes.

    There may be gaps between trees.
    """

    __slots__ = ("nodes", "roots", "sizes")

    def __init__(self, nodes: Nodes, roots: Indices, sizes: Indices) -> None:
        self.nodes = nodes
        self.roots = roots
        self.sizes = sizes

    @classmethod
    def of(cls, trees: Sequence[Nodes]) -> "Forest":
        """Copy some trees into a forest."""
        sizes = np.array([len(nodes) for nodes in trees], np.int64)
        nodes = np.frombuffer(bytearray().join(nodes.tobytes() for nodes in trees), NODE)
        return cls(nodes, sizes.cumsum() - sizes, sizes)

    @classmethod
    def joined(cls, forests: Sequence["Forest"]) -> "Forest":
        """Copy some forests into one that has no gaps."""
        if len(forests) == 1 and len(forests[0]) == 1:  # as for a generation's best, and quicker
            return cls(forests[0].tree(0), np.zeros(1, np.int64), forests[0].sizes.copy())
        sizes = np.concatenate([forest.sizes for forest in forests])
        nodes, at = np.empty(sizes.sum(), NODE), 0
        for forest in forests:
            at = _pack(forest.nodes, forest.roots, forest.sizes, nodes, at)
        return cls(nodes, sizes.cumsum() - sizes, sizes)

    @classmethod
    def unpacked(cls, nodes: Nodes) -> "Forest":
        """Find the trees in nodes that have no gaps. Their sizes must have been checked."""
        sizes, roots = nodes["size"].tolist(), [0]
        while roots[-1] < len(nodes):
            roots.append(roots[-1] + sizes[roots[-1]])
        return cls(nodes, np.array(roots[:-1], np.int64), np.diff(roots))

    def __len__(self) -> int:
        return len(self.roots)

    def __getitem__(self, indices: Any) -> "Forest":
        """Give some of the trees, without copying their nodes."""
        return Forest(self.nodes, self.roots[indices], self.sizes[indices])

    def tree(self, index: int) -> Nodes:
        """Copy one tree."""
        root = self.roots[index]
        return self.nodes[root : root + self.sizes[index]].view(np.int64).copy().view(NODE)

    def first_equals(self) -> Indices:
        """Give, for each tree, the index of the first tree that is the same."""
        return first_equals(self.nodes.view(np.int64), 2 * self.roots, 2 * self.sizes)


class Buffers:
    """Arrays for the nodes of one generation after another.

    Fresh memory costs a page fault for every few trees, so an array is used again once no forest
    refers to it.
    """

    def __init__(self) -> None:
        self._lent: list[tuple[Nodes, weakref.ref[Nodes]]] = []

    def forest(self, count: int, nodes: int) -> Forest:
        """Give a forest of `count` trees, yet to be written, with room for `nodes` nodes in all."""
        free = (memory for memory, view in self._lent if view() is None and len(memory) >= nodes)
        memory = next(free, None)
        memory = _allocate(nodes + nodes // 4) if memory is None else memory
        lent = memory[:nodes]
        # Only the latest few are tracked, as a user may keep every generation.
        self._lent = [pair for pair in self._lent[-2:] if pair[0] is not memory]
        self._lent.append((memory, weakref.ref(lent)))
        return Forest(lent, np.empty(count, np.int64), np.empty(count, np.int64))


def _allocate(points: int) -> Nodes:
    """NumPy asks for huge pages for a large array, but they begin only at a multiple of their size.

    Small programs fill just the array's start, where small pages would each cost a fault.
    """
    length = points * NODE.itemsize
    if length < _HUGE_PAGE:
        return np.empty(points, NODE)
    memory = np.empty(length + _HUGE_PAGE, np.uint8)
    return memory[-memory.ctypes.data % _HUGE_PAGE :][:length].view(NODE)


@kernel
def _pack(nodes: Nodes, roots: Indices, sizes: Indices, out: Nodes, at: int) -> int:
    for index in range(len(roots)):
        copy(pointer(out), at, pointer(nodes), roots[index], sizes[index])
        at += sizes[index]
    return at
