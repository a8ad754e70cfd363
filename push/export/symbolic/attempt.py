"""An attempt is one symbolic run. It starts hopefully, and starts again when a hope fails."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from push.export.residual.terms import Variable
from push.export.rules import Task
from push.export.symbolic.values import GiveUp

TOO_LARGE = "it runs too long or branches too often to be written out"


class Restart(Exception):
    """The plan has changed."""


@dataclass
class Plan:
    """The choices that an attempt follows, and the work that it may still do."""

    budget: int  # A step costs 1. Counting work, not time, makes an export repeatable.
    unroll: bool = False  # A loop with known bounds is run out, and not written as a loop.
    apart: frozenset[str] = frozenset()  # Branches on which these stacks differ are not joined.
    counts_steps: bool = False  # Branches that took different numbers of steps are not joined.
    lists: dict[str, Variable] = field(default_factory=dict)  # These stacks are explicit.
    heads: set[Any] = field(default_factory=set)  # A `while` loop starts at each of these.
    irregular: set[Any] = field(default_factory=set)  # These blocks cannot be a `for` loop's body.
    # Each shape of code gets a number, which is quick to compare. `seen` has each item's number by
    # its `id`, without and with its constants. It keeps the item, so that the `id` is not reused.
    shapes: dict[Any, int] = field(default_factory=dict)
    seen: list[dict[int, tuple[int, Any]]] = field(default_factory=lambda: [{}, {}])
    # The rest say which other plans could give another result.
    met_known_loop: bool = False
    blurred: set[str] = field(default_factory=set)  # Joining lost something about these stacks.


@dataclass
class Attempt:
    task: Task
    plan: Plan
    path: Any = None  # This is the path that is running.
    stopped: bool = False  # Some path ended at the step limit.

    def spend(self, work: int) -> None:
        self.plan.budget -= work
        if self.plan.budget < 0:
            raise GiveUp(TOO_LARGE)

    def need_list(self, stack: str) -> NoReturn:
        self.plan.lists[stack] = Variable(stack, f"{stack}_stack")
        raise Restart
