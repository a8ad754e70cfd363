"""This module builds code values in the heap, and takes them apart."""

import numpy as np

from push.engine.columns import agreed, varies
from push.engine.groups import decide, keep
from push.engine.heap import allocate_nodes, first_word, nodes, refuse, word_of, words, work_through
from push.engine.layout import POINTS, Machine
from push.engine.sequences import pool, same_sequence
from push.language import tree
from push.language.opcodes import (
    BOOLEAN,
    CHAR,
    CLOJUSH_SPELLING,
    CODE,
    CONVERT,
    DEFERRED,
    EMPTY_VECTOR,
    EXEC,
    FLOAT,
    LIST,
    LITERAL,
    STRING,
)
from push.native import Pointer, compiled, copy, inline
from push.native.primitives import trailing_zeros


@inline
def size(m: Machine, item: int) -> int:
    return tree.size(nodes(m), item)


@inline
def end(m: Machine, item: int) -> int:
    return tree.end(nodes(m), item)


@inline
def is_list(m: Machine, item: int) -> bool:
    return bool(nodes(m)[item]["op"] == LIST)


@inline
def first_member(m: Machine, item: int) -> int:
    """Return the node at which the members start. An atom counts as a list of itself."""
    return item + is_list(m, item)


@inline
def length(m: Machine, item: int) -> int:
    m.fuel -= size(m, item)
    work_through(m, size(m, item))
    return tree.arity(nodes(m), item) if is_list(m, item) else 1


@inline
def same(m: Machine, item: int, other: int) -> bool:
    """Tell whether two items are equal. Both must have been through `settled`."""
    if m.clojush:
        return size(m, item) == size(m, other) and _same_in_clojush(m, item, other)
    return tree.same(nodes(m), item, nodes(m), other)


@compiled
def _same_in_clojush(m: Machine, item: int, other: int) -> bool:
    """Compare code as Clojush does, where `[]` equals `()` and sequences compare by content."""
    for offset in range(size(m, item)):
        op, source, word = atom_value(m, item + offset)
        other_op, other_source, other_word = atom_value(m, other + offset)
        if (op, other_op) in ((LIST, EMPTY_VECTOR), (EMPTY_VECTOR, LIST)):
            op = other_op
        if op != other_op or size(m, item + offset) != size(m, other + offset):
            return False
        if LITERAL + STRING <= op < DEFERRED:
            if not same_sequence(op - LITERAL, source, word, other_source, other_word):
                return False
        elif word != other_word:
            return False
    return True


@inline
def atom_value(m: Machine, at: int) -> tuple[int, Pointer, int]:
    """Return a settled node's opcode, the memory that holds a sequence's items, and its word."""
    op, value = int(np.int64(nodes(m)[at]["op"])), nodes(m)[at]["value"]
    if DEFERRED <= op < CONVERT:
        return op - DEFERRED + LITERAL, words(m), first_word(m, value)
    return op, pool(m), value


@inline
def new_instruction(m: Machine, op: int) -> int:
    """Make a node for an instruction that has a fixed opcode, in the dialect's spelling."""
    return new_atom(m, op + CLOJUSH_SPELLING * m.clojush, 0)


@inline
def new_atom(m: Machine, op: int, value: int) -> int:
    at = allocate_nodes(m, 1)
    tree.write(nodes(m), at, op, 1, value)
    return at


@inline
def within_limit(m: Machine, points: int) -> bool:
    """Tell whether code of that size may be built. If not, the instruction becomes a no-op."""
    if points > m.point_limit:
        refuse(m, POINTS)
        return False
    work_through(m, points)
    return True


@inline
def new_list(m: Machine, points: int) -> int:
    """Start a list of `points` points. Its members are whatever is put in the heap next."""
    root = new_atom(m, LIST, 0)
    nodes(m)[root]["size"] = points
    return root


@inline
def close_list(m: Machine, root: int) -> int:
    """Make all that follows a new list its members, unless that passes the point limit."""
    nodes(m)[root]["size"] = (m.top >> 1) - root
    within_limit(m, size(m, root))
    return root


@inline
def put(m: Machine, start: int, stop: int) -> int:
    """Copy a run of nodes to the top of the heap."""
    at = allocate_nodes(m, stop - start)
    copy(nodes(m), at, nodes(m), start, stop - start)
    return at


@compiled
def joined(m: Machine, start: int, stop: int, second_start: int, second_stop: int) -> int:
    """Make one list from two runs of nodes, unless it would pass the point limit."""
    points = 1 + stop - start + second_stop - second_start
    if not within_limit(m, points):
        return 0
    root = new_list(m, points)
    put(m, start, stop)
    put(m, second_start, second_stop)
    return root


@inline
def as_code(m: Machine, handle: int, stack: int) -> int:
    """Write a stack's item as code. A value that differs between cases stays a column."""
    if stack == CODE or stack == EXEC:
        return handle
    if stack >= STRING:
        return new_atom(m, DEFERRED + stack, handle)
    if stack > BOOLEAN:
        return new_atom(m, LITERAL + stack, handle)
    if varies(m, handle, stack):
        return new_atom(m, DEFERRED + stack, handle)
    lane = trailing_zeros(m.lanes)
    word = -((handle >> lane) & 1) if stack == BOOLEAN else word_of(m, handle, lane)
    return new_atom(m, LITERAL + stack, word)


@inline
def literal_handle(m: Machine, atom: int, stack: int) -> int:
    """Return a literal's handle. A number stays where it is, in the node's second word."""
    is_word = stack <= FLOAT or stack == CHAR
    return (2 * atom + 1) << 1 if is_word else int(nodes(m)[atom]["value"])


@inline
def from_code(m: Machine, item: int, stack: int) -> int:
    """Return the handle of the value that `as_code` wrote as code."""
    if stack == CODE:
        return item
    if nodes(m)[item]["op"] == DEFERRED + stack:
        return int(nodes(m)[item]["value"])
    return literal_handle(m, item, stack)


@compiled
def settled(m: Machine, item: int) -> int:
    """Turn the item's deferred values into literals, and split the group where they differ."""
    code, points, deferred = nodes(m), size(m, item), False
    m.fuel -= points
    work_through(m, points)
    for at in range(item, item + points):
        deferred |= (code[at]["op"] >= DEFERRED) & (code[at]["op"] < CONVERT)
    if not deferred:
        return item
    root = put(m, item, item + points)
    for at in range(root, root + points):
        op, handle = code[at]["op"], code[at]["value"]
        if DEFERRED + STRING <= op < CONVERT:
            _agree_on_sequence(m, op - DEFERRED, handle)
        elif DEFERRED <= op < CONVERT:
            word = -int(decide(m, handle)) if op == DEFERRED + BOOLEAN else agreed(m, handle)
            tree.write(code, at, op - DEFERRED + LITERAL, 1, word)
    return root


@inline
def _agree_on_sequence(m: Machine, stack: int, handle: int) -> None:
    first, agreeing, left = first_word(m, handle), 0, m.lanes
    while left:
        if same_sequence(
            stack, words(m), first, words(m), word_of(m, handle, trailing_zeros(left))
        ):
            agreeing |= left & -left
        left &= left - 1
    keep(m, agreeing)
