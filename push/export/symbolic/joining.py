"""This module joins paths that have the same code left to run.

A value that differs between them becomes a variable, which each path assigns. Stacks are lined up
at their tops, so where depths differ the lowest items become optional.
"""

from collections.abc import Iterator, Sequence
from itertools import compress, islice, zip_longest
from operator import is_, is_not
from typing import Any

from push.export.residual.statements import Assign
from push.export.residual.terms import Variable
from push.export.symbolic.computing import CODE_STACKS
from push.export.symbolic.path import Path
from push.export.symbolic.values import LOST, Opaque, Symbol, is_optional, term_of
from push.instructions.plain.code import Code
from push.language.opcodes import DATA, STACK_NAMES

_DATA_LITERALS = {f"{STACK_NAMES[stack]} literal": STACK_NAMES[stack] for stack in DATA}
_SPARE_ITEMS = 3  # If a stack grows by more than this in a loop, only its top is kept.


def shape(item: Any, keeps_constants: bool = False) -> Any:
    """Return an item of code without the values of its literals."""
    if type(item) is not tuple:
        return id(item) if item is LOST or isinstance(item, Opaque) else item
    if not keeps_constants:
        return tuple([point[0] if point[0] in _DATA_LITERALS else point for point in item])
    return tuple([(word, "" if isinstance(v, Symbol) else repr(v)) for word, v in item])


def _control_items(path: Path) -> list[list[Any]]:
    names = ["exec", "type", *(stack for stack in CODE_STACKS if stack in path.attempt.plan.apart)]
    return [*(path.stacks[name] for name in names), [*path.bindings.values()]]


def _modes(path: Path) -> tuple[Any, ...]:
    return *path.bindings, path.quoting, path.quoting_name


def control(path: Path, keeps_constants: bool = False) -> Any:
    """Return all that decides which instructions a path will run, apart from its data."""
    stacks = _control_items(path)
    path.attempt.spend(sum(len(item) for item in stacks[0] if type(item) is tuple) // 40)
    plan = path.attempt.plan
    seen = plan.seen[keeps_constants]
    for item in [item for items in stacks for item in items if id(item) not in seen]:
        number = plan.shapes.setdefault(shape(item, keeps_constants), len(plan.shapes))
        seen[id(item)] = number, item
    return *[tuple([seen[id(item)][0] for item in items]) for items in stacks], _modes(path)


def can_join(paths: Sequence[Path]) -> bool:
    first, *others = paths
    if first.attempt.plan.counts_steps and any(path.steps != first.steps for path in others):
        return False
    for stack in ("exec", *first.attempt.plan.apart):
        if any(len(path.stacks[stack]) != len(first.stacks[stack]) for path in others):
            return False
    return all(_is_alike(first, path) for path in others)


def _is_alike(one: Path, other: Path) -> bool:
    """Tell whether two paths have the same `control`, which is quicker than finding it."""
    if _modes(one) != _modes(other):
        return False
    for mine, theirs in zip(_control_items(one), _control_items(other), strict=True):
        if len(mine) != len(theirs):
            return False
        pairs = zip(mine, theirs, strict=True)
        if any(shape(a) != shape(b) for a, b in compress(pairs, map(is_not, mine, theirs))):
            return False
    return True


class Join:
    """The state in which paths meet. It starts as one path's, and widens to cover the others."""

    def __init__(self, origin: Path, first: Path, is_loop: bool = False) -> None:
        """`origin` is where the paths parted, so what it knows holds for all of them."""
        self.path = first.branch(origin.block)
        self.path.facts = origin.facts.copy()
        self.path.computed = {**origin.computed}
        self.path.visits = {**origin.visits}
        self.path.sizes = {}
        self.path.forks += 1
        self._depths = {name: len(items) for name, items in first.stacks.items()}
        self._is_loop = is_loop
        self._own: set[Variable] = set()
        self._changed = False

    def widen(self, others: Sequence[Path]) -> bool:
        """Cover more paths, and return whether that changed anything."""
        self._changed = False
        path = self.path
        for other in others:
            self._changed |= not other.spilled <= path.spilled
            path.spilled |= other.spilled
            for stack in dict.fromkeys([*path.stacks, *other.stacks]):
                path.stacks[stack] = self._stack(stack, path.stacks[stack], other.stacks[stack])
            for key, code in path.bindings.items():
                path.bindings[key] = self._code(code, other.bindings[key])
            if not self._is_loop:
                most = max(path.steps + path.extra_steps, other.steps + other.extra_steps)
                path.steps = min(path.steps, other.steps)
                path.extra_steps = most - path.steps
                path.has_looped |= other.has_looped
        return self._changed

    def _stack(self, stack: str, mine: list[Any], theirs: list[Any]) -> list[Any]:
        if not mine and not theirs:
            return mine
        plan = self.path.attempt.plan
        self.path.attempt.spend(max(len(mine), len(theirs)) // 10)
        if len(mine) == len(theirs) and not self._is_loop and all(map(is_, mine, theirs)):
            return mine
        count = max(len(mine), len(theirs))
        if len(mine) != len(theirs):
            plan.blurred.add(stack)
            if stack in plan.lists:
                count = min(len(mine), len(theirs))
                self._changed |= stack not in self.path.spilled
                self.path.spilled |= {stack}
        most = self._depths.get(stack, 0) + _SPARE_ITEMS if self._is_loop else count
        holds_code = stack in ("exec", "type", *CODE_STACKS)
        join_items = self._item if holds_code else self._value
        joined = []
        pairs = islice(zip_longest(reversed(mine), reversed(theirs)), count)
        for depth, (one, other) in enumerate(pairs, 1):
            is_missing = holds_code and (one is None or other is None)
            if one is LOST or other is LOST or is_missing or depth > most:
                self._changed |= one is not LOST
                joined.append(LOST)
                break
            joined.append(one if one is other else join_items(stack, one, other))
        self._changed |= len(joined) != len(mine)
        return joined[::-1]

    def _item(self, stack: str, one: Any, other: Any) -> Any:
        if isinstance(one, Opaque):
            return one
        if shape(one) == shape(other):
            return self._code(one, other)
        self.path.attempt.plan.blurred.add(stack)
        self._changed = True
        return Opaque()

    def _code(self, one: Code, other: Code) -> Code:
        if one is other or type(one) is not tuple:
            return one
        return tuple(
            (
                word,
                self._value(_DATA_LITERALS[word], value, theirs)
                if word in _DATA_LITERALS
                else value,
            )
            for (word, value), (_, theirs) in zip(one, other, strict=True)
        )

    def _value(self, stack: str, one: Any, other: Any) -> Any:
        if one is other:
            return one
        optional = is_optional(one) or is_optional(other)
        term = term_of(one)
        if term in self._own or term == term_of(other):
            if optional == is_optional(one):
                return one
        else:
            is_output = stack == "printed" or stack.startswith("output_")
            term = Variable(stack.removeprefix("output_"), stack * is_output)
            self._own.add(term)
        self._changed = True
        assert isinstance(term, Variable)
        return Symbol(self.path.attempt, term, optional)

    def leave_after(self, others: Sequence[Path]) -> None:
        """Narrow the state, given that it was last entered from one of these paths."""
        for stack, items in self.path.stacks.items():
            for depth in range(1, len(items) + 1):
                theirs = (_item(other.stacks[stack], depth) for other in others)
                if is_optional(items[-depth]) and not any(map(is_optional, theirs)):
                    items[-depth] = Symbol(self.path.attempt, items[-depth].term)

    def enter_from(self, other: Path) -> None:
        """Write the code that takes a covered path into the joined state."""
        for stack in self.path.attempt.plan.lists:
            other.spill(stack, len(self.path.stacks[stack]))
        moves = {
            mine.term: term_of(theirs)
            for mine, theirs in self._pairs(other)
            if isinstance(mine, Symbol) and mine.term in self._own
        }
        if self._is_loop:  # All the new values are computed before any old one is replaced.
            moves = {
                v: other.assign(v.stack, term).term for v, term in moves.items() if term is not v
            }
        other.block += [Assign(term, variable) for variable, term in moves.items()]

    def _pairs(self, other: Path) -> Iterator[tuple[Any, Any]]:
        pairs: list[tuple[Any, Any]] = []
        pairs += [(code, other.bindings[key]) for key, code in self.path.bindings.items()]
        for stack, items in self.path.stacks.items():
            theirs = other.stacks[stack]
            if stack == "exec" and all(map(is_, items, theirs)) and not self._is_loop:
                continue
            aligned = [None] * (len(items) - len(theirs)) + theirs[
                max(len(theirs) - len(items), 0) :
            ]
            pairs += zip(items, aligned, strict=True)
        for mine, their_item in pairs:
            if type(mine) is not tuple:
                yield mine, their_item
            elif mine is not their_item:
                yield from ((a[1], b[1]) for a, b in zip(mine, their_item, strict=True))


def _item(items: list[Any], depth: int) -> Any:
    return items[-depth] if depth <= len(items) else None


def joined(origin: Path, paths: Sequence[Path]) -> Path:
    """Join paths that parted at `origin`. The result goes on writing in its block."""
    if len(paths) == 1:
        return paths[0].branch(origin.block)
    join = Join(origin, paths[0])
    join.widen(paths[1:])
    for path in paths:
        join.enter_from(path)
    return join.path
