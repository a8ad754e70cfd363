"""Problems: a table of cases with the labels to build from."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgp.built_in_problems import DESCRIPTIONS, PROBLEMS
from cgp.constraints.rules import as_constraints
from cgp.trees.agent_labels import agent_language
from cgp.trees.evaluation import METRICS, Evaluator, as_columns, new_evaluator
from cgp.trees.formula import Tree, as_rows, column_names, input_rows
from cgp.trees.functions import BOOLEAN, Functions, as_functions
from cgp.trees.language import Language, check_distinct
from cgp.trees.protection import protected_for
from push.errors import PushError, unknown
from push.language.options import split_entries
from push.plumbing.importing import import_name
from pushgp.core.setting_fields import choice
from pushgp.evaluation.scaling import fit_line
from pushgp.learn.table_options import is_table
from pushgp.problems.agents.built_in import AGENTS
from pushgp.problems.agents.problem import OWN_ERROR, AgentProblem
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

    `error` may also be your own function. One of `(answer, wanted)` scores a case. One of a whole
    tree gives its error, or a list of errors, and needs no inputs or outputs: give the `names` and
    the `functions`, which are Boolean if any built-in one among them is.
    """

    inputs: Any = None
    outputs: Any = None
    names: Sequence[str] | None = None  # a data frame's, or x0, x1, ..., if left out
    functions: Functions | None = None
    constants: tuple[float, float] | None = (-1.0, 1.0)
    error: str | Callable[..., Any] = "absolute"
    constraints: Any = None  # for runs that are given none
    name: str = "custom"
    test_inputs: Any = None
    test_outputs: Any = None

    precision: Precision = field(init=False, default=Precision(), repr=False)  # of the outputs
    test: "Problem | None" = field(init=False, default=None, repr=False)

    def __post_init__(self) -> None:
        error = self.error if callable(self.error) else choice(*METRICS[:-1])("error", self.error)
        vars(self).update(
            error=error, constraints=as_constraints("constraints", self.constraints or {})
        )
        if self.inputs is not None or self.outputs is not None:
            self._read_cases()
        elif self.names is None:
            raise PushError(
                "a problem needs inputs and outputs or, without them, the inputs' names"
            )
        elif callable(error) and not _takes_one_argument(error):
            raise PushError("without inputs and outputs, error must be a function of one tree")
        else:
            vars(self).update(
                names=tuple(
                    self.names.split() if isinstance(self.names, str) else map(str, self.names)
                )
            )
        check_distinct(self.language.labels)

    def _read_cases(self) -> None:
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
        tidy["precision"] = Precision.of(outputs.astype(float))
        vars(self).update(tidy)
        if self.test_inputs is not None or self.test_outputs is not None:
            test = self._held_out()
            vars(self).update(test=test, test_inputs=test.inputs, test_outputs=test.outputs)

    def with_test(self, cases: Iterable[Any]) -> "Problem":
        """Make a copy that holds out these `(inputs, output)` pairs as its test cases."""
        inputs, outputs = unzipped(cases, "cgp")
        return replace(self, test_inputs=inputs, test_outputs=outputs)

    @cached_property
    def language(self) -> Language:
        if self.cases:
            boolean = self.inputs.dtype == self.outputs.dtype == bool
        else:
            given = (
                split_entries(self.functions) if isinstance(self.functions, str) else self.functions
            )
            boolean = any(isinstance(name, str) and name.lower() in BOOLEAN for name in given or ())
        usual = "and or not if" if boolean else "+ - * /"
        functions = as_functions(usual if self.functions is None else self.functions, boolean)
        constants: Any = None if boolean else self.constants
        constants = tuple(constants) if isinstance(constants, Iterable) else constants
        return Language(functions, tuple(self.names or ()), constants, boolean)

    @property
    def cases(self) -> int:
        """The number of training cases."""
        return 0 if self.outputs is None else len(self.outputs)

    @property
    def scores_whole_trees(self) -> bool:
        """Whether errors come from somewhere other than the cases: a function of trees, or
        `tell`.
        """
        return not self.cases or (callable(self.error) and _takes_one_argument(self.error))

    @cached_property
    def tolerances(self) -> Floats:
        """How far the answer for each case of a numeric problem may be off, and still be right."""
        return self.precision.tolerances(self.outputs.astype(float))

    @cached_property
    def columns(self) -> NDArray[np.int64]:
        """All the cases, laid out for the kernels."""
        return self._laid_out(slice(None))

    def evaluator(
        self, labels: NDArray[np.int64], max_size: int, rows: NDArray[np.int64] | None = None
    ) -> Evaluator:
        """Make one thread's evaluator of trees up to that size, on those rows or on all of them."""
        metric = "absolute" if callable(self.error) else self.error
        columns = self.columns if rows is None else self._laid_out(rows)
        cases = self.cases if rows is None else len(rows)
        return new_evaluator(
            self.language,
            labels,
            columns,
            cases,
            METRICS.index("misses" if self.language.boolean else metric),
            max_size,
            max_size,
        )

    def fitted(self, tree: Tree) -> Tree:
        """Give the tree as a run reports it, with only the protection that the cases need.

        With the `scaled` error, that is put in the best line, as `a + b*tree`.
        """
        if self.scores_whole_trees:
            return tree
        tree = protected_for(tree, self.columns, self.cases)
        if self.error != "scaled" or self.language.boolean:
            return tree
        found = tree.answers(self.columns, self.cases)
        line = fit_line(found, self.outputs.astype(float), self.tolerances)
        return tree.scaled(line.intercept, line.slope) if np.isfinite(line.error) else tree

    def hits(self, tree: Tree) -> int:
        """Give the number of cases that the tree gets right or, for numbers, within `HIT`.

        If the outputs vary so little that a constant would do, `HIT` is a share of their size.
        """
        if not self.cases:
            return 0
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
        """Give the test cases as a problem with the same labels, and the same idea of what is
        right.
        """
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


@dataclass(frozen=True, eq=False, kw_only=True)
class AgentTrees(Problem):
    """An `AgentProblem` as a problem of trees. It has cases, but no inputs or outputs."""

    agent: AgentProblem

    def __post_init__(self) -> None:
        if self.error != Problem.error or self.test_inputs is not None:
            raise PushError(OWN_ERROR)
        vars(self).update(name=self.agent.name, constraints=as_constraints("constraints", {}))
        check_distinct(self.language.labels)

    @cached_property
    def language(self) -> Language:
        return agent_language(self.agent)

    @property
    def cases(self) -> int:
        return self.agent.cases

    def fitted(self, tree: Tree) -> Tree:
        return tree


def _takes_one_argument(function: Callable[..., Any]) -> bool:
    parameters = inspect.signature(function).parameters.values()
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters) == 1


def as_problem(problem: Any) -> Problem:
    """Give the problem that a built-in name or a `module:name` stands for, or a `Problem`
    itself.
    """
    if is_table(problem):
        raise PushError(
            f"{problem} names a table, and this takes a problem; for a table, "
            "use `cgp evolve` or `cgp ace`"
        )
    if isinstance(problem, str):
        problem = import_name(problem) if ":" in problem else problem_named(problem)
    if isinstance(problem, AgentProblem):
        return AgentTrees(agent=problem)
    if not isinstance(problem, Problem):
        raise PushError(f"expected a problem's name or a cgp.Problem, not {problem!r:.60}")
    return problem


@lru_cache(maxsize=8)
def problem_named(name: str) -> Problem:
    if agent := AGENTS.make(name):
        return AgentTrees(agent=agent[1])
    if made := PROBLEMS.make(name):
        return Problem(name=made[0], **made[1])
    width = [*re.findall("[0-9]+", name), "11"][0]
    raise unknown("problem", name, [each.replace("N", width) for each in DESCRIPTIONS])
