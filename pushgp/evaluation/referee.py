"""Comparing programs across generations, when each generation saw different cases.

The *panel* is the training cases or, for a large table, a fixed sample of them, so that judging
costs the same for any number of rows. A program that passes the panel is run on all the cases;
some that it fails then join the panel.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from push.language.rng import subkey
from push.language.tree import Nodes
from push.plumbing.workers import Workers
from pushgp.core.population import Population
from pushgp.core.sampling import random_sample
from pushgp.evaluation.evaluator import CaseSet, Evaluator, FunctionEvaluator, Rows
from pushgp.evaluation.scoring import Errors

PANEL = 4096
_FINALISTS = 3  # those with the least error on the sample, besides all that have none
_HARD = 16  # cases that weed out programs before the whole panel is used, or that join it
_DRAW = 2**42


class Referee:
    def __init__(self, evaluator: Evaluator | FunctionEvaluator, seed: int) -> None:
        self._evaluator, self._seed = evaluator, seed
        self.counterexamples = np.zeros(0, np.int64)
        self._laid_out: tuple[Rows, CaseSet] | None = None

    @property
    def sees_all(self) -> bool:
        return self._evaluator.rows <= PANEL

    @property
    def panel(self) -> CaseSet:
        if self.sees_all:
            return self._evaluator.all_cases
        if self._laid_out is None or self._laid_out[0] is not self.counterexamples:
            self._laid_out = self.counterexamples, self._cases(self._rows())
        return self._laid_out[1]

    def judge(
        self, programs: Population, holder: Nodes | None, workers: Workers
    ) -> tuple[int, float, float]:
        """The generation's best, its training error, and that of the record's `holder`.

        For a large table these are estimates, but 0 always means no error on any case.
        """
        distinct = np.unique(programs.firsts())
        ranked = distinct[np.argsort(programs.errors[distinct], kind="stable")]
        others = ranked[_FINALISTS:][programs.errors[ranked[_FINALISTS:]] == 0]
        holder = programs.tree(ranked[0]) if holder is None else holder
        held = self.errors(holder, self.panel, workers)
        if len(others) and held.any():
            hard = self._cases(self._rows()[np.flatnonzero(held.any(axis=0))[:_HARD]])
            others = others[self._totals(programs, others, hard, workers) == 0]
        finalists, cleared = np.append(ranked[:_FINALISTS], others), []
        totals = self._totals(programs, finalists, self.panel, workers)
        while not self.sees_all and totals.min() == 0:
            place = int(totals.argmin())
            errors = self.errors(programs.tree(finalists[place]), None, workers)
            if not errors.any():
                break
            self.add(errors.any(axis=0))
            cleared.append((place, errors.sum() * len(self.panel) / self._evaluator.rows))
            held = self.errors(holder, self.panel, workers)
            totals = self._totals(programs, finalists, self.panel, workers)
            for place, total in cleared:  # one that draws random numbers may pass this time
                totals[place] = totals[place] or total
        scale = self._evaluator.rows / len(self.panel)
        return (
            int(finalists[totals.argmin()]),
            float(totals.min()) * scale,
            float(held.sum()) * scale,
        )

    def errors(self, program: Nodes, cases: CaseSet | None, workers: Workers) -> Errors:
        """One program's errors by [output, case], on all the training cases for `None`."""
        cases = self._evaluator.all_cases if cases is None else cases
        root = np.zeros(1, np.int64)
        return self._evaluator.score(
            program.copy(), root, cases, self._seed, workers, True
        ).by_case[0]

    def add(self, failed: ArrayLike) -> None:
        """Put some of the marked rows on the panel."""
        rows = np.append(self.counterexamples, np.flatnonzero(failed)[:_HARD])
        self.counterexamples = rows[-PANEL:]

    def first_cases(self) -> CaseSet | None:
        """A few of the panel's cases, if there are many."""
        rows = self._rows()
        return self._cases(rows[:: len(rows) // _HARD]) if len(rows) > 4 * _HARD else None

    @cached_property
    def _sample(self) -> Rows:
        return random_sample(subkey(self._seed, _DRAW), self._evaluator.rows, PANEL)

    def _rows(self) -> Rows:
        return np.append(self.counterexamples, self._sample)

    def _cases(self, rows: Rows) -> CaseSet:
        assert isinstance(self._evaluator, Evaluator)
        return self._evaluator.cases(rows)

    def _totals(
        self, programs: Population, chosen: Rows, cases: CaseSet, workers: Workers
    ) -> Errors:
        roots = programs.roots[chosen]
        return self._evaluator.score(programs.nodes, roots, cases, self._seed, workers).totals
