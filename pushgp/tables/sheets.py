"""A file's cells as text, with the line that each row starts on.

Arrow keeps the cells, at a fraction of the size of Python strings.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from push.errors import PushError

Cells = Any  # an Arrow array of strings; null only for JSON's null
Block = tuple[ArrayLike, list[Cells]]  # some rows: their lines, and their cells by column

LINES_AT_ONCE = 2000


@dataclass
class Sheet:
    path: str
    names: list[str]
    delimiter: str | None = None  # None in JSON Lines
    head: str = ""  # the first lines, as they are in the file
    columns: list[Cells] = field(default_factory=list)
    lines: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    quoted: set[str] = field(default_factory=set)  # the columns that hold a JSON string
    notes: list[str] = field(default_factory=list)

    def fill(self, blocks: Iterable[Block]) -> None:
        filled = [block for block in blocks if np.size(block[0])]
        if not filled:
            raise PushError(f"{self.path} has a header but no rows")
        self.lines = np.concatenate([np.asarray(lines, np.int64) for lines, _ in filled])
        self.columns = [*map(pa.chunked_array, zip(*(cells for _, cells in filled), strict=True))]
        filled.clear()
        for index, cells in enumerate(self.columns):  # Arrow compiles a pattern for each chunk
            self.columns[index] = pa.table({"cells": cells}).combine_chunks()[0]

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.lines[row]}"

    def empty_rows(self) -> NDArray[np.bool_]:
        empty = np.full(len(self.lines), self.delimiter is not None)
        for cells in self.columns:
            if empty.any():
                empty &= np.asarray(pc.equal(pc.utf8_trim_whitespace(cells), ""))
        return empty

    def drop(self, rows: NDArray[np.bool_]) -> None:
        if rows.any():
            self.lines = self.lines[~rows]
            for index, cells in enumerate(self.columns):
                self.columns[index] = cells.filter(~rows)
