"""What is known on one path: the outcomes of its tests, and bounds on its numbers."""

import math
from dataclasses import dataclass, field

from push.export.residual.terms import OPPOSITES, Constant, Operation, Term, Variable, operands

Bounds = tuple[float, float]
_ANY = -math.inf, math.inf
_NEGATIVE_TESTS = "!=", ">=", "<=", "not in", "is not"
_RANGES = dict.fromkeys((len, abs, ord, ".count", ".index", math.sqrt), (0.0, math.inf))
_RANGES |= dict.fromkeys((math.sin, math.cos), (-1.0, 1.0))


def defined(term: Term) -> Term:
    """Return what a variable stands for, or else the term itself."""
    return (isinstance(term, Variable) and term.definition) or term


def _positive(test: Term) -> tuple[Term, bool]:
    """Return a test without its negations, and whether that has the same outcome."""
    full = defined(test)
    for inner in operands(full, "not"):
        inner, is_same = _positive(inner)
        return inner, not is_same
    if isinstance(full, Operation) and full.operator in _NEGATIVE_TESTS:
        return Operation(OPPOSITES[full.operator], full.arguments), False
    return full, True


@dataclass
class Facts:
    outcomes: dict[Term, bool] = field(default_factory=dict)
    ranges: dict[Term, Bounds] = field(default_factory=dict)

    def copy(self) -> "Facts":
        return Facts({**self.outcomes}, {**self.ranges})

    def assume(self, test: Term, outcome: bool) -> None:
        test, is_same = _positive(test)
        outcome = self.outcomes[test] = outcome == is_same
        for part in operands(test, "and" if outcome else "or"):
            self.assume(part, outcome)
        match test:
            case Operation("<" | ">" as operator, (left, Constant() as right)) if (
                right.text[0] != '"'
            ):
                low, high = self.bounds(left)
                gap = int(outcome and isinstance(right.value, int))
                if (operator == "<") == outcome:
                    self.ranges[left] = low, min(high, right.value - gap)
                else:
                    self.ranges[left] = max(low, right.value + gap), high

    def truth(self, test: Term) -> bool | None:
        """Return a test's outcome, or None if that depends on the inputs."""
        test, is_same = _positive(test)
        outcome = bool(test.value) if isinstance(test, Constant) else self.outcomes.get(test)
        if outcome is None and isinstance(test, Operation) and test.operator in ("<", ">", "=="):
            outcome = self._compared(test.operator, *test.arguments)
        return None if outcome is None else outcome == is_same

    def _compared(self, operator: str, left: Term, right: Term) -> bool | None:
        if left == right:
            return operator == "=="
        if operator == ">":
            left, right = right, left
        (low, high), (other_low, other_high) = self.bounds(left), self.bounds(right)
        if operator == "==":
            return False if high < other_low or low > other_high else None
        return True if high < other_low else False if low >= other_high else None

    def bounds(self, term: Term, depth: int = 3) -> Bounds:
        """Return the least and the greatest value that a number can have."""
        if isinstance(term, Constant):
            return (term.value, term.value) if type(term.value) in (int, float) else _ANY
        if term in self.ranges or not depth:
            return self.ranges.get(term, _ANY)
        match defined(term):
            case Operation("+" | "-" as operator, (left, right)):
                low, high = self.bounds(left, depth - 1)
                least, most = self.bounds(right, depth - 1)
                return (low + least, high + most) if operator == "+" else (low - most, high - least)
            case Operation("%", (_, right)) if self.bounds(right, depth - 1)[0] >= 0:
                return 0, self.bounds(right, depth - 1)[1]
            case Operation("*", (left, right)) if left == right:
                return 0, math.inf
            case Operation("**", (_, Constant() as power)) if power.value % 2 == 0:
                return 0, math.inf
            case Operation(operator, _):
                return _RANGES.get(operator, _ANY)
        return _ANY
