"""This module puts the residual code into the shape that a person would give it."""

from push.export.residual.inlining import choice, inlined
from push.export.residual.liveness import without_copies, without_dead_code
from push.export.residual.statements import (
    Assign,
    Block,
    If,
    Jump,
    Loop,
    always_jumps,
    jumps,
    walk,
)
from push.export.residual.terms import (
    Operation,
    Term,
    constant,
    negated,
    operands,
    operation,
    width,
)

_ONE = constant(1)


def tidied(block: Block) -> Block:
    """Return the block with the same meaning, and without all that a reader does not need."""
    for _ in range(2):  # The first round's choices between values give the second more to do.
        block = inlined(without_dead_code(_with_guards(without_dead_code(block))))
    return _polished(_with_guards(without_copies(block)), False)


def _size(block: Block) -> int:
    """Measure a block, such that the one which best serves as a guard is the smallest."""
    return sum(10 + width(s.term) for s in walk(block)) + 10**6 * ("continue" in jumps(block))


def _with_guards(block: Block) -> Block:
    """Turn each `if` with an arm that jumps into a guard, with the other arm after it."""
    done: Block = []  # It is in reverse order.
    for statement in reversed(block):
        if isinstance(statement, Loop):
            statement.body = _with_guards(statement.body)
        if not isinstance(statement, If):
            done.append(statement)
            continue
        test = statement.term
        then, otherwise = _with_guards(statement.then), _with_guards(statement.otherwise)
        if always_jumps(otherwise) and not always_jumps(then):
            test, then, otherwise = negated(test), otherwise, then
        if not always_jumps(then):
            done.append(If(test, then, otherwise))
            continue
        done += reversed(otherwise)
        if len(done) < 8 and always_jumps(done[:1]) and _size(done) < _size(then):
            test, then, done = negated(test), done[::-1], then[::-1]
        done.append(If(test, then))
    return done[::-1]


def _polished(block: Block, ends_round: bool) -> Block:
    """Apply the last small rewrites. `ends_round` says that a loop's round ends with the block."""
    if ends_round and block[-1:] == [Jump("continue")]:
        block = block[:-1]
    done: Block = []
    for at, statement in enumerate(block):
        match statement:
            case Assign(Operation("if", (test, one, other)), target) if target in (one, other):
                test, term = (test, one) if other is target else (negated(test), other)
                done.append(If(_as_test(test), [Assign(term, target)]))
            case If(test, then, []) if ends_round and then[-1:] == [Jump("continue")]:
                return done + _polished([If(test, then, block[at + 1 :])], True)
            case If(test, [Jump("return", one)], []) if _is_choice(test, one, block[at + 1 :]):
                return [*done, Jump("return", choice(_as_test(test), one, block[-1].term))]
            case If(test, then, otherwise):
                is_last = ends_round and at == len(block) - 1
                then, otherwise = _polished(then, is_last), _polished(otherwise, is_last)
                if then:
                    done.append(If(_as_test(test), then, otherwise))
                elif otherwise:
                    done.append(If(_as_test(negated(test)), otherwise))
            case Loop(_, [If(test, leaving, []), *rest], None) if _is_only_exit(leaving, rest):
                done.append(Loop(_as_test(negated(test)), _polished(rest, True)))
                done += _polished(leaving[:-1] if leaving[-1] == Jump("break") else leaving, False)
            case Loop(term, body, target):
                done.append(Loop(term, _polished(body, True), target))
            case _:
                done.append(statement)
    return done


def _is_choice(test: Term, one: Term, rest: Block) -> bool:
    """Tell whether a guard and the `return` after it read better as one test."""
    return len(rest) == 1 and isinstance(rest[0], Jump) and {one, rest[0].term} == {constant(True), constant(False)}


def _is_only_exit(leaving: Block, rest: Block) -> bool:
    """Tell whether a loop's first guard can become its condition."""
    if leaving == [Jump("break")]:
        return True
    before_break = leaving[:-1] if leaving[-1:] == [Jump("break")] else leaving
    return always_jumps(leaving) and jumps(before_break) <= {"return"} and "break" not in jumps(rest)


def _as_test(test: Term) -> Term:
    """Test a list itself, in place of its length."""
    if isinstance(test, Operation) and test.operator in (">=", "<") and test.arguments[1] == _ONE:
        for items in operands(test.arguments[0], len):
            return items if test.operator == ">=" else operation("not", items)
    return test
