"""A plan is the one argument of a compiled operator.

It is a random stream, has each numeric setting as a field, and tells where the parents and the
child are. Each of those three is a tree whose root is node 0. A mutation's donor is its parent.
"""

import dataclasses
from typing import Any, TypeAlias

import numba
import numpy as np
from numpy.typing import NDArray

from push.language import tree
from push.language.options import OPTION_NAMES
from push.language.random_code import ATOM
from push.language.tree import NODE, Nodes
from push.native import Pointer, inline
from push.native.memory import viewer
from push.native.primitives import call
from pushgp.settings import Settings

Plan: TypeAlias = Any

_SETTINGS = {
    field.name: field.type
    for field in dataclasses.fields(Settings)
    if field.type in (int, float) and field.name not in OPTION_NAMES  # those are the interpreter's
}
_OWN = (
    *("random", "atom_count"),
    *("atoms", "parent", "donor", "child"),  # addresses
    "room",  # the most points that the child may have
    "points",  # set by the operator: the child's size, even if there was no room to write it
    "punted",  # and whether it settled for less than it looked for
)
PLAN = np.dtype([*_SETTINGS.items(), *((name, np.int64) for name in _OWN)], align=True)
PLAN_TYPE = numba.from_dtype(PLAN)

_POINT_BYTES = NODE.itemsize
_view_nodes, _view_atoms = viewer(NODE), viewer(ATOM)


def packed_plan(settings: Settings) -> bytes:
    return np.array(
        (*(getattr(settings, name) for name in _SETTINGS), *[0] * len(_OWN)), PLAN
    ).tobytes()


def fresh(packed: bytes) -> NDArray[np.void]:
    """An array of one plan. NumPy takes ten times as long to copy a record."""
    return np.frombuffer(bytearray(packed), PLAN)


@inline
def address(nodes: Nodes, root: int) -> int:
    return int(np.int64(nodes.ctypes.data)) + root * _POINT_BYTES


@inline
def prepare(plan: Plan, atoms: NDArray[np.void], room: int) -> None:
    plan.atoms, plan.atom_count, plan.room = atoms.ctypes.data, len(atoms), room


@inline
def apply(plan: Plan, operator: int, parent: int, donor: int, child: int) -> int:
    """Call an operator, and return the child's size. All four are addresses."""
    plan.parent, plan.donor, plan.child, plan.punted = parent, donor, child, False
    call(operator, plan)
    return int(plan.points)


@inline
def parent(plan: Plan) -> Pointer:
    return _tree_at(plan.parent)


@inline
def donor(plan: Plan) -> Pointer:
    return _tree_at(plan.donor)


@inline
def child(plan: Plan) -> Pointer:
    return _view_nodes(plan.child, plan.room)


@inline
def atoms(plan: Plan) -> Pointer:
    return _view_atoms(plan.atoms, plan.atom_count)


@inline
def _tree_at(root: int) -> Pointer:
    return _view_nodes(root, tree.size(_view_nodes(root, 1), 0))
