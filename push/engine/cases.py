"""Rows of inputs, laid out as the heap holds them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.data.values import check_value, pack, stack_of
from push.engine.layout import LANES, LINE
from push.engine.loop import CASES
from push.errors import PushError
from push.opcodes import BOOLEAN, FLOAT, INTEGER

__all__ = ["DTYPES", "Cases", "check_value", "lay_out", "stack_of"]

DTYPES: dict[int, Any] = {INTEGER: np.int64, FLOAT: np.float64, BOOLEAN: np.bool_}
_STACKS = {"i": INTEGER, "u": INTEGER, "f": FLOAT, "b": BOOLEAN}
_SCALARS = frozenset((int, float, bool, np.int64, np.float64, np.bool_))
_MOST_ITEMS = 2**28
_SLAB = 2**22  # inputs in one layout, to bound the memory that each worker's copy takes


@dataclass(frozen=True, eq=False)
class Cases:
    """Cases whose inputs have the same types."""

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

    def cell_of(self, job: int) -> int:
        """Where a job's first answer is, in a flat [program, case] table."""
        return job // self.blocks * len(self) + job % self.blocks * LANES


def lay_out(rows: Any, types: Sequence[int] | None = None) -> Iterator[Cases]:
    """The rows as one or more `Cases`. Without `types`, a value's own type decides its stack."""
    for numbers, stacks, columns in _typed_columns(rows, types):
        yield from lay_out_columns(numbers, stacks, columns)


def lay_out_columns(
    numbers: NDArray[np.int64], stacks: list[int], columns: list[Any]
) -> Iterator[Cases]:
    """As `lay_out`, for columns whose values are known to suit those stacks."""
    slab = max(1, _SLAB // (LANES * (len(columns) + 1))) * LANES
    for start in range(0, len(numbers), slab):
        part = slice(start, start + slab)
        yield _image(numbers[part], stacks, [column[part] for column in columns])


def _typed_columns(
    rows: Any, types: Sequence[int] | None
) -> Iterator[tuple[NDArray[np.int64], list[int], list[Any]]]:
    for numbers, columns in _columns(rows, types):
        if types is not None and len(types) != len(columns):
            raise PushError(f"case {numbers[0]} has {len(columns)} inputs, not {len(types)}")
        wanted: Sequence[int | None] = types or [None] * len(columns)
        checked = [_checked(c, index, numbers, wanted[index]) for index, c in enumerate(columns)]
        yield np.asarray(numbers), [stack for stack, _ in checked], [c for _, c in checked]


def _columns(rows: Any, types: Sequence[int] | None) -> list[tuple[Any, list[Any]]]:
    """Row numbers and their columns, for each combination of types."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in _STACKS:
        return [(np.arange(len(rows)), list(rows.T))] if len(rows) else []
    by_types: dict[Any, list[int]] = {}
    for number, row in enumerate(rows):
        if not isinstance(row, list | tuple | np.ndarray):
            raise PushError(f"case {number} is {row!r:.60}; each case must be a row of inputs")
        key: Any = tuple(map(type, row)) if types is None else len(row)
        if types is None and not _SCALARS.issuperset(key):
            key = tuple(map(stack_of, row))
        by_types.setdefault(key, []).append(number)
    return [
        (numbers, list(zip(*(rows[n] for n in numbers), strict=True)))
        for numbers in by_types.values()
    ]


def _checked(column: Any, index: int, numbers: Any, wanted: int | None) -> tuple[int, Any]:
    stack = check_value(column[0], f"input {index + 1} of case {numbers[0]}", wanted)
    if stack in DTYPES and (wanted is None or isinstance(column, np.ndarray)):
        array = np.asarray(column)
        kind = array.dtype.kind
        if kind != "u" and _STACKS.get(kind) == stack and np.isfinite(array).all():
            return stack, array
    for number, value in zip(numbers, column, strict=True):
        check_value(value, f"input {index + 1} of case {number}", stack)
    return stack, column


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
