"""Which subtree did a black box replace?

Comparing child with parent would be biased: when the new code happens to resemble the old, the
difference is smaller than the subtree, so the outcome would choose its own row. Instead each leaf
of the parent gets a mark that no new code has. The marks that the child lacks are then exactly the
leaves of the subtree that was picked, whatever took its place.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.language.opcodes import INTEGER, LITERAL
from push.language.program import Program
from push.language.tree import Nodes

Rebuild = Callable[[Any, Nodes], Any]  # a tree like the given one, with other nodes

_FIRST_MARK = 900_000_000


def rebuild_program(program: Program, nodes: Nodes) -> Program:
    """In Push a mark is an integer literal, so that it survives printing and parsing."""
    nodes["op"][nodes["size"] == 1] = LITERAL + INTEGER
    return Program(nodes, dialect_named(program.dialect))


def marked(tree: Any, rebuild: Rebuild) -> Any:
    """Make a tree of the same shape, in which each leaf's value tells where it stands."""
    nodes = np.frombuffer(bytearray(tree.nodes.tobytes()), tree.nodes.dtype)
    (leaves,) = (nodes["size"] == 1).nonzero()
    nodes["value"][leaves] = _FIRST_MARK + leaves
    return rebuild(tree, nodes)


def replaced_size(parent: Any, child: Any) -> int:
    """Give the size of the marked parent's smallest subtree with all the lost leaves; 0 if none
    is.
    """
    sizes, kept = parent.nodes["size"].tolist(), set(child.nodes["value"].tolist())
    lost = [at for at, size in enumerate(sizes) if size == 1 and _FIRST_MARK + at not in kept]
    if not lost:
        return 0
    return next(sizes[at] for at in range(lost[0], -1, -1) if at + sizes[at] > lost[-1])
