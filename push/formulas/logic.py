"""This module shortens a Boolean expression, by writing it afresh from its truth table.

A truth table is an integer with a bit for each row. The result is a decision tree in which `and`,
`or` and `^` stand wherever they can, so multiplexers and parities come out in their usual forms.
"""

import ast
import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from push.formulas.budget import OutOfTime, within

_MOST_INPUTS = 20
_MOST_NAMES = 200  # A longer expression of a bare truth table would explain nothing.
_SECONDS = 1.0


class _NoBetter(Exception):
    """The expression is not purely Boolean, or its decision tree is the longer of the two."""


def shortened(
    expression: ast.expr, inputs: Collection[str], functions: Mapping[str, Callable[..., Any]]
) -> ast.expr:
    """Return a shorter expression with the same truth table, or else the same expression.

    Args:
        expression: Any expression. Only a purely Boolean one can change.
        inputs: The names of the Boolean inputs.
        functions: The Boolean functions that it may call, by name.
    """
    names = [node.id for node in ast.walk(expression) if isinstance(node, ast.Name)]
    used = [name for name in inputs if name in names]
    if not 0 < len(used) <= _MOST_INPUTS:
        return expression
    tables = _Tables(used, functions, len(names))
    try:
        return within(_SECONDS, lambda: tables.written(tables.of(expression), used))
    except (_NoBetter, OutOfTime, RecursionError):
        return expression


def tabulated(inputs: Sequence[str], cases: Iterable[tuple[Sequence[Any], Any]]) -> ast.expr | None:
    """Return a short expression for the cases, if they make a whole truth table that has one."""
    rows = {sum(bit << at for at, bit in enumerate(row)): answer for row, answer in cases}
    if len(rows) < 2 ** len(inputs) or None in rows.values():
        return None
    table = sum(answer << row for row, answer in rows.items())
    try:
        return _Tables(inputs, {}, _MOST_NAMES).written(table, inputs)
    except _NoBetter:
        return None


class _Tables:
    def __init__(
        self, inputs: Sequence[str], functions: Mapping[str, Callable[..., Any]], most_names: int
    ) -> None:
        self._functions = functions
        self._names_left = most_names
        self._strides = {name: 1 << at for at, name in enumerate(inputs)}
        self._columns: dict[str, int] = {}
        self._true = 1
        for name, stride in self._strides.items():  # Each input doubles the rows.
            self._columns = {old: bits | (bits << stride) for old, bits in self._columns.items()}
            self._columns[name] = self._true << stride
            self._true |= self._true << stride

    def of(self, node: ast.expr) -> int:
        """Return an expression's truth table."""
        match node:
            case ast.Constant(bool(value)):
                return self._true * value
            case ast.Name(name) if name in self._columns:
                return self._columns[name]
            case ast.UnaryOp(ast.Not(), operand):
                return self._true ^ self.of(operand)
            case ast.BoolOp(connective, operands):
                combine = operator.and_ if isinstance(connective, ast.And) else operator.or_
                return reduce(combine, [self.of(operand) for operand in operands])
            case ast.BinOp(left, ast.BitXor(), right) | ast.Compare(left, [ast.NotEq()], [right]):
                return self.of(left) ^ self.of(right)
            case ast.Compare(left, [ast.Eq()], [right]):
                return self._true ^ self.of(left) ^ self.of(right)
            case ast.IfExp(test, then, otherwise):
                return _chosen(self.of(test), self.of(then), self.of(otherwise))
            case ast.Call(ast.Name("bool"), [operand]):
                return self.of(operand)
            case ast.Call(ast.Name(name), arguments) if name in self._functions:
                return self._called(self._functions[name], [*map(self.of, arguments)], ())
        raise _NoBetter

    def _called(self, function: Any, arguments: list[int], known: tuple[bool, ...]) -> int:
        if not arguments:
            return self._true * bool(function(*known))
        arms = (self._called(function, arguments[1:], (*known, bit)) for bit in (True, False))
        return _chosen(arguments[0], *arms)

    def written(self, table: int, inputs: Sequence[str]) -> ast.expr:
        """Return an expression that has this truth table."""
        inputs = self._needed(table, inputs)
        if not inputs:
            return ast.Constant(bool(table))
        self._names_left -= 1
        if self._names_left < 0:
            raise _NoBetter
        name = min(inputs, key=lambda name: self._cost(table, name, inputs))
        then, otherwise = self._halves(table, name)
        test: ast.expr = ast.Name(name)
        if then in (0, self._true):
            if otherwise in (0, self._true):
                return test if then else _negated(test)
            return _joined(bool(then), test, self.written(otherwise, inputs))
        if otherwise in (0, self._true):
            return _joined(bool(otherwise), _negated(test), self.written(then, inputs))
        if then ^ otherwise == self._true:
            return _exclusive(test, self.written(otherwise, inputs))
        return ast.IfExp(test, self.written(then, inputs), self.written(otherwise, inputs))

    def _halves(self, table: int, name: str) -> tuple[int, int]:
        """Return the tables that are left when an input is true, and when it is false."""
        high = table & self._columns[name]
        low = table ^ high
        return high | (high >> self._strides[name]), low | (low << self._strides[name])

    def _needed(self, table: int, inputs: Sequence[str]) -> list[str]:
        return [
            name
            for name in inputs
            if (table ^ (table << self._strides[name])) & self._columns[name]
        ]

    def _cost(self, table: int, name: str, inputs: Sequence[str]) -> int:
        """Count the inputs that are still needed after a test of this one."""
        then, otherwise = self._halves(table, name)
        halves = [then] if then ^ otherwise == self._true else [then, otherwise]
        return sum(len(self._needed(half, inputs)) for half in halves)


def _chosen(test: int, then: int, otherwise: int) -> int:
    return otherwise ^ (test & (then ^ otherwise))


def _negated(node: ast.expr) -> ast.expr:
    return node.operand if isinstance(node, ast.UnaryOp) else ast.UnaryOp(ast.Not(), node)


def _joined(value: bool, test: ast.expr, rest: ast.expr) -> ast.expr:
    """Write `value if test else rest` with `and` or `or`."""
    connective = ast.Or if value else ast.And
    is_alike = isinstance(rest, ast.BoolOp) and isinstance(rest.op, connective)
    others = rest.values if isinstance(rest, ast.BoolOp) and is_alike else [rest]
    return ast.BoolOp(connective(), [test if value else _negated(test), *others])


def _exclusive(first: ast.expr, rest: ast.expr) -> ast.expr:
    """Write `first ^ rest` as one chain, with any `not` outside it."""
    match rest:
        case ast.UnaryOp(_, operand):
            return _negated(_exclusive(first, operand))
        case ast.BinOp(left, _, right) if not isinstance(left, ast.UnaryOp):
            return ast.BinOp(_exclusive(first, left), ast.BitXor(), right)
    return ast.BinOp(first, ast.BitXor(), rest)
