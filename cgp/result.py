"""What a run of Constrained GP reports."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from cgp import export as export  # Importing it lets run folders export trees.
from cgp.problems import Problem
from cgp.trees.formula import Tree
from push.formulas.translation import Translation
from pushgp import core

BEST, LEARNT = "best.txt", "constraints.cgp"  # in a run folder


@dataclass(frozen=True, kw_only=True)
class Result(core.Result):
    """The best tree of a run: the smallest in the first generation to reach the lowest error."""

    program: Tree
    hits: int  # the cases that it gets right; for numbers, within 0.01
    weights: dict[str, dict[str, float]] = field(repr=False)  # as the run left them, by slot
    constraints: str = field(repr=False)  # an interface file with those weights
    # Exports are checked on its cases.
    problem: Problem | None = field(default=None, repr=False, compare=False)

    def predict(self, rows: Any) -> NDArray[Any]:
        """Give the tree's answer for each row."""
        return self.program.predict(rows)

    @property
    def tolerance(self) -> float:
        problem = self.problem
        if problem is None or problem.language.boolean or problem.outputs is None:
            return 0.0
        return float(problem.precision.written(problem.outputs.astype(float)).max())

    def translation(self) -> Translation:
        return self.program.translation(self.problem.inputs if self.problem else None)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"hits": self.hits}

    def files(self) -> dict[str, str]:
        return {BEST: f"{self.program}\n", LEARNT: self.constraints}
