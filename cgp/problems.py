"""Problems: a table of cases with the labels to build from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgp.catalogue import PROBLEMS
from cgp.constraints.rules import as_constraints
from cgp.trees.evaluation import METRICS, Evaluator, as_columns, new_evaluator
from cgp.trees.formula import Tree, as_rows, column_names, input_rows
from cgp.trees.functions import Functions, as_functions
from cgp.trees.language import Language, check_distinct
from cgp.trees.protection import protected_for
from push.errors import PushError, unknown
from push.plumbing.importing import import_name
from pushgp.core.configuration import choice
from pushgp.evaluation.scaling import fit_line
from pushgp.learn.naming import is_table
from pushgp.problems.problem import unzipped
from pushgp.problems.tolerance import Floats, Precision

HIT = 0.01  # a numeric answer this close is one of Koza's hits


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows of inputs, and the output wanted for each. It is Boolean if they all are `bool`.

    `functions` are built-in names and your own functions: `and or not if`, or `+ - * /`, if left
    out. `constants` is the range of a numeric problem's ephemeral constants. Its `error` is
    `absolute` (summed), `squared` (the mean) or `scaled` (the mean square after fitting
    `a + b*tree`). A Boolean problem's error is the number of wrong cases. Test cases are held out,
    as the problem `test`, and only ever score the result.
    """

    inputs: Any
    outputs: Any
    names: Sequence[str] | None = None  # a data frame's, or x0, x1, ..., if left out
    functions: Functions | None = None
    constants: tuple[float, float] | None = (-1.0, 1.0)
    error: str = "absolute"
    constraints: Any = None  # for runs that are given none
    name: str = "custom"
    test_inputs: Any = None
    test_outputs: Any = None

    precision: Precision = field(init=False, default=Precision(), repr=False)  # of the outputs
    test: "Problem | None" = field(init=False, default=None, repr=False)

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
        tidy["precision"] = Precision.of(outputs.astype(float))
        vars(self).update(tidy)
        check_distinct(self.language.labels)
        if self.test_inputs is not None or self.test_outputs is not None:
            test = self._held_out()
            vars(self).update(test=test, test_inputs=test.inputs, test_outputs=test.outputs)

    def with_test(self, cases: Iterable[Any]) -> "Problem":
        """A copy that holds out these `(inputs, output)` pairs as its test cases."""
        inputs, outputs = unzipped(cases, "cgp")
        return replace(self, test_inputs=inputs, test_outputs=outputs)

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
    def tolerances(self) -> Floats:
        """How far the answer for each case of a numeric problem may be off, and still be right."""
        return self.precision.tolerances(self.outputs.astype(float))

    @cached_property
    def columns(self) -> NDArray[np.int64]:
        """All the cases, laid out for the kernels."""
        return self._laid_out(slice(None))

    def evaluator(
        self,
        labels: NDArray[np.int64],
        max_size: int,
        max_depth: int,
        rows: NDArray[np.int64] | None = None,
    ) -> Evaluator:
        """One thread's evaluator of trees within those limits, on those rows or on all of them."""
        metric = METRICS.index("misses" if self.language.boolean else self.error)
        pending = 1 + max_depth * max(0, max(self.language.arities) - 1)
        columns = self.columns if rows is None else self._laid_out(rows)
        cases = self.cases if rows is None else len(rows)
        return new_evaluator(self.language, labels, columns, cases, metric, min(pending, max_size))

    def fitted(self, tree: Tree) -> Tree:
        """The tree as a run reports it, with only the protection that the cases need.

        With the `scaled` error, that is put in the best line, as `a + b*tree`.
        """
        tree = protected_for(tree, self.columns, self.cases)
        if self.error != "scaled" or self.language.boolean:
            return tree
        found = tree.answers(self.columns, self.cases)
        line = fit_line(found, self.outputs.astype(float), self.tolerances)
        return tree.scaled(line.intercept, line.slope) if np.isfinite(line.error) else tree

    def hits(self, tree: Tree) -> int:
        """The number of cases that the tree gets right or, for numbers, within `HIT`.

        If the outputs vary so little that a constant would do, `HIT` is a share of their size.
        """
        found = tree.answers(self.columns, self.cases)
        if self.language.boolean:
            return int((found == self.outputs).sum())
        spread = self.precision.spread
        near = HIT if spread > 2 * HIT else HIT * np.minimum(abs(self.outputs), spread)
        return int((abs(found - self.outputs) <= np.maximum(near, self.tolerances)).sum())

    def _laid_out(self, rows: slice | NDArray[np.int64]) -> NDArray[np.int64]:
        columns = [*self.inputs[rows].T, self.outputs[rows]]
        columns += [] if self.language.boolean else [self.tolerances[rows]]
        return as_columns(columns, len(columns[0]), self.language.boolean)

    def _held_out(self) -> "Problem":
        """The test cases as a problem with the same labels, and the same idea of what is right."""
        try:
            inputs = input_rows(self.test_inputs, self.language)
            outputs = as_rows(self.test_outputs, 1, "the outputs")
            if not self.language.boolean:
                outputs = outputs.astype(float)
            elif np.isin(outputs, (0, 1)).all():
                inputs, outputs = inputs.astype(bool), outputs.astype(bool)
            else:
                raise PushError("each output must be a Boolean, 0 or 1")
            test = replace(
                self, inputs=inputs, outputs=outputs, test_inputs=None, test_outputs=None
            )
        except PushError as error:
            raise PushError(f"in the test cases, {error}") from None
        vars(test).update(precision=self.precision, language=self.language)
        return test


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
