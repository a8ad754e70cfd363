"""This module finds the simplest formula that gives a program's answers."""

import ast
import statistics
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import sympy

from push.formulas.budget import OutOfTime, within
from push.formulas.evaluating import Computation, Values, computation
from push.formulas.reading import Input, Reader, Unreadable
from push.formulas.simplifying import SYMPY_ERRORS, finished, simpler_forms

_READING_SECONDS = 1.0
_ROUNDING = 1e-9  # Two values agree if they differ by this share of their size.
_NUDGE = 1 + 2**-46


class NoFormula(Exception):
    """A program has no formula. The message says why, as a clause about the program."""


class Formula(NamedTuple):
    """A SymPy expression, and what each of its symbols stands for."""

    expression: Any
    inputs: dict[Any, Input]


def read_expression(reader: Reader, expression: ast.expr) -> Any:
    """Return the expression in SymPy, as it stands."""
    try:
        return within(_READING_SECONDS, lambda: reader.read(expression))
    except (OutOfTime, RecursionError):
        raise NoFormula("it is too large") from None
    except (Unreadable, *SYMPY_ERRORS):
        raise NoFormula("it does more than arithmetic and logic on real numbers") from None


def simplest(
    expression: Any,
    meanings: dict[Any, Input],
    cases: Iterable[tuple[Sequence[Any], Any]],
    are_real: bool,
) -> Formula:
    """Return the simplest form of the expression that gives the program's answers.

    Args:
        expression: The program, as `read_expression` gives it.
        meanings: What each of its symbols stands for.
        cases: Pairs of inputs and the program's answer, which may be None.
        are_real: Whether the cases are the problem's own, so that all of them must agree. Made-up
            ones can fall where rounding decides the answer, so a few of those may differ.
    """
    symbols = {
        symbol: sympy.Symbol(each.name if each == Input(*each[:2]) else each.spelling)
        for symbol, each in meanings.items()
    }
    inputs = {symbols[symbol]: meaning for symbol, meaning in meanings.items()}
    if len(inputs) < len(meanings):
        raise NoFormula("two of its inputs have the same name")
    answered = [
        ({symbol: meaning.value_in(row) for symbol, meaning in inputs.items()}, answer)
        for row, answer in cases
        if answer is not None
    ]
    typical = statistics.median([abs(answer) for _, answer in answered] or [0])
    fewest = len(answered) // 2 + 1  # The best form so far has this many wrong answers.
    best = None
    for form in simpler_forms(expression):
        with suppress(OutOfTime, *SYMPY_ERRORS):
            form = within(_READING_SECONDS, lambda: finished(form, symbols))  # noqa: B023
            compute = computation(form)
            wrong = sum(not _agrees(compute, *case, typical) for case in answered)
            if not wrong:
                return Formula(form, inputs)
            if wrong < fewest:
                best, fewest = form, wrong
    if are_real or best is None:
        raise NoFormula("its answers depend on rounding or on a limit, which a formula lacks")
    return Formula(best, inputs)


def _agrees(compute: Computation, values: Values, answer: Any, typical: float) -> bool:
    found = compute(values)
    if found is None or not isinstance(answer, float):
        return bool(found == answer)
    tolerance = _ROUNDING * (abs(answer) + typical)
    if abs(found - answer) <= tolerance:
        return True
    # Where the last bits of the inputs move the formula a little, so does the order of its sums.
    nudged = compute(
        {symbol: v * _NUDGE if type(v) is float else v for symbol, v in values.items()}
    )
    return nudged is not None and abs(found - answer) <= min(abs(nudged - found), 1e3 * tolerance)
