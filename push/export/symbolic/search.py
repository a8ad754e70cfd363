"""This module tries the few plans that suit a program, and keeps the code that reads best."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from push.export.residual.counting import with_counts
from push.export.residual.statements import Assign, Block, walk
from push.export.residual.terms import Constant, Variable, operands, parts, width
from push.export.residual.tidying import tidied
from push.export.rules import Task
from push.export.symbolic.attempt import Attempt, Plan, Restart
from push.export.symbolic.computing import CODE_STACKS
from push.export.symbolic.tracing import Tracer
from push.export.symbolic.values import UNKNOWN, GiveUp, NeedsStepLimit

_BUDGET = 2500
_BUDGET_FOR_EACH_POINT = 4
_MOST_BUDGET = 20_000
_BUDGETS_IN_ALL = 1.3  # All the plans together may do this many times the work that one may.
_BUDGET_TO_IMPROVE = 300  # A second plan gets this more than the first one used.
_TESTED_STACKS = frozenset(("integer", "float", "boolean", "char", "string"))


@dataclass(frozen=True)
class Residual:
    block: Block
    stopped: bool  # The step limit ends the program, after a known number of steps.

    @property
    def lists(self) -> list[str]:
        """The stacks that are explicit lists."""
        changed = (s.changes for s in walk(self.block) if isinstance(s, Assign))
        return [*dict.fromkeys(variable.stack for variable in changed if variable)]

    @property
    def cost(self) -> tuple[bool, int]:
        return bool(self.lists), sum(15 + width(statement.term) for statement in walk(self.block))


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Put off garbage collection until the search, whose work is bounded, is over.

    Otherwise its paths live long enough to set off passes over all the process's objects, and with
    Numba loaded one pass takes longer than the search.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def best_residual(task: Task, inputs: Sequence[Variable]) -> Residual:
    """Return the code that a program leaves, or raise `GiveUp`."""
    budget = min(_BUDGET + _BUDGET_FOR_EACH_POINT * len(task.code), _MOST_BUDGET)
    left = int(budget * _BUDGETS_IN_ALL)

    def follow(plan: Plan) -> Residual:
        nonlocal left
        granted = plan.budget = min(plan.budget, left)
        try:
            return _follow(task, inputs, plan)
        finally:
            left -= granted - plan.budget

    best = failure = None
    plan = Plan(budget)
    try:
        best = follow(plan)
    except GiveUp as error:
        failure = error
    if best is None and plan.blurred.intersection(CODE_STACKS):
        plan = Plan(budget, apart=frozenset(CODE_STACKS))
        with suppress(GiveUp):
            best = follow(plan)
    spare = min(budget - plan.budget + _BUDGET_TO_IMPROVE, budget // 3)
    others = [(True, plan.apart)] if plan.met_known_loop else []
    if best and plan.blurred & _TESTED_STACKS and len(best.block) > 1:
        others.append((False, plan.apart | (plan.blurred & _TESTED_STACKS)))
    for unroll, apart in others:
        is_needed = unroll and (best is None or best.lists)
        with suppress(GiveUp):
            found = follow(Plan(budget if is_needed else spare, unroll, apart))
            best = found if best is None or found.cost < best.cost else best
    if best is None and isinstance(failure, NeedsStepLimit) and task.rules.step_limit < budget:
        with suppress(GiveUp):
            best = follow(Plan(budget, True, plan.apart | _TESTED_STACKS, True))
    if best is None:
        assert failure
        raise failure
    return best


def _follow(task: Task, inputs: Sequence[Variable], plan: Plan) -> Residual:
    block = None
    while block is None:
        attempt = Attempt(task, plan)
        with suppress(Restart):
            block = Tracer(attempt).trace(inputs)
    block = tidied(with_counts(block) if plan.lists else block)
    for statement in walk(block):
        for part in parts(statement.term):
            for reason in operands(part, UNKNOWN):
                assert isinstance(reason, Constant)
                raise GiveUp(reason.value)
    return Residual(block, attempt.stopped)
