"""This module follows a program's paths, and writes its branches and loops.

A *floor* is a depth of EXEC. A path has run to a floor when EXEC is no deeper than that.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from push.export.residual.statements import Assign, Block, If, Jump, Loop, jumps
from push.export.residual.terms import NONE, TRUE, Term, Variable, constant, operation
from push.export.symbolic.attempt import TOO_LARGE, Attempt, Restart
from push.export.symbolic.joining import Join, can_join, control, joined, shape
from push.export.symbolic.path import ROUND_END, Irregular, Path
from push.export.symbolic.values import Fork, GiveUp, NeedsStepLimit, Symbol, term_of
from push.instructions.plain.code import element_stack
from push.instructions.plain.machine import Action, NoAnswer

_TANGLED = "its loops do not nest as Python's do"
_COUNTERS = "i", "j", "k"
_DEEPEST = 40  # Python allows 100 levels of indentation.
_DEEPEST_LOOPS = 10
_MOST_ROUNDS = 30  # A loop that tests nothing is run out for this long before it is written as one.


def inclusive_range(start: int, stop: int) -> range:
    """Count from start to stop, up or down."""
    step = 1 if start <= stop else -1
    return range(start, stop + step, step)


class Tracer:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.plan = attempt.plan
        self.depth = 0
        # For each open loop, this holds its head, its floor and the paths that came round to it.
        self.loops: list[tuple[Any, int, list[Path]]] = []

    def trace(self, inputs: Sequence[Variable]) -> Block:
        path = Path(self.attempt, inputs)
        path.block += [Assign(operation("list"), explicit) for explicit in self.plan.lists.values()]
        path.start(self.attempt.task.code)
        self._run(path, 0)
        return path.block

    def _run(self, path: Path, floor: int) -> list[Path]:
        """Run a path to a floor. Return what it became, apart from the paths that ended."""
        while len(path.stacks["exec"]) > floor:
            self.attempt.path = path
            test = None
            try:
                paths = self._advance(path)
            except Fork as fork:
                test = fork.test
            except NoAnswer:
                return self._finish(path, [NONE for _ in path.rules.outputs])
            if test is not None:
                paths = self._branch(path, test, floor)
            if len(paths) != 1:
                return paths
            path = paths[0]
        return [path] if path.stacks["exec"] else self._finish(path)

    def _finish(self, path: Path, answers: Sequence[Term] = ()) -> list[Path]:
        answers = answers or [*map(path.answer, path.rules.outputs)]
        path.block.append(
            Jump("return", operation("tuple", *answers) if answers[1:] else answers[0])
        )
        return []

    def _advance(self, path: Path) -> list[Path]:
        """Take one step, or a whole loop."""
        if path.steps + path.extra_steps >= path.rules.step_limit and not path.is_next_free():
            if path.extra_steps or path.has_looped:
                raise NeedsStepLimit("the step limit can stop it before its end")
            self.attempt.stopped = True
            return self._finish(path)
        action = path.next_action()
        kind = self.attempt.task.declarations[action][1].loop
        if kind and (paths := self._for_loop(path, action, kind)) is not None:
            return paths
        is_name = path.bindings and path.stacks["exec"][-1][0][0] == "name literal"
        may_repeat = "exec" in action.gives or action.stack == "exec" or kind or is_name
        if may_repeat and not path.is_resuming:
            floor = len(path.stacks["exec"]) - 1 - action.takes.count("exec") - (kind == "sequence")
            if (paths := self._visit(path, max(floor, 0))) is not None:
                return paths
        path.is_resuming = True
        path.step()
        path.is_resuming = False
        return [path]

    def _branch(self, path: Path, test: Term, floor: int) -> list[Path]:
        statement = If(test)
        path.block.append(statement)
        path.forks += 1
        arms = [path.branch(statement.then), path.branch(statement.otherwise)]
        for arm, outcome in zip(arms, (True, False), strict=True):
            arm.facts.assume(test, outcome)
        paths, have_met = self._meet(arms, len(path.stacks["exec"]) - 1, floor)
        return [joined(path, paths)] if have_met else paths

    def _meet(self, paths: list[Path], level: int, floor: int) -> tuple[list[Path], bool]:
        """Run paths to `level`, and then lower until they can be joined or reach the floor."""
        self.depth += 1
        if self.depth > _DEEPEST:
            raise GiveUp(TOO_LARGE)
        while True:
            paths = [ended for path in paths for ended in self._run(path, level)]
            have_met = bool(paths) and can_join(paths)
            level = max((len(path.stacks["exec"]) for path in paths), default=0) - 1
            if have_met or level < floor:
                self.depth -= 1
                return paths, have_met

    def _visit(self, path: Path, floor: int) -> list[Path] | None:
        """Notice a path that comes round to the same code again. Return None for any other."""
        if len(path.stacks["exec"]) > path.deepest:
            path.deepest = len(path.stacks["exec"])
            if len(path.visits) > _MOST_ROUNDS:  # A deepening recursion is not worth comparing.
                return None
        key = control(path, self.plan.unroll)
        if any(key == head for head, _, _ in self.loops[:-1]):
            raise GiveUp(_TANGLED)
        if self.loops and key == self.loops[-1][0]:
            self.loops[-1][2].append(path)
            return []
        if key in self.plan.heads:
            return self._while_loop(path, key, floor)
        _, forks, rounds = path.visits.get(key, (floor, path.forks, 0))
        is_long = (
            rounds > _MOST_ROUNDS and path.rules.step_limit - path.steps > self.plan.budget // 2
        )
        if forks != path.forks or is_long:
            cycle = list(path.visits)[list(path.visits).index(key) :]
            self.plan.heads.add(min(cycle, key=lambda visited: path.visits[visited][0]))
            raise Restart
        path.visits[key] = floor, forks, rounds + 1
        return None

    def _rounds(
        self, path: Path, head: Any, floor: int, run_round: Callable[[Path], list[Path]]
    ) -> tuple[Join, Block, list[Path]]:
        """Trace a loop's round, from an ever wider state, until that state covers the next round.

        Return the state, the round's code and the paths that came round. `run_round` returns those.
        """
        if len(self.loops) >= _DEEPEST_LOOPS:
            raise GiveUp(TOO_LARGE)
        join = Join(path, path, is_loop=True)
        join.path.has_looped = True
        while True:
            body: Block = []
            self.loops.append((head, floor, []))
            again = run_round(join.path.branch(body))
            self.loops.pop()
            if not join.widen(again):
                break
        for each in (path, *again):
            join.enter_from(each)
        return join, body, again

    def _while_loop(self, path: Path, head: Any, floor: int) -> list[Path]:
        lowest = self.loops[-1][1] if self.loops else 0
        leaving: list[Path] = []

        def run_round(start: Path) -> list[Path]:
            start.is_resuming = True
            leaving[:], have_met = self._meet([start], max(floor, lowest), lowest)
            if leaving and not have_met:
                raise GiveUp(_TANGLED)
            return self.loops[-1][2]

        _, body, again = self._rounds(path, head, floor, run_round)
        after = [joined(path, leaving)] if leaving else []
        for keyword, paths in (("continue", again), ("break", leaving if again else [])):
            for each in paths:
                each.block.append(Jump(keyword))
        if not leaving and "return" not in jumps(body):
            raise NeedsStepLimit("it has a loop that only the step limit ends")
        path.block += [Loop(TRUE, body)] if again else body
        return after

    def _for_loop(self, path: Path, action: Action, kind: str) -> list[Path] | None:
        """Write a loop over a range or a sequence. Return None to leave the step to its form."""
        stack = action.stack or "exec"
        takes = ("integer", "integer", stack) if kind == "range" else (stack, "exec")
        instruction = path.stacks["exec"].pop()
        try:
            if not path.supplies(takes):
                return None
            *bounds, block = [path.stacks[s][-takes[at:].count(s)] for at, s in enumerate(takes)]
        finally:
            path.stacks["exec"].append(instruction)
        if shape(block) in self.plan.irregular:
            return None
        count = 0
        if not any(isinstance(bound, Symbol) for bound in bounds):
            count = abs(bounds[1] - bounds[0]) + 1 if kind == "range" else len(bounds[0])
            if count < 2 or self.plan.unroll:
                path.is_resuming = True  # This loop is sure to end, so it is not watched.
                return None
            self.plan.met_known_loop = True
        for taken in ("exec", *takes):
            path.stacks[taken].pop()
        if kind == "range":
            item = Variable("integer", _COUNTERS[min(len(self.loops), 2)])
            return self._over(path, item, self._range(path, item, *bounds), block, count)
        item = Variable(element_stack(stack), "char" if stack == "string" else "item")
        return self._over(path, item, term_of(bounds[0]), block, count)

    def _range(self, path: Path, item: Variable, start: Any, stop: Any) -> Term:
        ends = term_of(start), term_of(stop)
        path.facts.ranges[item] = min(path.facts.bounds(end)[0] for end in ends), math.inf
        is_falling = path.facts.truth(operation(">", *ends))
        if is_falling is None:
            return operation(inclusive_range, *ends)
        if is_falling:
            return operation(range, ends[0], term_of(stop - 1), constant(-1))
        return operation(range, *ends[: ends[0] != constant(0)], term_of(stop + 1))

    def _over(self, path: Path, item: Variable, items: Term, block: Any, count: int) -> list[Path]:
        """Run a block for each item, with the rest of EXEC put aside. `count` is 0 if not known."""
        rest, visits = path.stacks["exec"], path.visits
        path.stacks["exec"], path.visits, path.is_resuming = [ROUND_END], {}, False
        before = control(path)

        def run_round(start: Path) -> list[Path]:
            start.stacks["exec"].append(block)
            start.stacks[item.stack].append(Symbol(self.attempt, item))
            ended = self._run(start, 1)
            if any(control(each) != before for each in ended):
                raise Irregular
            return ended

        try:
            join, body, again = self._rounds(path, None, 1, run_round)
        except Irregular:
            self.plan.irregular.add(shape(block))
            raise Restart from None
        path.block.append(Loop(items, body, item))
        if again and (
            item.hint in _COUNTERS or path.facts.truth(items)
        ):  # It has run at least once.
            join.leave_after(again)
        after = join.path
        after.stacks["exec"], after.visits = rest, visits
        after.steps += count * (
            min((each.steps for each in again), default=path.steps) - path.steps + 1
        )
        return [after]
