"""What a run minimises: the errors of a batch of programs on some cases."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from push.errors import PushError, whole_number
from pushgp.core.user_functions import Errors, Indices, call, checked_errors, name_of

Batch: TypeAlias = Any  # many programs or genomes, in the form that their representation keeps
Cases: TypeAlias = Indices | None  # row numbers, or `None` for all the cases


class Scores(NamedTuple):
    """The errors of some programs."""

    totals: Errors  # for each program
    by_case: Errors | None = None  # [program, case]; it may be left out unless it was asked for
    repeatable: bool = False  # whether scoring them again is sure to give the same errors


class Objective:
    """The errors that a function of `(programs, cases)` gives, by [program, case].

    `programs` is a whole batch, and `cases` is an array of row numbers below `case_count`. Leave
    `case_count` at 0 if the function has no cases to choose among. A subclass may override `score`
    and need no function.
    """

    name = "custom"
    outputs_per_case = 1  # a case has an error for each of its outputs
    may_change = True  # a function in Python may read things that change during the run
    packs_cases = False  # whether a table by case takes far longer to fill than the totals do
    test: "Objective | None" = None  # the same objective on cases that are held out

    def __init__(
        self, function: Callable[[Batch, Indices], Any] | None = None, case_count: int = 0
    ):
        self.function = function
        self.case_count = whole_number("case_count", case_count, 0, 2**62)

    @property
    def can_score(self) -> bool:
        """Whether it has any errors to give. If not, they must all come through `tell`."""
        return self.function is not None or type(self).score is not Objective.score

    def score(self, programs: Batch, cases: Cases, seed: int, by_case: bool) -> Scores:
        """Score programs on some cases. `seed` fixes any random numbers that they draw."""
        if self.function is None:
            raise PushError("this run has no problem to score; give the errors to `tell` yourself")
        rows = np.arange(self.case_count) if cases is None else cases
        found = call("the objective", self.function, programs, rows)
        errors = checked_errors(
            found, len(programs), f"the objective {name_of(self.function)} gave"
        )
        return Scores(errors.sum(axis=1), errors)

    def outputs(self, programs: Batch, cases: Cases, seed: int) -> Any:
        """Give the programs' answers, by [program, case]."""
        raise PushError("only a problem with inputs and outputs can give its programs' outputs")


class FitnessFunction(Objective):
    """The errors that a user's function gives for one whole program at a time.

    `item(programs, index)` takes one program out of a batch.
    """

    def __init__(self, error: Callable[[Any], Any], item: Callable[[Batch, int], Any]) -> None:
        super().__init__()
        self._error = error
        self._item = item

    def score(self, programs: Batch, cases: Cases, seed: int, by_case: bool) -> Scores:
        rows = [self._errors(self._item(programs, index)) for index in range(len(programs))]
        totals = np.array([row.sum() for row in rows])
        lengths = {len(row) for row in rows}
        if len(lengths) == 1:
            return Scores(totals, np.array(rows))
        if by_case:
            raise PushError(
                f"the error function {name_of(self._error)} gave lists of {min(lengths)} and of "
                f"{max(lengths)} errors; errors by case need one length"
            )
        return Scores(totals)

    def _errors(self, program: Any) -> Errors:
        found = call("the error function", self._error, program, shown=1)
        try:
            return checked_errors([found], 1, "gave")[0]
        except PushError as fault:
            source = f"the error function {name_of(self._error)}, for {program!s:.200},"
            raise PushError(f"{source} {fault}") from None


class ChargeForSize(Objective):
    """Another objective, with each error multiplied by `1 + cost * size`.

    `least` is first added to each case's error, so that the smaller of two exact programs wins.
    It suits batches that have `sizes`, as those of Push programs and of trees do.
    """

    def __init__(self, objective: Objective, cost: float, least: float = 0.0) -> None:
        super().__init__(case_count=objective.case_count)
        self.outputs_per_case = objective.outputs_per_case
        self.may_change = objective.may_change
        self.test = objective.test
        self._objective = objective
        self._cost = cost
        self._least = least

    def score(self, programs: Batch, cases: Cases, seed: int, by_case: bool) -> Scores:
        totals, errors, repeatable = self._objective.score(programs, cases, seed, by_case)
        charges = 1 + self._cost * programs.sizes
        count = self.case_count if cases is None else len(cases)
        with np.errstate(over="ignore"):
            errors = None if errors is None else (errors + self._least) * charges[:, None]
            return Scores((totals + self._least * count) * charges, errors, repeatable)

    def outputs(self, programs: Batch, cases: Cases, seed: int) -> Any:
        return self._objective.outputs(programs, cases, seed)
