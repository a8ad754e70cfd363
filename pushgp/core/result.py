"""What a run reports: a record for each generation, and one result."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from push.language.program import Program
    from push.language.state import State

P = TypeVar("P")


@dataclass(frozen=True)
class OperatorTally:
    """What one operator did in one generation."""

    calls: int
    size_change: int  # in points, summed, before the ceiling is applied
    replications: int  # children over the ceiling, each replaced by a clone of its parent
    punts: int  # fair crossovers that found no subtree in range


@dataclass(frozen=True)
class Generation:
    number: int  # 0 is the random one
    best_error: float  # on the training cases, not just on a down-sample
    best_size: int
    mean_size: float
    largest_size: int
    operators: dict[str, OperatorTally]

    @classmethod
    def of(
        cls,
        number: int,
        error: float,
        best: int,
        sizes: NDArray[Any],
        operators: dict[str, OperatorTally],
    ) -> Generation:
        """From each individual's size. `best` is the index of the one with that error."""
        mean_size = int(sizes.sum()) / len(sizes)
        return cls(number, error, int(sizes[best]), mean_size, int(sizes.max()), operators)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Generation:
        """The inverse of `dataclasses.asdict`."""
        operators = {name: OperatorTally(**tally) for name, tally in saved["operators"].items()}
        return replace(cls(**saved), operators=operators)

    @property
    def replications(self) -> int:
        return sum(tally.replications for tally in self.operators.values())

    @property
    def punts(self) -> int:
        return sum(tally.punts for tally in self.operators.values())


@dataclass(frozen=True)
class BaseResult(Generic[P]):
    """What every kind of run reports, and `--json` prints."""

    seed: int
    solved: bool  # it has no training error
    generation: int  # the last one evaluated
    program: P
    size: int
    train_error: float
    test_error: float | None
    individuals: int  # population x generations evaluated
    seconds: float  # without start-up and compiling


@dataclass(frozen=True)
class Result(BaseResult["Program"]):
    """The best program of a run: the first to reach the lowest error, simplified if asked."""

    program: Program
    options: dict[str, Any] = field(repr=False)  # for `push.run`, to run it as it was evolved
    history: list[Generation] = field(repr=False)

    @property
    def success(self) -> bool:
        """Whether it has no error on the training cases, nor on the test cases if there are any."""
        return self.solved and not self.test_error

    def run(self, inputs: Sequence[Any] = ()) -> State:
        """Run the program under the limits that it evolved with."""
        from push.runtime.running import run

        return run(self.program, inputs, **self.options)

    def summary(self) -> dict[str, Any]:
        return summary_of(self)


def summary_of(result: Any, *more: str) -> dict[str, Any]:
    """The line that `--json` prints. JSON has no infinity or NaN, so such an error is null."""
    names = *(each.name for each in fields(BaseResult)), *more
    line = {name: getattr(result, name) for name in names}
    errors = {name: line[name] for name in ("train_error", "test_error") if line[name] is not None}
    nulls = {name: None for name, error in errors.items() if not math.isfinite(error)}
    return line | nulls | {"program": str(result.program)}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` has the best program so far."""

    def __init__(self, result: Result) -> None:
        super().__init__(
            f"the best program so far has error {result.train_error:g}: {result.program}"
        )
        self.result = result
