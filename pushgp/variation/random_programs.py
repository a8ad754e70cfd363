"""Random code for callers in Python."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from push.dialects import dialect_named
from push.dialects.atoms import Atoms, enabled_atoms
from push.errors import whole_number
from push.language.options import split_entries
from push.language.program import Program
from push.language.random_code import write_random_code
from push.language.rng import Stream, new_stream
from push.language.tree import NODE, Nodes
from push.native import kernel, pointer
from pushgp.core.keys import Rng, key_from
from pushgp.problems.atoms import PAPER_ATOMS
from pushgp.trees.settings import MAX_SIZE

Entries = str | Iterable[object] | None


def random_code(size: int, rng: Rng, *, dialect: str = "push1", atoms: Entries = None) -> Program:
    """Make random code of exactly `size` points."""
    size = whole_number("size", size, 1, MAX_SIZE)
    return Program(random_nodes(np.array([size]), rng, dialect, atoms), dialect_named(dialect))


def random_nodes(sizes: NDArray[np.int64], rng: Rng, dialect: str, atoms: Entries) -> Nodes:
    """Make random code of each of these sizes, end to end."""
    table, nodes = atom_table(dialect_named(dialect).name, atoms), np.empty(sizes.sum(), NODE)
    _write_each(new_stream(key_from(rng)), table, nodes, sizes)
    return nodes


def atom_table(dialect: str, atoms: Entries) -> NDArray[np.void]:
    """Give the table that compiled code draws these atoms from, or the dialect's usual ones."""
    return _usual_table(dialect) if atoms is None else _atoms(split_entries(atoms), dialect).table


@cache
def _usual_table(dialect: str) -> NDArray[np.void]:
    return Atoms(PAPER_ATOMS, dialect).table if dialect == "push1" else enabled_atoms(dialect, None)


_atoms = lru_cache(maxsize=64)(Atoms)


@kernel
def _write_each(
    stream: Stream, atoms: NDArray[np.void], out: Nodes, sizes: NDArray[np.int64]
) -> None:
    at = 0
    for points in sizes:
        write_random_code(stream, pointer(atoms), len(atoms), pointer(out), at, points)
        at += points
