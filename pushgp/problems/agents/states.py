"""States as compiled code holds them: a record with the fields of the user's dataclass."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pushgp.problems.agents.operations import is_of_kind, kind_named


class NotRecords(Exception):
    """The states cannot be compiled, for the reason given."""


def as_records(states: Sequence[Any]) -> NDArray[np.void]:
    """Lay out instances of one dataclass, whose fields are numbers and arrays of fixed shapes."""
    kind = type(states[0])
    if not dataclasses.is_dataclass(kind) or any(type(state) is not kind for state in states):
        raise NotRecords("its states are not all of one dataclass")
    columns = {field.name: _column(field, states) for field in dataclasses.fields(kind)}
    layout = [(name, column.dtype, column.shape[1:]) for name, column in columns.items()]
    layout.sort(key=lambda field: len(field[2]))  # The numbers come before the arrays.
    packed = np.dtype(layout, align=True)
    whole_words = 8 * max(1, -(-packed.itemsize // 8))
    names = [name for name, *_ in layout]
    formats = [packed[name] for name in names]
    dtype = np.dtype({"names": names, "formats": formats, "itemsize": whole_words}, align=True)
    records = np.zeros(len(states), dtype)
    for name, column in columns.items():
        records[name] = column
    return records


def scalar_words(dtype: np.dtype[Any]) -> int:
    """Count the words at the start of such a record that hold its numbers."""
    starts = [offset for kind, offset, *_ in (dtype.fields or {}).values() if kind.shape]
    return -(-min(starts, default=dtype.itemsize) // 8)


def _column(field: dataclasses.Field[Any], states: Sequence[Any]) -> NDArray[Any]:
    values: list[Any] = [getattr(state, field.name, None) for state in states]
    if kind := kind_named(field.type):
        if all(
            is_of_kind(value, kind) and (kind is not int or abs(value) < 2**62) for value in values
        ):
            return np.array(values, kind)
        raise NotRecords(
            f"the field `{field.name}` does not always start as a 64-bit {kind.__name__}"
        )
    forms = {(v.dtype, v.shape) if type(v) is np.ndarray else None for v in values}
    if None in forms or len(forms) > 1 or values[0].dtype.kind not in "biuf" or not values[0].size:
        raise NotRecords(
            f"the field `{field.name}` is not an int, a float, a bool, or an array of numbers that "
            "has the same shape in every case"
        )
    return np.stack(values)
