"""The errors of trees on a problem's cases, as the objective of a run."""

import threading
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from cgp.problems import Problem
from cgp.trees.evaluation import Evaluator, answer_cases, error, score, score_cases
from cgp.trees.formula import Tree
from cgp.trees.functions import Function
from push.language.opcodes import BOOLEAN, FLOAT
from push.plumbing.workers import in_parts
from pushgp.core.objective import Objective, Scores
from pushgp.core.user_functions import Errors, Indices
from pushgp.evaluation.users_errors import errors_of_answers
from pushgp.trees.forest import Forest

_WORDS_FOR_A_NODE = 16  # evaluating a node on so many words costs about as much as breeding it
_MOST_ANSWERS = 2**22  # that are held at once for a user's error function


class TreeObjective(Objective):
    """It scores batches of trees in which a node whose `op` is i has the label `labels[i]`."""

    may_change = False
    compiled_error = staticmethod(error)

    def __init__(self, problem: Problem, labels: Indices) -> None:
        super().__init__(case_count=problem.cases)
        self.packs_cases = problem.language.boolean and not callable(problem.error)
        self._problem = problem
        self._labels = labels
        self._thread = threading.local()

    def evaluator(self, largest: int, rows: Indices | None = None) -> Evaluator:
        """Give this thread an evaluator for trees of up to `largest` nodes, on those rows or on
        all.
        """
        if rows is not None:
            return self._problem.evaluator(self._labels, largest, rows)
        known: Evaluator | None = getattr(self._thread, "evaluator", None)
        if known is None or len(known.values) < largest:
            known = self._thread.evaluator = self._problem.evaluator(self._labels, 2 * largest)
        return known

    def score(self, programs: Forest, cases: Indices | None, seed: int, by_case: bool) -> Scores:
        if callable(self._problem.error):
            return self._score_by_users_error(programs, cases, by_case)
        totals = np.empty(len(programs))
        errors = np.empty((len(programs), self._count(cases))) if by_case else None
        largest = int(programs.sizes.max())

        def work(part: range) -> None:
            evaluator, some = self.evaluator(largest, cases), slice(part.start, part.stop)
            if errors is None:
                score(evaluator, programs.nodes, programs.roots[some], totals[some])
            else:
                score_cases(
                    evaluator, programs.nodes, programs.roots[some], errors[some], totals[some]
                )

        in_parts(work, len(programs), self._cost(programs, cases, by_case))
        if cases is not None and self._problem.error != "absolute" and not self.packs_cases:
            # The error is a mean, and each case must have the share that it has among all the
            # cases.
            share = len(cases) / self.case_count
            totals, errors = totals * share, None if errors is None else errors * share
        return Scores(totals, errors, repeatable=True)

    def outputs(self, programs: Forest, cases: Indices | None, seed: int) -> Any:
        answers = self._answers(programs, cases)
        missing = np.isnan(answers)
        return np.ma.MaskedArray(
            answers != 0 if self._problem.language.boolean else answers, missing
        )

    def _answers(self, programs: Forest, cases: Indices | None) -> Errors:
        answers = np.empty((len(programs), self._count(cases)))
        largest = int(programs.sizes.max())

        def work(part: range) -> None:
            some = slice(part.start, part.stop)
            answer_cases(
                self.evaluator(largest, cases), programs.nodes, programs.roots[some], answers[some]
            )

        in_parts(work, len(programs), self._cost(programs, cases, True))
        return answers

    def _score_by_users_error(
        self, programs: Forest, cases: Indices | None, by_case: bool
    ) -> Scores:
        problem, step = self._problem, max(1, _MOST_ANSWERS // self._count(cases))
        wanted = (problem.outputs if cases is None else problem.outputs[cases]).astype(float)
        stack, totals, tables = BOOLEAN if problem.language.boolean else FLOAT, [], []
        for start in range(0, len(programs), step):
            errors = self._answers(programs[start : start + step], cases)
            errors_of_answers(problem.error, stack)(errors, wanted)
            totals.append(errors.sum(axis=1))
            tables += [errors] if by_case else []
        return Scores(np.concatenate(totals), np.concatenate(tables) if by_case else None, True)

    def _count(self, cases: Indices | None) -> int:
        return self.case_count if cases is None else len(cases)

    def _cost(self, programs: Forest, cases: Indices | None, by_case: bool) -> int:
        """Give the cost of evaluating one tree, which decides whether threads are worth waking."""
        count = self._count(cases)
        words = count // 64 if self._problem.language.boolean else count
        typical_size = int(programs.sizes[:64].sum()) // min(64, len(programs))
        return 1 + (typical_size * max(words, 32) + by_case * count) // _WORDS_FOR_A_NODE


def score_trees(trees: Sequence[Tree], problem: Problem) -> Errors:
    """Give the errors of any trees over a problem's inputs, by [tree, case], just as they are
    printed.

    So no line is fitted to them, even if the problem's error is `scaled`.
    """
    functions = dict.fromkeys(
        item for tree in trees for item in tree.printed_items if isinstance(item, Function)
    )
    plain = replace(problem, error="squared") if problem.error == "scaled" else copy(problem)
    language = replace(problem.language, functions=tuple(functions), constants=(0, 0))
    vars(plain).update(language=language, precision=problem.precision)
    forest = Forest.of([Tree.of(tree.printed_items, language).nodes for tree in trees])
    errors = (
        TreeObjective(plain, np.arange(len(language.labels))).score(forest, None, 0, True).by_case
    )
    assert errors is not None
    return errors
