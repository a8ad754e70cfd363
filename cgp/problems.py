"""Problems: a table of cases with the labels to build from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgp.catalogue import PROBLEMS
from cgp.constraints.rules import as_constraints
from cgp.trees.evaluation import METRICS, Evaluator, as_columns, new_evaluator, varies
from cgp.trees.formula import Tree, as_rows, column_names
from cgp.trees.functions import Functions, as_functions
from cgp.trees.language import Language
from push.errors import PushError, unknown
from push.plumbing.importing import import_name
from pushgp.core.configuration import choice
from pushgp.learn.naming import is_table

HIT = 0.01  # a numeric answer this close is one of Koza's hits


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows of inputs, and the output wanted for each. It is Boolean if they all are `bool`.

    `functions` are built-in names and your own functions: `and or not if`, or `+ - * /`, if left
    out. `constants` is the range of a numeric problem's ephemeral constants. Its `error` is
    `absolute` (summed), `squared` (the mean) or `scaled` (the mean square after fitting
    `a + b*tree`). A Boolean problem's error is the number of wrong cases.
    """

    inputs: Any
    outputs: Any
    names: Sequence[str] | None = None  # a data frame's, or x0, x1, ..., if left out
    functions: Functions | None = None
    constants: tuple[float, float] | None = (-1.0, 1.0)
    error: str = "absolute"
    constraints: Any = None  # for runs that are given none
    name: str = "custom"

    def __post_init__(self) -> None:
        inputs, outputs = as_rows(self.inputs), as_rows(self.outputs, 1, "the outputs")[:, 0]
        if len(inputs) != len(outputs) or not inputs.size:
            raise PushError(
                "a problem needs an output for each row, and at least one row and one column; "
                f"this has inputs of shape {inputs.shape} and {len(outputs)} output(s)"
            )
        names = self.names.split() if isinstance(self.names, str) else self.names
        names = column_names(self.inputs) if names is None else names
        names = [f"x{i}" for i in range(inputs.shape[1])] if names is None else [*map(str, names)]
        if len(names) != inputs.shape[1]:
            raise PushError(f"there are {len(names)} name(s) for {inputs.shape[1]} column(s)")
        for name, column in zip([*names, "the output"], [*inputs.T, outputs], strict=True):
            if not (finite := np.isfinite(column)).all():
                raise PushError(f"{name} is {column[finite.argmin()]} in row {finite.argmin() + 1}")
        tidy = {"inputs": inputs, "outputs": outputs, "names": tuple(names)}
        tidy["error"] = choice(*METRICS[:-1])("error", self.error)
        tidy["constraints"] = as_constraints("constraints", self.constraints or {})
        vars(self).update(tidy)
        _ = self.language  # refuses bad labels now

    @cached_property
    def language(self) -> Language:
        boolean = self.inputs.dtype == self.outputs.dtype == bool
        usual = "and or not if" if boolean else "+ - * /"
        functions = as_functions(usual if self.functions is None else self.functions, boolean)
        constants: Any = None if boolean else self.constants
        constants = tuple(constants) if isinstance(constants, Iterable) else constants
        return Language(functions, tuple(self.names or ()), constants, boolean)

    @property
    def cases(self) -> int:
        return len(self.outputs)

    @cached_property
    def columns(self) -> NDArray[np.int64]:
        return as_columns([*self.inputs.T, self.outputs], self.cases, self.language.boolean)

    def evaluator(self, labels: NDArray[np.int64], max_size: int, max_depth: int) -> Evaluator:
        metric = METRICS.index("misses" if self.language.boolean else self.error)
        pending = 1 + max_depth * max(0, max(self.language.arities) - 1)
        levels = min(pending, max_size)
        return new_evaluator(self.language, labels, self.columns, self.cases, metric, levels)

    def fitted(self, tree: Tree) -> Tree:
        """The tree whose own error this one was given: with `scaled`, `a + b*tree`."""
        if self.error != "scaled" or self.language.boolean:
            return tree
        found, wanted = tree.answers(self.columns, self.cases), self.outputs.astype(float)
        with np.errstate(all="ignore"):
            if not np.isfinite(variance := found.var()):
                return tree
            if not varies(variance, found[0]):
                return tree.scaled(float(wanted.mean()), 0.0)
            slope = np.mean((found - found.mean()) * (wanted - wanted.mean())) / variance
            return tree.scaled(float(wanted.mean() - slope * found.mean()), float(slope))

    def hits(self, tree: Tree) -> int:
        """The cases that the tree gets right or, for numbers, within `HIT`."""
        found = tree.answers(self.columns, self.cases)
        right = found == self.outputs if self.language.boolean else abs(found - self.outputs) <= HIT
        return int(right.sum())


def as_problem(problem: Any) -> Problem:
    """From a built-in problem's name, the `module:name` of a `Problem`, or one itself."""
    if is_table(problem):
        raise PushError(
            f"{problem} names a table, and this takes a problem; for a table, "
            "use `cgp evolve` or `cgp ace`"
        )
    if isinstance(problem, str):
        problem = import_name(problem) if ":" in problem else problem_named(problem)
    if not isinstance(problem, Problem):
        raise PushError(f"expected a problem's name or a cgp.Problem, not {problem!r:.60}")
    return problem


@lru_cache(maxsize=8)
def problem_named(name: str) -> Problem:
    if made := PROBLEMS.make(name):
        return Problem(name=made[0], **made[1])
    width = [*re.findall("[0-9]+", name), "11"][0]
    raise unknown("problem", name, [each.replace("N", width) for each in PROBLEMS.descriptions])
