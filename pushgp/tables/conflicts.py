"""Rows that no program can all get right: the same inputs, but different targets."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pushgp.tables.table import Column, Table


def conflict_notes(table: Table) -> list[str]:
    rows, firsts = _repeats(table.inputs, len(table))
    differs = np.zeros(len(rows), bool)
    for target in table.targets if len(rows) else ():
        codes = _codes(target)
        differs |= codes[rows] != codes[firsts]
    if not differs.any():
        return []
    at, others = differs.argmax(), differs.sum() - 1
    return [
        f"{table.place(firsts[at])} and {table.place(rows[at])} have the same inputs but different "
        f"targets, so no program gets every row right{f' ({others:,} more like it)' * bool(others)}"
    ]


def _repeats(inputs: Iterable[Column], count: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The rows that share their inputs with another, and for each the first row to have them."""
    rows, groups = np.arange(count), np.zeros(count, np.int64)
    for column in inputs:
        if len(rows):
            groups = _numbered(groups * count + _codes(column[rows]))
            shared = np.bincount(groups)[groups] > 1
            rows, groups = rows[shared], groups[shared]
    _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
    return rows, rows[firsts[groups]]


def _codes(column: Column) -> NDArray[Any]:
    """A number for each row, below the number of rows, that is equal for equal values."""
    if isinstance(column.values, np.ndarray):
        return _numbered(column.values + 0)  # so that -0.0 is 0.0
    keys = column.values if column.type == "string" else map(tuple, column.values)
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys])


def _numbered(values: NDArray[Any]) -> NDArray[np.int64]:
    """As the inverse that `np.unique` gives, but without sorting."""
    return np.asarray(pa.array(values).dictionary_encode().indices, np.int64)
