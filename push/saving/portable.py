"""Many programs' nodes in a form that another process can read: opcodes become spellings."""

import numpy as np
from numpy.typing import NDArray

from push.dialects import Dialect
from push.errors import PushError
from push.language import tree
from push.language.opcodes import LIST
from push.language.tree import NODE, Nodes
from push.native import kernel

_LIST = "("


def to_portable(nodes: Nodes, dialect: Dialect) -> tuple[list[str], NDArray[np.int32]]:
    """Return the distinct atoms as text, and a row for each node: its atom's index and its size."""
    values, value_indices = np.unique(nodes["value"], return_inverse=True)
    keys, indices = np.unique(value_indices << 32 | nodes["op"], return_inverse=True)
    atoms = zip((keys % 2**32).tolist(), values[keys >> 32].tolist(), strict=True)
    texts = [_LIST if op == LIST else dialect.atom_text(op, value) for op, value in atoms]
    return texts, np.stack([indices, nodes["size"]], axis=1).astype(np.int32)


def from_portable(texts: list[str], rows: NDArray[np.int32], dialect: Dialect) -> Nodes:
    """Undo `to_portable`. The engine trusts sizes, so they are checked here."""
    read = [(LIST, 0) if text == _LIST else dialect.read_atom(text) for text in texts]
    if not ((rows[:, 0] >= 0) & (rows[:, 0] < len(texts))).all():
        raise PushError("the stored programs are damaged")
    nodes = np.array([(op, 1, value) for op, value in read], NODE)[rows[:, 0]]
    nodes["size"] = rows[:, 1]
    if not _well_formed(nodes):
        raise PushError("the stored programs are damaged")
    return nodes


@kernel
def _well_formed(nodes: Nodes) -> bool:
    """Tell whether only lists have members, and whether each list's members fill it exactly."""
    for root in range(len(nodes) - 1, -1, -1):  # Going backwards checks the members first.
        end = tree.end(nodes, root)
        if not root < end <= len(nodes) or (end > root + 1 and nodes[root]["op"] != LIST):
            return False
        at = root + 1
        while at < end:
            at = tree.end(nodes, at)
        if at != end:
            return False
    return True
