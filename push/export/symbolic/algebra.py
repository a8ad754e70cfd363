"""This module builds terms in their simplest form. No rule changes how a float is rounded."""

import math
import operator as python
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from push.export.residual.terms import (
    FALSE,
    NONE,
    OPPOSITES,
    TRUE,
    Constant,
    Operation,
    Term,
    Variable,
    constant,
    negated,
    operands,
    operation,
)
from push.export.symbolic.facts import Facts, defined
from push.export.symbolic.templates import template
from push.instructions.numbers import python_quotient

_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    **{"+": python.add, "-": python.sub, "*": python.mul, "/": python.truediv, "%": python.mod},
    **{"==": python.eq, "!=": python.ne, "<": python.lt, "<=": python.le, ">": python.gt},
    ">=": python.ge,
    "neg": python.neg,
    "not": python.not_,
    "index": python.getitem,
    "in": lambda item, items: item in items,
    "slice": lambda items, *bounds: items[slice(*bounds)],
    "list": lambda *items: list(items),
}
_ZEROS = {constant(0), constant(0.0)}
_EMPTY = {*_ZEROS, constant(""), constant([])}
_ONES = {constant(1), constant(1.0)}


def build(facts: Facts, operator: Any, arguments: Sequence[Term]) -> Term:
    """Return the term for an operator, or for one of the project's own functions."""
    values = [argument.value for argument in arguments if isinstance(argument, Constant)]
    if len(values) == len(arguments) and (folded := _folded(operator, values)):
        return folded
    if operator is python_quotient and all(
        facts.bounds(argument)[0] >= 0 for argument in arguments
    ):
        operator = "//"
    if callable(operator) and (found := template(operator)):
        return _filled(facts, found[1], dict(zip(found[0], arguments, strict=True)))
    term = operation(operator, *arguments)
    if operator in (*OPPOSITES, "not") and (outcome := facts.truth(term)) is not None:
        return constant(outcome)
    return _logic(facts, term) or _arithmetic(facts, term) or term


def _folded(operator: Any, values: list[Any]) -> Term | None:
    with suppress(ArithmeticError, ValueError, LookupError):  # It may be behind a test.
        if isinstance(operator, str) and operator.startswith("."):
            return constant(getattr(values[0], operator[1:])(*values[1:]))
        value = (operator if callable(operator) else _FUNCTIONS[operator])(*values)
        if not isinstance(value, float) or math.isfinite(value):
            return constant(value)
    return None


def _filled(facts: Facts, term: Term, values: Mapping[Variable, Term]) -> Term:
    if not isinstance(term, Operation):
        return values[term] if isinstance(term, Variable) else term
    return build(facts, term.operator, [_filled(facts, part, values) for part in term.arguments])


def _logic(facts: Facts, term: Operation) -> Term | None:
    match term:
        case Operation("if", (test, one, other)) if (outcome := facts.truth(test)) is not None:
            return one if outcome else other
        case Operation("if", (_, one, other)) if one == other:
            return one
        case Operation("and" | "or" as connective, (left, right)):
            for one, other in ((left, right), (right, left)):
                if (outcome := facts.truth(one)) is not None:
                    return other if outcome == (connective == "and") else constant(outcome)
            return left if left == right else None
        case Operation("not", (inner,)) if isinstance(full := defined(inner), Operation):
            is_boolean = any(getattr(a, "stack", "") == "boolean" for a in operands(full, "not"))
            return negated(full) if is_boolean or full.operator in OPPOSITES else None
        case Operation("==" | "!=" as operator, (left, right)):
            for one, other in ((left, right), (right, left)):
                if other in (TRUE, FALSE):
                    is_same = (operator == "==") == (other == TRUE)
                    return one if is_same else build(facts, "not", [one])
                for inner in operands(defined(other), "not"):
                    if getattr(inner, "stack", "") == "boolean":
                        return build(facts, OPPOSITES[operator], [one, inner])
        case Operation(function, (test,)) if function is bool:
            is_boolean = isinstance(test, Operation) and test.operator in OPPOSITES
            return test if is_boolean or getattr(test, "stack", "") == "boolean" else None
    return None


def _arithmetic(facts: Facts, term: Operation) -> Term | None:
    operator, arguments = term
    if operator == "slice" and arguments[1] in _ZEROS:
        return operation(operator, arguments[0], NONE, *arguments[2:])
    if operator == "neg":
        return next(iter(operands(defined(arguments[0]), "neg")), None)
    if operator is abs and facts.bounds(arguments[0])[0] >= 0:
        return arguments[0]
    if len(arguments) != 2:
        return None
    left, right = arguments
    if operator in (min, max):
        for one, other in ((left, right), (right, left)):
            if facts.truth(operation("<" if operator is max else ">", one, other)) is False:
                return one
    if operator in ("+", "-"):
        return _sum(operator, left, right)
    if operator == "/" and right in _ONES:
        return left
    return _product(left, right) if operator == "*" else None


def _sum(operator: str, left: Term, right: Term) -> Term | None:
    if right in _EMPTY:
        return left
    if left in _EMPTY:
        return right if operator == "+" else operation("neg", right)
    if operator == "-" and left == right and isinstance(left, Variable):
        return constant(0 if left.stack == "integer" else 0.0)
    if not isinstance(right, Constant) or type(right.value) not in (int, float):
        return None
    amount = right.value if operator == "+" else -right.value
    match defined(left):
        case Operation("+" | "-" as sign, (inner, Constant() as more)) if type(amount) is int:
            left, amount = inner, amount + (more.value if sign == "+" else -more.value)
    return operation("+" if amount > 0 else "-", left, constant(abs(amount))) if amount else left


def _product(left: Term, right: Term) -> Term | None:
    for one, other in ((left, right), (right, left)):
        if one in _ZEROS or other in _ONES:
            return one
    (base, power), (other_base, other_power) = _as_power(left), _as_power(right)
    if left == right:
        base, power, other_base, other_power = left, 1, left, 1
    if base == other_base and getattr(base, "stack", "") == "integer":
        return operation("**", base, constant(power + other_power))
    is_numbered_last = isinstance(right, Constant) and not isinstance(left, Constant)
    return operation("*", right, left) if is_numbered_last else None


def _as_power(term: Term) -> tuple[Term, int]:
    match defined(term):
        case Operation("**", (base, Constant() as power)):
            return base, power.value
    return term, 1
