"""Rows that no program can all get right: the same inputs, but different targets."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from pushgp.tables.table import Column


def conflicts(inputs: Sequence[Column], targets: Sequence[Column]) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that contradict the first row with their inputs, and those first rows."""
    groups, answers = _groups(inputs), _groups(targets)
    firsts = np.unique(groups, return_index=True)[1][groups]
    rows = np.flatnonzero(answers != answers[firsts])
    return rows, firsts[rows]


def _groups(columns: Sequence[Column]) -> np.ndarray:
    """Number the rows from 0, so that rows with equal values get the same number."""
    groups = np.zeros(count := len(columns[0].values), np.int64)
    for values in (column.values for column in columns):
        if groups.max() + 1 < count:  # Otherwise every row already differs from the rest.
            keys = [*map(repr, values)] if isinstance(values, list) else values + 0  # -0.0 is 0.0
            pairs = groups * count + pa.array(keys).dictionary_encode().indices.to_numpy()
            groups = np.asarray(pa.array(pairs).dictionary_encode().indices, np.int64)
    return groups
