"""A generation's programs, in one array."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.language.tree import NODE, Nodes
from pushgp.core.duplicates import first_equals

_HUGE_PAGE = 2**21


class Population(NamedTuple):
    """Individual i is the tree at `nodes[roots[i]]`. Kernels take the whole tuple."""

    nodes: Nodes
    roots: NDArray[np.int64]
    sizes: NDArray[np.int64]
    errors: NDArray[np.float64]
    reusable: NDArray[np.bool_]  # whether the error holds for an unchanged child too

    @classmethod
    def empty(cls, count: int, max_size: int) -> "Population":
        """Room for `count` trees. A range of individuals is packed from `start * max_size` on."""
        roots, sizes = np.zeros((2, count), np.int64)
        nodes = _allocate(count * max_size)
        return cls(nodes, roots, sizes, np.full(count, np.inf), np.zeros(count, bool))

    @classmethod
    def of(cls, trees: Sequence[Nodes]) -> "Population":
        """Copies of these trees, not yet evaluated."""
        sizes, count = np.array([len(nodes) for nodes in trees]), len(trees)
        nodes = np.frombuffer(bytearray().join(nodes.tobytes() for nodes in trees), NODE)
        return cls(
            nodes, sizes.cumsum() - sizes, sizes, np.full(count, np.inf), np.zeros(count, bool)
        )

    def firsts(self) -> NDArray[np.int64]:
        """For each individual, the first that is the same tree."""
        return first_equals(self.nodes.view(np.int64), 2 * self.roots, 2 * self.sizes)

    def tree(self, index: int) -> Nodes:
        """A copy of one individual."""
        return self.nodes[self.roots[index] : self.roots[index] + self.sizes[index]].copy()

    def packed(self) -> Nodes:
        """All the individuals, one after another."""
        starts = np.cumsum(self.sizes) - self.sizes
        return self.nodes[np.repeat(self.roots - starts, self.sizes) + np.arange(self.sizes.sum())]

    def unpack(self, nodes: Nodes) -> None:
        """The inverse of `packed`."""
        self.nodes[: len(nodes)], sizes, root = nodes, nodes["size"].tolist(), 0
        for index in range(len(self.roots)):
            self.roots[index], self.sizes[index] = root, sizes[root]
            root += sizes[root]
        if root != len(nodes) or self.sizes.max() > len(self.nodes) // len(self.roots):
            raise ValueError("the programs do not fit the population")


def _allocate(points: int) -> Nodes:
    """NumPy asks for huge pages for a large array, but they begin only at a multiple of their size.

    Small programs fill just the array's start, where small pages would each cost a fault.
    """
    length = points * NODE.itemsize
    if length < _HUGE_PAGE:
        return np.empty(points, NODE)
    memory = np.empty(length + _HUGE_PAGE, np.uint8)
    return memory[-memory.ctypes.data % _HUGE_PAGE :][:length].view(NODE)
