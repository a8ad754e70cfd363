"""A path is one way through a program, on stacks whose depths may depend on the inputs.

A stack's items are its known top. Beneath them is nothing, or `LOST`, or an explicit list.
"""

import copy
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from push.export.residual.statements import Assign, Block
from push.export.residual.terms import (
    NONE,
    Operation,
    Term,
    Variable,
    constant,
    operation,
)
from push.export.symbolic.algebra import build
from push.export.symbolic.attempt import Attempt
from push.export.symbolic.computing import CODE_STACKS, CONTROL_STACKS, Computer
from push.export.symbolic.facts import defined
from push.export.symbolic.values import (
    LOST,
    Fork,
    GiveUp,
    Opaque,
    Symbol,
    Unknowable,
    is_optional,
    term_of,
)
from push.instructions.plain.code import Code

ROUND_END: Code = (("end of round", 0),)  # While a `for` loop's body runs, EXEC ends with this.
_INDEXED_PIECES = 4  # This many pieces of a sequence can be read without an explicit list.


class Irregular(Exception):
    """A loop's body looked at what follows it on EXEC."""


class Path(Computer):
    def __init__(self, attempt: Attempt, inputs: Sequence[Variable]) -> None:
        super().__init__(attempt, inputs)
        self.spilled: frozenset[str] = frozenset()  # These stacks' lists may hold items.
        self.sizes: dict[str, Symbol] = {}  # These are the lists' lengths, until they change.
        self.extra_steps = 0  # Some inputs have taken this many more steps than `steps`.
        self.has_looped = False  # If it has, `steps` is only a lower bound.
        self.forks = 0
        self.visits: dict[Any, tuple[int, int, int]] = {}  # The tracer finds loops with these.
        self.deepest = 0  # This is the greatest depth of EXEC in a visit.
        self.is_resuming = False  # The tracer has already seen the next step.

    def branch(self, block: Block) -> "Path":
        """Return a copy that writes its code into another block."""
        other = copy.copy(self)
        other.block = block
        other.stacks = defaultdict(list, {name: [*items] for name, items in self.stacks.items()})
        other.bindings = {**self.bindings}
        other.facts = self.facts.copy()
        other.computed = {**self.computed}
        other.sizes = {**self.sizes}
        other.visits = {**self.visits}
        self.attempt.spend(3 + (sum(map(len, self.stacks.values())) + len(self.computed)) // 50)
        return other

    def step(self) -> None:
        steps = self.steps
        self.attempt.spend(1 + len(self.stacks["exec"][-1]) // 20)
        try:
            super().step()
        except Fork:
            self.steps = steps
            self.stacks["exec"].append(self.current)
            raise

    def enter_environment(self) -> None:
        raise GiveUp("it uses environments")

    def fits(self, stack: str, count: int) -> bool:
        """Refuse only what passes the depth limit whatever the inputs are."""
        return super().fits(stack, count) or super().fits(stack, count - self._doubtful(stack))

    def room(self, stack: str) -> int:
        return super().room(stack) + self._doubtful(stack)

    def _doubtful(self, stack: str) -> int:
        if stack == "exec":
            return 0
        return sum(item is LOST or is_optional(item) for item in self.stacks[stack])

    def leading(self, pieces: Any, room: int) -> Any:
        return pieces if isinstance(pieces, Symbol) else pieces[:room]

    def supplies(self, stacks: Sequence[str]) -> bool:
        for stack in stacks:  # One that surely lacks items spares the tests of the others.
            items = self.stacks[stack]
            if len(items) < stacks.count(stack) and not self._is_open(stack):
                return False
        return all(self.has(stack, stacks.count(stack)) for stack in stacks)

    def _is_open(self, stack: str) -> bool:
        """Tell whether there may be more items beneath the known ones."""
        items = self.stacks[stack]
        return stack in self.spilled or (
            bool(items) and (items[0] is LOST or items[0] is ROUND_END)
        )

    def has(self, stack: str, count: int) -> bool:
        items = self.stacks[stack]
        if stack in self.spilled:
            return len(items) >= count or self._take_from_list(stack, count - len(items))
        if len(items) <= count and self._is_open(stack):
            self._look_beneath(stack)
        if len(items) < count:
            return False
        if is_optional(items[-count]):
            if not self._is_present(items[-count]):
                del items[: len(items) - count + 1]
                return False
            items[-count:] = [self._present(stack, item) for item in items[-count:]]
        return True

    def _is_present(self, item: Any) -> bool:
        match defined(term_of(item)):
            case Operation("if", (test, _, other)) if other == NONE:
                return self.decide(test)
        return not self.compute("boolean", "is", item, None)

    def _present(self, stack: str, item: Any) -> Any:
        """Return an item that is now known to be there."""
        if not is_optional(item):
            return item
        match defined(item.term):
            case Operation("if", (_, term, other)) if other == NONE:
                return self.value_of(stack, term)
        return Symbol(self.attempt, item.term)

    def _look_beneath(self, stack: str) -> None:
        if stack == "exec":
            raise Irregular
        if stack in CODE_STACKS:
            raise GiveUp(Opaque().reason)
        self.attempt.need_list(stack)

    def _size(self, stack: str) -> Symbol:
        if stack not in self.sizes:
            self.sizes[stack] = self.assign("integer", self._length(stack))
            self.sizes[stack].term.hint = "depth"
            self.facts.ranges[self.sizes[stack].term] = 0, float("inf")
        return self.sizes[stack]

    def _take_from_list(self, stack: str, count: int) -> bool:
        if not self._size(stack) >= count:
            return False
        for _ in range(count):
            item = Variable(stack)
            self._change_list(stack, constant(-1), ".pop").target = item
            self.stacks[stack].insert(0, Symbol(self.attempt, item))
        return True

    def _length(self, stack: str) -> Term:
        return operation(len, self.attempt.plan.lists[stack])

    def _change_list(self, stack: str, growth: Term, operator: Any, *arguments: Term) -> Assign:
        explicit = self.attempt.plan.lists[stack]
        length = build(self.facts, "+", [self._length(stack), growth])
        statement = Assign(operation(operator, explicit, *arguments), None, explicit, length)
        self.block.append(statement)
        self.spilled |= {stack}
        self.sizes.pop(stack, None)
        return statement

    def spill(self, stack: str, kept: int = 0) -> None:
        """Move all but the top `kept` of the known items to the stack's list."""
        items = self.stacks[stack]
        moved = [term_of(item) for item in items[: len(items) - kept]]
        del items[: len(moved)]
        moved = moved[self._undo_pops(stack, moved) :]
        if len(moved) == 1:
            self._change_list(stack, constant(1), ".append", *moved)
        elif moved:
            self._change_list(stack, constant(len(moved)), ".extend", operation("list", *moved))

    def _undo_pops(self, stack: str, moved: list[Term]) -> int:
        """Only read the items that were just popped and would go straight back. Count them."""
        explicit = self.attempt.plan.lists[stack]
        popped = []
        for statement, item in zip(reversed(self.block), moved, strict=False):
            if not (isinstance(statement, Assign) and statement.changes is explicit):
                break
            if statement.target is not item:
                break
            popped.append(statement.target)
        for at, target in enumerate(popped):
            self.block[-1 - at] = Assign(
                operation("index", explicit, constant(at - len(popped))), target
            )
        return len(popped)

    def depth(self, stack: str) -> Any:
        items = self.stacks[stack]
        if stack in self.spilled:
            return self._size(stack) + len(items)
        if self._is_open(stack):
            self._look_beneath(stack)
        while items and not self.has(stack, len(items)):  # This settles the optional items.
            pass
        return len(items)

    def is_empty(self, stack: str) -> Any:
        if stack in self.spilled and not self.stacks[stack]:
            return self._size(stack) < 1
        return not self.has(stack, 1)

    def flush(self, stack: str) -> None:
        if stack == "exec" and self._is_open(stack):
            raise Irregular
        if stack in self.spilled:
            self._change_list(stack, constant(0), ".clear").length = constant(0)
            self.spilled -= {stack}
        self.stacks[stack].clear()

    def rearrange(self, stack: str, function: Callable[..., None], growth: int = 0) -> None:
        if self._is_open(stack):
            self._change_whole(stack, function, constant(growth))
            return
        highest = self.depth(stack) - (stack == "integer") - 1
        self.stacks["integer"][-1] = self._clamped(self.stacks["integer"][-1], highest)
        super().rearrange(stack, function, growth)

    def multiply(
        self,
        stack: str,
        function: Callable[..., None],
        replaced: int = 0,
        most: float | None = None,
    ) -> None:
        count = self.stacks["integer"][-1]
        if self._is_open(stack) or (replaced and isinstance(count, Symbol)):
            copies = build(self.facts, max, [term_of(count), constant(0)])
            if not replaced and stack in self.attempt.plan.lists:
                copies = operation(min, copies, self._length(stack))
            self._change_whole(
                stack, function, build(self.facts, "-", [copies, constant(replaced)])
            )
            return
        if not replaced:
            self.stacks["integer"][-1] = self._clamped(
                count, self.depth(stack) - (stack == "integer")
            )
        super().multiply(stack, function, replaced, most)
        self.attempt.spend(len(self.stacks[stack]) // 10)

    def _change_whole(self, stack: str, function: Callable[..., None], growth: Term) -> None:
        if stack in CONTROL_STACKS:
            raise Irregular if self._is_open(stack) else Unknowable
        if stack in CODE_STACKS:
            self.attempt.plan.blurred.add(stack)
        self._change(stack, growth, function, term_of(self.stacks["integer"].pop()))

    def _change(self, stack: str, growth: Term, operator: Any, argument: Term) -> None:
        """Change a stack's shape by the inputs. It needs no list unless it is read again."""
        if stack in self.attempt.plan.lists:
            self.spill(stack)
            self._change_list(stack, growth, operator, argument)
        else:
            self.stacks[stack] = [LOST]

    def unpack(self, source: str, target: str, pieces: Any) -> None:
        if not isinstance(pieces, Symbol):
            super().unpack(source, target, pieces)
            return
        self.stacks[source].pop()
        was_empty = not self.stacks[target]
        count = operation(len, pieces.term)
        self._change(target, count, ".extend", operation(reversed, pieces.term))
        if was_empty and target not in self.attempt.plan.lists:
            for index in reversed(range(_INDEXED_PIECES)):
                test = operation(">", count, constant(index)) if index else pieces.term
                piece = operation("index", pieces.term, constant(index))
                term = self.value_of(target, operation("if", test, piece, NONE)).term
                self.stacks[target].append(Symbol(self.attempt, term, optional=True))

    def answer(self, output: str) -> Term:
        """Return the term for the top of a stack, which is None if it is empty."""
        items = self.stacks[output]
        if items and items[-1] is LOST:
            self.attempt.need_list(output)
        if items or output not in self.spilled:
            return term_of(items[-1]) if items else NONE
        explicit = self.attempt.plan.lists[output]
        return operation("if", explicit, operation("index", explicit, constant(-1)), NONE)
