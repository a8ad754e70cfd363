"""The statements of the residual code, and what each reads and writes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from push.export.residual.terms import NONE, Term, Variable, variables


@dataclass
class Assign:
    """Give a term's value to the target, if there is one. The term may change a stack's list."""

    term: Term
    target: Variable | None = None
    changes: Variable | None = None
    length: Term = NONE  # This is the length that the list will then have.


@dataclass
class If:
    term: Term
    then: "Block" = field(default_factory=list)
    otherwise: "Block" = field(default_factory=list)


@dataclass
class Loop:
    """With a target, this is `for target in term`. Without one, it is `while term`."""

    term: Term
    body: "Block"
    target: Variable | None = None


@dataclass
class Jump:
    keyword: str  # This is "return", "break" or "continue".
    term: Term = NONE


Statement: TypeAlias = Assign | If | Loop | Jump
Block: TypeAlias = list[Statement]


def blocks_in(statement: Statement) -> list[Block]:
    if isinstance(statement, If):
        return [statement.then, statement.otherwise]
    return [statement.body] if isinstance(statement, Loop) else []


def walk(block: Block) -> Iterator[Statement]:
    """Yield every statement of a block, at any depth."""
    for statement in block:
        yield statement
        if isinstance(statement, If | Loop):
            for inner in blocks_in(statement):
                yield from walk(inner)


def reads(block: Block) -> list[Variable]:
    return [found for statement in walk(block) for found in variables(statement.term)]


def writes(block: Block) -> list[Variable]:
    found: list[Variable | None] = []
    for statement in walk(block):
        if isinstance(statement, Assign):
            found += statement.target, statement.changes
        elif isinstance(statement, Loop):
            found.append(statement.target)
    return [variable for variable in found if variable]


def jumps(block: Block) -> set[str]:
    """Return the keywords of the jumps that can leave the block."""
    found = set()
    for statement in block:
        if isinstance(statement, Jump):
            found.add(statement.keyword)
        elif isinstance(statement, If):
            found |= jumps(statement.then) | jumps(statement.otherwise)
        elif isinstance(statement, Loop):
            found |= jumps(statement.body) & {"return"}
    return found


def always_jumps(block: Block) -> bool:
    """Tell whether the block's end is never reached."""
    last = block[-1] if block else None
    if isinstance(last, If):
        return always_jumps(last.then) and always_jumps(last.otherwise)
    if isinstance(last, Loop):
        return last.target is None and "break" not in jumps(last.body)
    return isinstance(last, Jump)
