"""This module turns residual code that has no loop into one term."""

from push.export.residual.inlining import choice
from push.export.residual.statements import Assign, Block, If, Jump, jumps
from push.export.residual.terms import NONE, Term, Variable, parts, substituted

_MOST_PARTS = 600  # Values that are used twice are written twice, so a term can grow very fast.


class NoFormula(Exception):
    """The code has a loop or a stack, or its term would be too large."""


def as_term(block: Block) -> Term:
    """Return the term that the block returns."""
    return _run(block, {}) or NONE


def _run(block: Block, values: dict[Variable, Term]) -> Term | None:
    """Return what the block returns, or None after putting what it assigns in `values`."""
    for at, statement in enumerate(block):
        term = _checked(substituted(statement.term, values))
        match statement:
            case Jump():
                return term
            case Assign(_, Variable() as target, None):
                values[target] = term
            case If(_, then, otherwise) if jumps([statement]):
                rest = block[at + 1 :]
                one, other = _run(then + rest, {**values}), _run(otherwise + rest, values)
                return _checked(choice(term, one or NONE, other or NONE))
            case If(_, then, otherwise):
                chosen = {**values}
                _run(then, chosen)
                _run(otherwise, values)
                for variable, value in chosen.items():
                    if values.setdefault(variable, value) is not value:
                        values[variable] = _checked(choice(term, value, values[variable]))
            case _:
                raise NoFormula
    return None


def _checked(term: Term) -> Term:
    if any(count >= _MOST_PARTS for count, _ in enumerate(parts(term))):
        raise NoFormula
    return term
