"""A program together with the columns that it was evolved for: an ordinary callable."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.engine.cases import DTYPES, lay_out_columns
from push.engine.layout import NO_ANSWER
from push.errors import PushError
from push.language.outputs import output_named
from push.runtime.runner import Answers, borrowed
from push.saving import program_file
from pushgp.problems.columns import columns_of, typed
from pushgp.problems.problem import TYPES
from pushgp.tables.names import match
from pushgp.tables.table import Table

Answered = np.ma.MaskedArray[Any, Any]  # a value for each row, masked where there is none

BEST = "best.push"
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, repr=False)
class Model(ABC):
    """Call it with one row's inputs, by position or by name. `predict` takes many rows."""

    program: Any
    inputs: dict[str, str]  # each column's type, by name
    targets: dict[str, str]

    @abstractmethod
    def answers(self, columns: Sequence[Any]) -> list[Answered]:
        """For each target, from input columns that have the right types."""

    @abstractmethod
    def files(self) -> dict[str, str]:
        """Its text, by the name that it has in a run folder."""

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        """The answer, or `None` if the program gives none. Several targets give a tuple."""
        names = list(self.inputs)
        if len(values) == 1 and not named and _is_table(values[0]):
            return self.predict(values[0])
        given = [*names[: len(values)], *match(named, names, "the call")]
        if len(values) > len(names) or sorted(given) != sorted(names):
            raise PushError(f"the program takes one value for each of: {', '.join(names)}")
        row = dict(zip(given, (*values, *named.values()), strict=True))
        found = self.answers(self._checked([[row[name]] for name in names]))
        answers = tuple(column.tolist()[0] for column in found)
        return answers if len(answers) > 1 else answers[0]

    def predict(self, table: Any) -> Any:
        """A masked array of answers, or a tuple of them for several targets.

        The columns of a file, a data frame, a dict or a `Table` are matched by name. Those of an
        array or a list of rows are in the order of `inputs`.
        """
        found = self.answers(self._checked(self._columns(table)))
        return tuple(found) if len(found) > 1 else found[0]

    def __repr__(self) -> str:
        inputs = ", ".join(f"{name}: {kind}" for name, kind in self.inputs.items())
        return f"<({inputs}) -> {', '.join(self.targets)}: {self.program}>"

    def _columns(self, table: Any) -> list[Any]:
        if isinstance(table, str | os.PathLike):
            from pushgp.tables.reading import read_inputs

            table = read_inputs(table, self.inputs)
        if isinstance(table, Table):
            table = {column.name: column.values for column in (*table.inputs, *table.targets)}
        if np.ma.is_masked(table):
            raise PushError("the table has masked values; every input needs a value")
        if hasattr(table, "itertuples"):
            if not table.columns.is_unique:
                raise PushError("the table has two columns with the same name")
            table = {name: column.to_numpy() for name, column in table.items()}
        if isinstance(table, Mapping):
            by_name = {str(name): values for name, values in table.items()}
            found = [by_name[name] for name in match(self.inputs, list(by_name), "the table")]
            return [c.to_numpy() if hasattr(c, "to_numpy") else c for c in found]
        if not hasattr(table, "__len__"):
            raise PushError(f"expected a table or a list of rows, not {table!r:.60}")
        if not len(table):
            return [[] for _ in self.inputs]
        return columns_of(table, "input", list | tuple | np.ndarray)

    def _checked(self, columns: list[Any]) -> list[Any]:
        if len(columns) != len(self.inputs):
            wanted = f"{len(self.inputs)}: {', '.join(self.inputs)}"
            raise PushError(f"each row has {len(columns)} input(s); the program takes {wanted}")
        if any(isinstance(c, str) or not hasattr(c, "__len__") for c in columns):
            raise PushError("each column must be a list of values")
        if len(lengths := {len(column) for column in columns}) > 1:
            raise PushError(f"the columns have from {min(lengths)} to {max(lengths)} rows")
        return [
            typed(_whole(column) if kind == "integer" else column, repr(name), TYPES[kind])[1]
            if len(column)
            else np.zeros(0)
            for column, (name, kind) in zip(columns, self.inputs.items(), strict=True)
        ]


@dataclass(frozen=True, repr=False)
class PushModel(Model):
    outputs: Sequence[str]  # where the program leaves each target: a stack or a register
    options: Mapping[str, Any]  # for `push.run`

    def answers(self, columns: Sequence[Any]) -> list[Answered]:
        dialect, count = dialect_named(self.program.dialect), len(columns[0])
        stacks, options = [TYPES[t] for t in self.inputs.values()], dialect.options(**self.options)
        kinds = (DTYPES.get(TYPES[kind], object) for kind in self.targets.values())
        found: list[Answered] = [np.ma.MaskedArray(np.zeros(count, k), True) for k in kinds]
        nodes, roots = self.program.nodes.copy(), np.zeros(1, np.int64)
        with borrowed() as runner:
            for first in range(0, count, _ROWS_AT_ONCE):
                rows = slice(first, min(first + _ROWS_AT_ONCE, count))
                numbers, some = np.arange(first, rows.stop), [column[rows] for column in columns]
                for cases in lay_out_columns(numbers, stacks, some):
                    parts = [Answers.empty(output_named(name), 1, cases) for name in self.outputs]
                    runner.load(cases, dialect, options, 0)
                    runner.answer(nodes, roots, range(cases.blocks), *parts)
                    for column, part in zip(found, parts, strict=True):
                        missing = part.marked(NO_ANSWER)[0]
                        column[cases.numbers] = np.ma.MaskedArray(part.values[0], missing)
        return found

    def files(self) -> dict[str, str]:
        columns = {"inputs": self.inputs, "targets": self.targets, "outputs": list(self.outputs)}
        return {BEST: program_file.dumps(self.program, self.options, columns)}


def _is_table(value: Any) -> bool:
    return isinstance(value, Table | Mapping | os.PathLike) or getattr(value, "ndim", 0) == 2


def _whole(column: Any) -> Any:
    """An array has one type for all its columns, so its integers may have become floats."""
    is_float = isinstance(column, np.ndarray) and column.dtype.kind == "f"
    if is_float and ((abs(column) <= 2**53) & (column == np.round(column))).all():
        return column.astype(np.int64)
    return column
