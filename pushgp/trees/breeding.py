"""The compiled loop that makes the children of a generation."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.language import tree
from push.language.rng import mix, uniform
from push.language.tree import Nodes
from push.native import copy, inline, kernel, pointer
from push.native.primitives import call
from pushgp.core.user_functions import Indices
from pushgp.trees.operators import Plans, address, call_operator

Tally = NDArray[np.int64]  # a row for each operator, with the fields of an `OperatorTally`


class Mix(NamedTuple):
    """The operators in use."""

    addresses: Indices  # 0 for a user's function, which Python applies afterwards
    parents: Indices  # how many each takes
    thresholds: NDArray[np.float64]  # between their shares of the range from 0 to 1


class Children(NamedTuple):
    """Where the children go. Those from number i on are packed from `nodes[i * room]` on."""

    nodes: Nodes
    roots: Indices
    sizes: Indices
    made_by: Indices
    unchanged: NDArray[np.bool_]


@inline
def count_child(
    tally: Tally, operator: int, size_change: int, replicated: int, punted: int
) -> None:
    """Add one child to its operator's row of the tally."""
    tally[operator, 0] += 1
    tally[operator, 1] += size_change
    tally[operator, 2] += replicated
    tally[operator, 3] += punted


@kernel
def breed(
    plans: Plans,
    workspace: Any,
    hook: int,
    hook_workspace: Any,
    operators: Mix,
    key: int,
    parent_nodes: Nodes,
    parent_roots: Indices,
    parents: Indices,
    children: Children,
    start: int,
    stop: int,
    tally: Tally,
) -> None:
    """Make the children from `start` to `stop`.

    Each has its own random stream, so any range will do.

    A child that breaks a limit is replaced by its parent. Unless `hook_workspace` is `None`, the
    function at the address `hook` is called after each child.
    """
    plan, nodes, out = plans[0], pointer(parent_nodes), pointer(children.nodes)
    at = start * plan.room
    for index in range(start, stop):
        plan.random = mix(key, index)
        mark, operator = uniform(plan), 0
        for threshold in operators.thresholds:
            operator += mark >= threshold
        root = donor = parent_roots[parents[index, 0]]
        if operators.parents[operator] == 2:
            donor = parent_roots[parents[index, 1]]
        else:
            parents[index, 1] = -1
        children.roots[index] = at
        children.made_by[index] = operator
        if not operators.addresses[operator]:
            at += plan.room
            continue
        trees = (
            address(parent_nodes, root),
            address(parent_nodes, donor),
            address(children.nodes, at),
        )
        if not call_operator(plan, workspace, operators.addresses[operator], *trees):
            copy(out, at, nodes, root, tree.size(nodes, root))
        count_child(
            tally, operator, plan.points - tree.size(nodes, root), plan.replicated, plan.punted
        )
        children.sizes[index] = tree.size(out, at)
        children.unchanged[index] = tree.same(out, at, nodes, root)
        if hook_workspace is not None:
            plan.index = index
            plan.parent_index = parents[index, 0]
            call(hook, (plan, hook_workspace))
        at = tree.end(out, at)
