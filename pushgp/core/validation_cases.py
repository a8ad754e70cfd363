"""The cases on which programs from different generations are compared."""

import copy
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pushgp.core.objective import Batch, Cases, Objective
from pushgp.core.user_functions import Errors, Indices

MOST_CASES = 4096
FEW_CASES = 16


class ValidationCases:
    """All the training cases or, if there are very many, a fixed sample of them.

    The sample makes a comparison cost the same for any number of cases. A program that passes it
    is run on all the cases, and some of those that it fails are added as counterexamples.
    """

    def __init__(self, objective: Objective, seed: int) -> None:
        self.objective = objective
        self.counterexamples: Indices = np.zeros(0, np.int64)
        self._seed = seed

    @property
    def complete(self) -> bool:
        """Whether these are all the training cases."""
        return self.objective.case_count <= MOST_CASES

    @property
    def cases(self) -> Cases:
        """The validation cases, as an objective takes them."""
        return None if self.complete else self.rows

    @property
    def rows(self) -> Indices:
        """The row numbers of the validation cases."""
        if self.complete:
            return np.arange(self.objective.case_count)
        return np.append(self.counterexamples, self._sample)

    @property
    def scale(self) -> float:
        """What a total on these cases is multiplied by, to estimate the total on all the cases."""
        return 1.0 if self.complete else self.objective.case_count / len(self.rows)

    def totals(self, programs: Batch, cases: Cases) -> Errors:
        """Give each program's total error on some cases."""
        return self.objective.score(programs, cases, self._seed, False).totals

    def errors(self, program: Batch, cases: Cases) -> Errors:
        """Give one program's errors on some cases, by [output, case]."""
        errors = self.objective.score(program, cases, self._seed, True).by_case
        assert errors is not None
        return errors.reshape(self.objective.outputs_per_case, -1)

    def add(self, failed: ArrayLike) -> None:
        """Add a few of the training cases that are marked as failed."""
        rows = np.append(self.counterexamples, np.flatnonzero(failed)[:FEW_CASES])
        self.counterexamples = rows[-MOST_CASES:]

    def copy(self) -> "ValidationCases":
        """Make a copy that gains its own counterexamples."""
        return copy.copy(self)

    @cached_property
    def _sample(self) -> Indices:
        rng = np.random.default_rng(self._seed)
        return np.sort(rng.choice(self.objective.case_count, MOST_CASES, replace=False))
