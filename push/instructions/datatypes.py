"""These are the instructions that users' types need, besides those that every stack has."""

from push.engine.declaration import Item, instruction
from push.engine.heap import allocate, nodes, shared, words
from push.engine.layout import Machine
from push.engine.sequences import length, pool, start
from push.native import copy


@instruction
def declared_literal(m: Machine) -> Item:
    """Push a value of a user's type. The length limit does not apply to it."""
    literal = nodes(m)[m.current]["value"]
    at = allocate(m, (length(literal) + 1) & -2)
    copy(words(m), at, pool(m), start(literal), length(literal))
    m.fuel -= length(literal) >> 3
    return shared(m, at | (length(literal) << 32))
