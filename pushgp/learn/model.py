"""A program together with the columns that it was evolved for: an ordinary callable."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from push.errors import PushError
from pushgp.problems.columns import columns_of, typed
from pushgp.problems.problem import TYPES
from pushgp.tables.names import match
from pushgp.tables.table import Table

Answered = np.ma.MaskedArray[Any, Any]  # a value for each row, masked where there is none


@dataclass(frozen=True, repr=False)
class Model(ABC):
    """Call it with one row's inputs, by position or by name. `predict` takes many rows."""

    program: Any
    inputs: dict[str, str]  # each column's type, by name
    targets: dict[str, str]

    @abstractmethod
    def compute(self, columns: Sequence[Any]) -> list[Answered]:
        """The program's answers for each target, from columns as the program reads them."""

    @abstractmethod
    def files(self) -> dict[str, str]:
        """Its text, by the name that it has in a run folder."""

    @property
    def notes(self) -> list[str]:
        """What a user should be told once, before relying on the answers."""
        return []

    def header(self) -> dict[str, Any]:
        """What its saved file says about the columns."""
        return {"inputs": self.inputs, "targets": self.targets}

    def answers(self, columns: Sequence[Any]) -> list[Answered]:
        """The answers for each target, from input columns that have the right types."""
        return self.compute(columns)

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


def saved_columns(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of a model that a file's header gives: the inverse of `Model.header`."""
    if "inputs" not in fields:
        raise PushError("it names no columns; only `evolve TABLE --out` saves a program that does")
    for key in ("inputs", "targets"):
        types = fields.get(key)
        if not (isinstance(types, dict) and types and {*map(str, types.values())} <= TYPES.keys()):
            raise PushError(f"its `{key}` line must give each column's type, not {types!r:.60}")
    return {"inputs": fields["inputs"], "targets": fields["targets"]}


def _is_table(value: Any) -> bool:
    return isinstance(value, Table | Mapping | os.PathLike) or getattr(value, "ndim", 0) == 2


def _whole(column: Any) -> Any:
    """An array has one type for all its columns, so its integers may have become floats."""
    is_float = isinstance(column, np.ndarray) and column.dtype.kind == "f"
    if is_float and ((abs(column) <= 2**53) & (column == np.round(column))).all():
        return column.astype(np.int64)
    return column
