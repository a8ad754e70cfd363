"""Flat trees: nodes in prefix order, each with the size of its subtree.

A subtree is a slice, and a node's first child follows it directly. Functions take an array of
nodes and the index of a root in it, so one array can hold a whole population. Nothing recurses.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from push.language.rng import Stream, below, uniform
from push.native import Pointer, compiled, copy, inline

NODE = np.dtype([("op", np.int32), ("size", np.int32), ("value", np.int64)], align=True)
Nodes: TypeAlias = NDArray[np.void]

INTERNAL_RATE = 0.9  # Koza picks a node that has children this often.
QUICK_TRIES = 8  # So many random nodes are tried before a tree is scanned for those that qualify.


@inline
def size(nodes: Pointer, root: int) -> int:
    """Return the number of nodes in the subtree at `root`."""
    return int(np.int64(nodes[root]["size"]))


@inline
def end(nodes: Pointer, root: int) -> int:
    """Return the index just past the subtree at `root`, where its next sibling would start."""
    return root + size(nodes, root)


@inline
def write(nodes: Pointer, at: int, op: int, points: int, value: int) -> None:
    """Set the opcode, the subtree size and the value of the node at index `at`."""
    node = nodes[at]
    node["op"] = op
    node["size"] = points
    node["value"] = value


@inline
def arity(nodes: Pointer, root: int) -> int:
    """Return the number of children that the node at `root` has."""
    count = 0
    at = root + 1
    while at < end(nodes, root):
        count += 1
        at = end(nodes, at)
    return count


@inline
def skip(nodes: Pointer, at: int, count: int) -> int:
    """Return the index that follows `count` siblings, starting with the one at `at`."""
    for _ in range(count):
        at = end(nodes, at)
    return at


@inline
def same_run(nodes: Pointer, at: int, others: Pointer, start: int, count: int) -> bool:
    """Tell whether the `count` nodes from `nodes[at]` equal those from `others[start]`."""
    for offset in range(count):
        one, other = nodes[at + offset], others[start + offset]
        if (
            (one["op"] ^ other["op"])
            | (one["size"] ^ other["size"])
            | (one["value"] ^ other["value"])
        ):
            return False
    return True


@inline
def same(nodes: Pointer, root: int, others: Pointer, other: int) -> bool:
    """Tell whether the subtree at `nodes[root]` equals the one at `others[other]`."""
    points = size(nodes, root)
    return points == size(others, other) and same_run(nodes, root, others, other, points)


@compiled
def height(nodes: Pointer, root: int, ends: Pointer) -> int:
    """Return the depth of the deepest node under `root`, which is 0 for a lone leaf.

    `ends` is scratch space, and needs one item for each level of the tree.
    """
    level = deepest = 0
    for at in range(root, end(nodes, root)):
        while level and ends[level - 1] <= at:
            level -= 1
        deepest = max(deepest, level)
        ends[level] = end(nodes, at)
        level += 1
    return deepest


@inline
def depth(nodes: Pointer, root: int, point: int) -> int:
    """Return the number of ancestors that `point` has under `root`."""
    ancestors = 0
    for at in range(root, point):
        ancestors += end(nodes, at) > point
    return ancestors


@inline
def copy_around(out: Pointer, at: int, nodes: Pointer, root: int, point: int, gap: int) -> int:
    """Copy a tree to `out[at:]`, leaving a gap for a new subtree in place of the one at `point`.

    The gap has room for `gap` nodes. The result is the index at which it starts.
    """
    before = point - root
    after = end(nodes, point)
    growth = gap - size(nodes, point)
    for offset in range(before):
        out[at + offset] = nodes[root + offset]
        out[at + offset]["size"] += growth * (end(nodes, root + offset) > point)
    copy(out, at + before + gap, nodes, after, end(nodes, root) - after)
    return at + before


@inline
def splice(out: Pointer, at: int, nodes: Pointer, root: int, point: int, graft: int) -> None:
    """Copy a tree to `out[at:]`, with the subtree at `graft` in place of the one at `point`."""
    points = size(nodes, graft)
    copy(out, copy_around(out, at, nodes, root, point, points), nodes, graft, points)


@inline
def any_point(stream: Stream, nodes: Pointer, root: int) -> int:
    """Pick a node of the tree at random, each as likely as any other."""
    return root + below(stream, size(nodes, root))


@compiled
def point_by_size(stream: Stream, nodes: Pointer, root: int, low: int, high: int) -> int:
    """Pick at random a node whose subtree has `low` to `high` nodes. Return -1 if none has."""
    matches = 0
    for at in range(root, end(nodes, root)):
        matches += (low <= size(nodes, at)) & (size(nodes, at) <= high)
    if not matches:
        return -1
    at = root - 1
    to_pass = below(stream, matches)
    while to_pass >= 0:
        at += 1
        to_pass -= (low <= size(nodes, at)) & (size(nodes, at) <= high)
    return at


@inline
def koza_point(stream: Stream, nodes: Pointer, root: int) -> int:
    """Pick an internal node nine times in ten, and otherwise a leaf (Koza 1992)."""
    points = size(nodes, root)
    internal = points > 1 and uniform(stream) < INTERNAL_RATE
    for _ in range(QUICK_TRIES):
        point = any_point(stream, nodes, root)
        if (size(nodes, point) > 1) == internal:
            return point
    return point_by_size(stream, nodes, root, 1 + internal, points if internal else 1)
