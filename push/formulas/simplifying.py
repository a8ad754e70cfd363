"""This module looks for the simplest form of an expression, and gives it its final numbers."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import sympy
from sympy.logic.boolalg import BooleanFunction
from sympy.polys.polyerrors import BasePolynomialError

from push.formulas.budget import OutOfTime, within

SYMPY_ERRORS = (
    *(ArithmeticError, ValueError, TypeError, AttributeError),
    *(NotImplementedError, RecursionError, BasePolynomialError),
)
_SECONDS = 0.5
_MOST_TERMS = 6  # A polynomial with so few terms, and small whole coefficients, is multiplied out.
_SMALL = 100


def simpler_forms(expression: Any) -> list[Any]:
    """Return the equal forms that can be found in the time, with the simplest first."""
    forms = [expression]
    with suppress(OutOfTime):
        within(_SECONDS, lambda: _search(forms))
    return sorted(forms, key=_complexity)


def _search(forms: list[Any]) -> None:
    original = forms[0]
    rewrites: list[Callable[[Any], Any]] = [_multiplied_out, sympy.factor_terms, sympy.factor]
    if isinstance(original, BooleanFunction):
        is_pure = not original.atoms(sympy.Rel)
        rewrites = [lambda logic: sympy.simplify_logic(logic, deep=False)] * is_pure
    for rewrite in rewrites:
        with suppress(*SYMPY_ERRORS):
            form = rewrite(original)
            # The bound keeps a form that has blown up from costing time outside the budget.
            if form not in forms and _size(form) <= 3 * _size(original) + 30:
                forms.append(form)
        if _is_short_polynomial(forms[-1]):
            return


def _multiplied_out(expression: Any) -> Any:
    return sympy.expand(expression, power_base=False, power_exp=False, log=False)


def _size(expression: Any) -> int:
    return sum(1 for _ in sympy.preorder_traversal(expression))


def _is_short_polynomial(expression: Any) -> bool:
    terms = sympy.Add.make_args(expression) if isinstance(expression, sympy.Expr) else ()
    factors = [factor for term in terms for factor in sympy.Mul.make_args(term)]
    return 0 < len(terms) <= _MOST_TERMS and all(
        abs(factor) < _SMALL if factor.is_Integer else factor.as_base_exp()[0].is_Symbol
        for factor in factors
    )


def _complexity(expression: Any) -> tuple[bool, float]:
    """Count the parts, and a little for each digit, since 1.25*(10*x + 64) is no simpler."""
    numbers = [node for node in sympy.preorder_traversal(expression) if node.is_Rational]
    digits = sum(min(max(abs(n.p), n.q).bit_length(), 50) for n in numbers) * 0.3
    return not _is_short_polynomial(expression), _size(expression) + digits / 4


def finished(node: Any, symbols: Mapping[Any, Any], parent: Any = None) -> Any:
    """Put in the symbols that users know, and decimals in place of awkward fractions."""
    if node.is_Rational:
        return node if _stays_exact(node, parent) else sympy.Float(repr(node.p / node.q))
    if node.is_Atom:
        return symbols.get(node, node)
    if node.is_Pow and node.exp.is_Rational and node.exp.q <= 2:
        return sympy.Pow(finished(node.base, symbols), node.exp, evaluate=node.base.is_Symbol)
    parts = [finished(part, symbols, node) for part in node.args]
    # These symbols are not known to be real, so evaluating a function could make it complex.
    is_inert = node.func in (sympy.Abs, sympy.sign, sympy.Min, sympy.Max, sympy.Mod)
    return node.func(*parts, evaluate=False) if is_inert else node.func(*parts)


def _stays_exact(number: Any, parent: Any) -> bool:
    if number.q == 1:
        return bool(abs(number.p) < 2**64)
    is_divisor = abs(number.p) == 1 and parent is not None and parent.is_Mul
    return bool(number.q < _SMALL and abs(number.p) < _SMALL and (is_divisor or 10**6 % number.q))
