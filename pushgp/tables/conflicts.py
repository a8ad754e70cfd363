"""Rows that no program can all get right: the same inputs, but different targets."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from pushgp.tables.table import Column, Table

Numbers = NDArray[np.int64]


def conflict_notes(table: Table) -> list[str]:
    rows, firsts = conflicts(table.inputs, table.targets)
    if not len(rows):
        return []
    more = f" ({len(rows) - 1:,} more like it)" if len(rows) > 1 else ""
    return [
        f"{table.place(firsts[0])} and {table.place(rows[0])} have the same inputs but different "
        f"targets, so no program gets every row right{more}"
    ]


def conflicts(inputs: Sequence[Column], targets: Sequence[Column]) -> tuple[Numbers, Numbers]:
    """Return the rows that contradict the first row with their inputs, and those first rows."""
    groups, answers = _groups(inputs), _groups(targets)
    firsts = np.unique(groups, return_index=True)[1][groups]
    rows = np.flatnonzero(answers != answers[firsts])
    return rows, firsts[rows]


def _groups(columns: Sequence[Column]) -> Numbers:
    """Number the rows from 0, so that rows with equal values get the same number."""
    groups = np.zeros(count := len(columns[0].values), np.int64)
    for column in columns:
        if groups.max() + 1 < count:  # otherwise every row already differs from the rest
            values = column.values
            keys = [*map(repr, values)] if isinstance(values, list) else values + 0  # -0.0 is 0.0
            groups = _numbered(groups * count + _numbered(keys))
    return groups


def _numbered(values: ArrayLike) -> Numbers:
    return np.asarray(pa.array(values).dictionary_encode().indices, np.int64)
