"""What a run reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pushgp.core.result import BaseResult, summary_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from cgp.trees.formula import Tree  # noqa: F401 - named in quotes below


BEST, LEARNT = "best.txt", "constraints.cgp"  # in a run folder


@dataclass(frozen=True)
class Result(BaseResult["Tree"]):
    """The best tree of a run: the smallest in the first generation to reach the lowest error."""

    hits: int  # the cases that it gets right; for numbers, within 0.01
    weights: dict[str, dict[str, float]] = field(repr=False)  # as the run left them, by slot
    constraints: str = field(repr=False)  # an interface file with those weights
    history: list[Any] = field(repr=False)  # a run's generations, or ACE's iterations
    extras: Any = field(default=None, repr=False)  # JSON, for a study

    def predict(self, rows: Any) -> NDArray[Any]:
        return self.program.predict(rows)

    def summary(self) -> dict[str, Any]:
        return summary_of(self, "hits")

    def files(self) -> dict[str, str]:
        return {BEST: f"{self.program}\n", LEARNT: self.constraints}
