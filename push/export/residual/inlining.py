"""This pass writes each value that is used once in the place where it is used.

Values only move later, so none is computed ahead of a test that protects it.
"""

from collections import Counter

from push.export.residual.statements import Assign, Block, If, Loop, Statement, reads, writes
from push.export.residual.terms import (
    FALSE,
    NONE,
    OPPOSITES,
    TRUE,
    Operation,
    Term,
    Variable,
    negated,
    operands,
    operation,
    parts,
    substituted,
    variables,
    width,
)

WIDEST = 80  # A wider term has its parts named.


def inlined(block: Block) -> Block:
    return _Inliner(block).block(block, {})


class _Inliner:
    def __init__(self, whole: Block) -> None:
        self.reads = Counter(reads(whole))
        self.writes = Counter(writes(whole))

    def block(self, block: Block, waiting: dict[Variable, Term]) -> Block:
        """Rewrite a block. `waiting` holds the values that have yet to reach their one use."""
        read_here = set(reads(block))
        done: Block = []
        for statement in block:
            statement.term = self._filled(statement.term, waiting, done)
            self._take_pop(statement, done)
            inside = set(reads([statement])) if isinstance(statement, If | Loop) else set()
            changed = {v for v in writes([statement]) if self.writes[v] > 1}
            for variable, term in list(waiting.items()) if inside or changed else ():
                is_repeated = isinstance(statement, Loop) and variable in inside
                if is_repeated or changed.intersection(variables(term)):
                    done.append(Assign(waiting.pop(variable), variable))
            statement = self._compound(statement, waiting)
            target = statement.target if isinstance(statement, Assign) else None
            is_single = target in read_here and self.reads[target] == self.writes[target] == 1
            if target and is_single and not getattr(statement, "changes", None):
                waiting[target] = statement.term
            else:
                done.append(statement)
        return done

    def _take_pop(self, statement: Statement, done: Block) -> None:
        """Move the last statement's `pop` into an assignment that is sure to make it once."""
        last = done[-1] if done else None
        if not (isinstance(last, Assign) and last.changes and last.target):
            return
        if not isinstance(statement, Assign) or statement.changes:
            return
        read = variables(statement.term)
        is_only_use = (
            last.target in read and self.reads[last.target] == self.writes[last.target] == 1
        )
        operators = {part.operator for part in parts(statement.term) if isinstance(part, Operation)}
        if is_only_use and last.changes not in read and operators.isdisjoint(("if", "and", "or")):
            statement.term = substituted(statement.term, {last.target: done.pop().term})
            statement.changes = last.changes

    def _filled(self, term: Term, waiting: dict[Variable, Term], done: Block) -> Term:
        values = {v: waiting.pop(v) for v in variables(term) if v in waiting}
        while values and not isinstance(term, Variable):
            if width(substituted(term, values)) <= WIDEST:
                break
            widest = max(values, key=lambda variable: width(values[variable]))
            done.append(Assign(values.pop(widest), widest))
        return substituted(term, values) if values else term

    def _compound(self, statement: Statement, waiting: dict[Variable, Term]) -> Statement:
        if isinstance(statement, Loop):
            statement.body = self.block(statement.body, {})
        if not isinstance(statement, If):
            return statement
        then, otherwise = (
            self.block(arm, {v: waiting.pop(v) for v in reads(arm) if v in waiting})
            for arm in (statement.then, statement.otherwise)
        )
        match then, otherwise:
            case [Assign(one, target, None)], [Assign(other, same, None)] if (
                target and target is same
            ):
                term = choice(statement.term, one, other)
                is_nested = operands(one, "if") or operands(other, "if")
                if width(term) <= WIDEST and not is_nested:
                    self.writes[target] -= 1
                    return Assign(term, target)
        return If(statement.term, then, otherwise)


def choice(test: Term, one: Term, other: Term) -> Term:
    """Return the simplest term that is `one if test else other`."""
    if operands(test, "is") == (other, NONE) and one == NONE:
        return other
    if operands(test, "is not") == (one, NONE) and other == NONE:
        return one
    if isinstance(test, Operation):
        is_boolean = test.operator in (*OPPOSITES, "not")
    else:
        is_boolean = isinstance(test, Variable) and test.stack == "boolean"
    if is_boolean and (one, other) == (TRUE, FALSE):
        return test
    if (one, other) == (FALSE, TRUE):
        return operation("not", test) if operands(test, "not") or not is_boolean else negated(test)
    if one == NONE or operands(test, "not"):
        return operation("if", negated(test), other, one)
    return operation("if", test, one, other)
