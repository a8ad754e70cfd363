"""This module computes a SymPy expression in floating point, as a reader of the formula would."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import sympy

from push.formulas.reading import trunc

_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Pow: lambda a, b: a**b if isinstance(b, int) else math.pow(a, b),
    sympy.Mod: operator.mod,
    sympy.Abs: abs,
    sympy.Min: min,
    sympy.Max: max,
    sympy.sign: lambda a: (a > 0) - (a < 0),
    sympy.ceiling: math.ceil,
    trunc: math.trunc,
    **{
        getattr(sympy, name): getattr(math, name)
        for name in "sin cos tan asin acos atan tanh exp log floor".split()
    },
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
    sympy.Not: operator.not_,
    sympy.Xor: lambda *truths: sum(map(bool, truths)) % 2 == 1,
}

Values = Mapping[Any, Any]
Computation = Callable[[Values], Any]


def computation(expression: Any) -> Computation:
    """Return a function from the symbols' values to the expression's, or to None if it has none."""
    compute = _compiled(expression)

    def guarded(values: Values) -> Any:
        try:
            value = compute(values)
            return value if math.isfinite(value) else None
        except (ArithmeticError, ValueError):
            return None

    return guarded


def fraction_of(product: Any) -> tuple[list[Any], list[Any]]:
    """Return the factors that go above the line, and those that go below it."""
    above, below = [], []
    for factor in product.as_ordered_factors():
        if factor.is_Rational:
            above += [sympy.Integer(factor.p)] * (factor.p != 1)
            below += [sympy.Integer(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_number and factor.exp.is_negative:
            is_plain = factor.exp == -1
            below.append(factor.base if is_plain else sympy.Pow(factor.base, -factor.exp, False))
        else:
            above.append(factor)
    return above, below


def _compiled(node: Any) -> Computation:
    if node.is_Symbol:
        return operator.itemgetter(node)
    if node.is_Atom:
        constant = _constant(node)
        return lambda values: constant
    if node.is_Mul:
        above, below = ([*map(_compiled, factors)] for factors in fraction_of(node))
        if not below:
            return lambda values: math.prod([factor(values) for factor in above])
        return lambda v: math.prod([f(v) for f in above]) / math.prod([f(v) for f in below])
    if node.is_Piecewise:
        arms = [(_compiled(value), _compiled(test)) for value, test in node.args]
        return lambda values: next((arm(values) for arm, test in arms if test(values)), math.nan)
    parts = [*map(_compiled, node.args)]
    if node.func in (sympy.And, sympy.Or):
        return lambda values: _connected(node.func is sympy.Or, parts, values)
    if node.func is sympy.ITE:
        return lambda values: parts[1 if parts[0](values) else 2](values)
    function = _FUNCTIONS.get(node.func) or getattr(node, "_imp_", lambda *_: math.nan)
    return lambda values: function(*[part(values) for part in parts])


def _connected(deciding: bool, parts: list[Computation], values: Values) -> bool:
    """SymPy reorders `and` and `or`, so a part may be undefined where a later one decides."""
    failure = None
    for part in parts:
        try:
            if bool(part(values)) == deciding:
                return deciding
        except (ArithmeticError, ValueError) as error:
            failure = error
    if failure:
        raise failure
    return not deciding


def _constant(atom: Any) -> Any:
    if atom in (sympy.true, sympy.false):
        return bool(atom)
    if atom.is_Integer:
        return int(atom)
    return float(atom) if atom.is_real else math.nan
