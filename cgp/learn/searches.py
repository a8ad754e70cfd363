"""The searches of `cgp evolve TABLE`: logic for a table of Booleans, and otherwise regression."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from cgp.constraints.writing import interface_file
from cgp.learn.model import TreeModel, giving
from cgp.learn.table_problems import (
    BOOLEAN_ROWS,
    SCORED_ROWS,
    input_labels,
    input_table,
    is_logic,
    problem_of,
    usual_settings,
)
from cgp.run import Run
from cgp.settings import Settings
from cgp.trees.evaluation import as_columns
from cgp.trees.formula import Item, Tree, parse
from cgp.trees.functions import NUMERIC
from cgp.trees.protection import protected_for
from pushgp.core.objective import ChargeForSize
from pushgp.learn.examples import Rows
from pushgp.learn.linear import Floats, Line, point_cost
from pushgp.learn.regression import EVOLVED, MOST_ROWS, Bounds, Regression
from pushgp.learn.search import Search
from pushgp.learn.table_run import TableResult, TableRun

_NEAR = 30  # nodes after one, among which its replacement is sought


class TreeTableRun(TableRun):
    settings_class = Settings

    def result(self) -> TableResult:
        sets, weights = self.searches[0].run.sets, self.searches[0].run.weights
        return replace(
            super().result(),
            weights=sets.shares(weights),
            constraints=interface_file(sets, weights),
        )

    def new_searches(self, settings: Mapping[str, Any]) -> list[Search]:
        rows = self.problem.train
        search = Logic if is_logic(rows) else TreeRegression
        return [
            search(
                rows,
                self.problem.functions,
                Settings.overlaid(usual_settings(rows, settings), settings),
            )
        ]


class Logic(Search):
    description = "an exact Boolean formula"

    def __init__(self, rows: Rows, functions: Any, settings: Mapping[str, Any]) -> None:
        self._rows = rows.sample(BOOLEAN_ROWS)
        self._problem = problem_of(self._rows, input_labels(rows), functions)
        super().__init__(settings)

    def new_run(self, settings: Mapping[str, Any]) -> Run:
        return Run(self._problem, **settings)

    def review(self, over: bool) -> None:
        """There is one attempt, and it keeps its own best."""

    @property
    def solved(self) -> bool:
        return bool(self.run.history) and self.run.best.error == 0

    def best_attempt(self) -> int:
        return 0

    def model(self, polished: bool) -> TreeModel:
        tree = self.run.best.program
        while polished:
            options = [tree, *_smaller(tree, self.run)]
            best = min(options, key=lambda other: (-self._problem.hits(other), other.size))
            tree, polished = best, best is not tree
        return _model(tree, self._rows, {})


class TreeRegression(Regression):
    def __init__(self, rows: Rows, functions: Any, settings: Mapping[str, Any]) -> None:
        self._names = input_labels(rows)
        self._functions = functions
        # Every training row has a say in which protection a formula keeps.
        self._all_cases = (
            as_columns([*input_table(rows, self._names)], rows.length, False),
            rows.length,
        )
        rows = rows.sample(MOST_ROWS)
        super().__init__(rows, input_table(rows, self._names), settings)
        if self.settings.adapt != "none":  # a new attempt would forget what was learnt
            self.patience = math.inf
        if _is_constrained(self.run):  # a sum of inputs could break the constraints
            self.linear = self.linear[:0]

    def new_run(self, settings: Mapping[str, Any]) -> Run:
        some = np.random.default_rng(settings["seed"]).permutation(self.rows.length)[:SCORED_ROWS]
        wanted = self.fitter.target[some]
        problem = problem_of(self.rows.take(some), self._names, self._functions, wanted)
        if settings.get("adapt", "").startswith("ams"):  # it compares a child with its parent
            return Run(problem, **settings)
        return Run(
            problem, objective=lambda plain: ChargeForSize(plain, point_cost(len(some))), **settings
        )

    def parsed(self, text: str) -> Tree:
        language = self.run.problem.language
        return parse(text, self._names, language.functions).in_language(language)

    def values(self, terms: Sequence[Tree], features: Floats) -> Floats:
        cases = as_columns([*features], features.shape[1], False), features.shape[1]
        found = np.array([term.answers(*cases) for term in terms])
        if len(terms) == 1 and np.isnan(found).any():  # candidates for pruning get no such help
            found[0] = protected_for(terms[0], *self._all_cases).answers(*cases)
        return found

    def smaller(self, term: Tree) -> list[Tree]:
        return _smaller(term, self.run) + (_merged(term, self.run) if self.solved else [])

    def written(self, term: Tree, line: Line, bounds: Bounds | None) -> TreeModel:
        add, sub, mul = NUMERIC["add"], NUMERIC["sub"], NUMERIC["mul"]
        items: list[Item] = []
        for number, slope in line.slopes.items():
            part: list[Item] = [self._names[number - 1]]
            if number == EVOLVED:
                part = protected_for(term, *self._all_cases).printed_items
            factor = abs(slope) if items else slope
            part = part if factor == 1 else [mul, factor, *part]
            items = [add if slope > 0 else sub, *items, *part] if items else part
        if items and line.intercept:
            items = [add if line.intercept > 0 else sub, *items, abs(line.intercept)]
        items = items or [line.intercept]
        items = [NUMERIC["min"], NUMERIC["max"], *items, *bounds] if bounds else items
        tree = giving(self.target.type, Tree.built(items, self._names))
        return _model(tree, self.rows._replace(targets=[self.target]), {"integer": "float"})


def _is_constrained(run: Run) -> bool:
    return run.settings.constraints != run.problem.constraints


def _smaller(tree: Tree, run: Run) -> list[Tree]:
    """Give the tree with a node replaced by one below it, unless constraints could forbid that."""
    if _is_constrained(run):
        return []
    prefix, sizes = tree.prefix, tree.nodes["size"].tolist()
    found = (
        prefix[:at] + prefix[part : part + sizes[part]] + prefix[at + size :]
        for at, size in enumerate(sizes)
        for part in range(at + 1, at + min(size, _NEAR))
    )
    return [Tree.of(smaller, tree.language) for smaller in found]


def _merged(tree: Tree, run: Run) -> list[Tree]:
    """Give the tree with one factor in place of a constant in the other: `2/x*y` gives `y/x`."""
    prefix, sizes, found = tree.prefix, tree.nodes["size"].tolist(), []
    for at in (at for at, item in enumerate(prefix) if item == "mul" and not _is_constrained(run)):
        middle, end = at + 1 + sizes[at + 1], at + sizes[at]
        for kept, moved in permutations([prefix[at + 1 : middle], prefix[middle:end]]):
            places = (i for i, item in enumerate(kept) if isinstance(item, float))
            found += [prefix[:at] + kept[:i] + moved + kept[i + 1 :] + prefix[end:] for i in places]
    return [Tree.of(merged, tree.language) for merged in found]


def _model(tree: Tree, rows: Rows, widened: Mapping[str, str]) -> TreeModel:
    inputs = {column.name: widened.get(column.type, column.type) for column in rows.inputs}
    return TreeModel(tree, inputs, {column.name: column.type for column in rows.targets})
