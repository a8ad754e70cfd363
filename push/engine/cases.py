"""This module lays out rows of inputs as the heap holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.engine.layout import LANES, LINE
from push.engine.loop import CASES
from push.errors import PushError
from push.language.opcodes import BOOLEAN, FLOAT, INTEGER, has_items
from push.language.values import check_value, common_stack, pack, stack_of

DTYPES: dict[int, Any] = {INTEGER: np.int64, FLOAT: np.float64, BOOLEAN: np.bool_}
_STACKS = {"i": INTEGER, "u": INTEGER, "f": FLOAT, "b": BOOLEAN}
_SCALARS = frozenset((int, float, bool, str, np.int64, np.float64, np.bool_))
_MOST_ITEMS = 2**28
_SEQUENCE_CASES = 2**15
_SLAB = 2**22  # inputs in one layout, to bound the memory that each worker's copy takes


@dataclass(frozen=True, eq=False)
class Cases:
    """These are cases whose inputs have the same types, ready to be copied into the heap."""

    numbers: NDArray[np.int64]  # each one's row, which also keys its random draws
    input_count: int
    image: NDArray[np.int64]  # each input's stack; each block's handles; the columns

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def stacks(self) -> list[int]:
        return list(self.image[: self.input_count].tolist())

    @property
    def blocks(self) -> int:
        return -(-len(self) // LANES)

    def planned_row(self, job: int) -> int:
        """Return the index of a job's first answer in a flat [program, case] table."""
        return job // self.blocks * len(self) + job % self.blocks * LANES


def lay_out(rows: Any) -> Iterator[Cases]:
    """Turn rows into one or more `Cases`. Each value's own type decides its stack."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in _STACKS:
        groups = [(np.arange(len(rows)), list(rows.T))] if len(rows) else []
    elif plain := _plain_columns(rows):
        yield from _in_batches(np.arange(len(rows)), *plain)
        return
    else:
        groups = _columns_by_types(rows)
    for numbers, columns in groups:
        stacks = [_checked(column, index, numbers) for index, column in enumerate(columns)]
        yield from _in_batches(numbers, stacks, columns)


def _in_batches(
    numbers: NDArray[np.int64], stacks: list[int], columns: list[Any]
) -> Iterator[Cases]:
    """Lay out strings and vectors a batch at a time, so that their memory is reused."""
    batch = _SEQUENCE_CASES if any(map(has_items, stacks)) else len(numbers)
    for start in range(0, len(numbers), batch):
        part = slice(start, start + batch)
        yield from lay_out_columns(numbers[part], stacks, [column[part] for column in columns])


def lay_out_columns(
    numbers: NDArray[np.int64], stacks: list[int], columns: list[Any]
) -> Iterator[Cases]:
    """Turn columns into `Cases`. The caller has checked that the values suit the stacks."""
    slab = max(1, _SLAB // (LANES * (len(columns) + 1))) * LANES
    for start in range(0, len(numbers), slab):
        part = slice(start, start + slab)
        yield _image(numbers[part], stacks, [column[part] for column in columns])


def _plain_columns(rows: Any) -> tuple[list[Any], list[Any]] | None:
    """Return the stacks and the columns, or `None` unless each column has a single type."""
    if not {list, tuple}.issuperset(map(type, rows)) or len(set(map(len, rows))) != 1:
        return None
    columns = [list(map(itemgetter(index), rows)) for index in range(len(rows[0]))]
    stacks = list(map(common_stack, columns))
    return None if None in stacks else (stacks, columns)


def _columns_by_types(rows: Any) -> list[tuple[Any, list[Any]]]:
    """Group the rows by their types, and return each group's row numbers and columns."""
    by_types: dict[Any, list[int]] = {}
    for number, row in enumerate(rows):
        if not isinstance(row, list | tuple | np.ndarray):
            raise PushError(f"case {number} is {row!r:.60}; each case must be a row of inputs")
        key: Any = tuple(map(type, row))
        if not _SCALARS.issuperset(key):
            key = tuple(map(stack_of, row))
        by_types.setdefault(key, []).append(number)
    return [
        (np.array(numbers), list(zip(*(rows[n] for n in numbers), strict=True)))
        for numbers in by_types.values()
    ]


def _checked(column: Any, index: int, numbers: Any) -> int:
    """Return the stack of a column whose values have one type, and refuse any invalid value."""
    stack = check_value(column[0], f"input {index + 1} of case {numbers[0]}")
    if stack in DTYPES:
        array = np.asarray(column)
        kind = array.dtype.kind
        if kind != "u" and _STACKS.get(kind) == stack and np.isfinite(array).all():
            return stack
    if common_stack(column) != stack:
        for number, value in zip(numbers, column, strict=True):
            check_value(value, f"input {index + 1} of case {number}", stack)
    return stack


def _image(numbers: NDArray[np.int64], stacks: list[int], inputs: list[Any]) -> Cases:
    count, blocks, columns = len(numbers), -(-len(numbers) // LANES), [numbers, *inputs]
    handles_end = len(inputs) + blocks * len(columns)
    at, width = -(-handles_end // LINE) * LINE, -(-count // LINE) * LINE
    image = np.zeros(at + width * (len(columns) - stacks.count(BOOLEAN)), np.int64)
    image[: len(inputs)], parts = stacks, [image]
    for index, (stack, column) in enumerate(zip([INTEGER, *stacks], columns, strict=True)):
        handles = image[len(inputs) + index : handles_end : len(columns)]
        if stack == BOOLEAN:
            bits = np.zeros(blocks * LINE, np.uint8)
            bits[: -(-count // 8)] = np.packbits(np.asarray(column, bool), bitorder="little")
            handles[:] = bits.view("<i8")
        else:
            image[at : at + count], items = pack(column, stack, CASES + sum(map(len, parts)))
            parts += [items, np.zeros(len(items) % 2, np.int64)] if len(items) else []
            handles[:] = np.arange(2 * (CASES + at) + 1, 2 * (CASES + at + count), 2 * LANES)
            at += width
    if sum(map(len, parts)) > _MOST_ITEMS:
        raise PushError(f"the inputs have more than {_MOST_ITEMS:,} items; run fewer at a time")
    return Cases(numbers, len(inputs), np.concatenate(parts) if parts[1:] else image)
