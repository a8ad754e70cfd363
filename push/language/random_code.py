"""Random Push code of an exact size, as Spector and Robinson (2002) generate it."""

import numpy as np

from push.language import tree
from push.language.opcodes import BOOLEAN, DRAWN, FLOAT, LIST, LITERAL
from push.language.rng import Stream, below, between, uniform
from push.native import Pointer, compiled, inline
from push.native.memory import viewer
from push.native.primitives import as_float, as_word

# An atom's value is drawn from low..high. `chance` is its weight over the largest weight.
ATOM = np.dtype(
    [("op", np.int64), ("low", np.int64), ("high", np.int64), ("chance", np.float64)], align=True
)
_view_atoms = viewer(ATOM)


@compiled
def write_random_code(
    stream: Stream, atoms: Pointer, count: int, out: Pointer, root: int, points: int
) -> None:
    """Write code of exactly `points` points to `out[root:]`, drawing from `count` atoms."""
    out[root]["size"] = points
    for at in range(root, root + points):  # A list sets its members' sizes before they are met.
        if tree.size(out, at) == 1:
            write_atom(stream, atoms, count, out, at)
        else:
            _write_list(stream, out, at)


@inline
def write_atom(stream: Stream, atoms: Pointer, count: int, out: Pointer, at: int) -> None:
    """Draw one of `count` atoms in proportion to its weight, and write it to `out[at]`."""
    atom = atoms[below(stream, count)]
    while atom.chance < 1 and uniform(stream) >= atom.chance:
        atom = atoms[below(stream, count)]
    if atom.op == DRAWN:  # It has the address of the constants, and their number.
        atom = _view_atoms(atom.low, atom.high)[below(stream, atom.high)]
    value = atom.low
    if atom.low != atom.high:
        if atom.op == LITERAL + FLOAT:
            share = uniform(stream)
            value = as_word(as_float(atom.low) * (1 - share) + as_float(atom.high) * share + 0.0)
        else:
            value = between(stream, atom.low, atom.high)
    tree.write(out, at, atom.op, 1, -value if atom.op == LITERAL + BOOLEAN else value)


@inline
def _write_list(stream: Stream, out: Pointer, root: int) -> None:
    """Split the list's points into parts, shuffle them, and give each member its size."""
    first = root + 1
    left = tree.size(out, root) - 1
    parts = 0
    while left:  # The parts wait in the `value` fields of nodes that are not yet written.
        part = 1 + below(stream, left - 1)
        swap = below(stream, parts + 1)
        out[first + parts]["value"] = out[first + swap]["value"]
        out[first + swap]["value"] = part
        left -= part
        parts += 1
    at = first
    for index in range(parts):
        out[at]["size"] = out[first + index]["value"]
        at = tree.end(out, at)
    out[root]["op"] = LIST
    out[root]["value"] = 0
