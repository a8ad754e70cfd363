"""Values in the heap never change once written, so stacks and groups share them freely.

A stack item is a one-word *handle*:

    INTEGER, FLOAT   offset * 2 for one word that all cases share;
                     offset * 2 + 1 for a column, where a case's word is at offset + its lane
    CHAR, sequences  likewise; `push.language.values` describes a sequence's word
    BOOLEAN          a bit for each case
    CODE             the index of a root node (a node is two words)
    NAME, TYPE       the symbol's number
"""

import numpy as np

from push.engine.layout import (
    EXCUSED,
    FULL,
    LARGE,
    LIMITED,
    LINE,
    MET,
    PROTECTED,
    TABLE_SIZE,
    Machine,
)
from push.language.opcodes import OPCODES
from push.language.random_code import ATOM
from push.language.tree import NODE
from push.native import Pointer, inline, pointer
from push.native.memory import viewer
from push.native.primitives import trailing_zeros

view_words, _view_nodes, _view_atoms = viewer(np.int64), viewer(NODE), viewer(ATOM)


@inline
def words(m: Machine) -> Pointer:
    return view_words(m.heap, m.heap_size)


@inline
def nodes(m: Machine) -> Pointer:
    return _view_nodes(m.heap, m.heap_size >> 1)


@inline
def table(m: Machine) -> Pointer:
    return view_words(m.table, TABLE_SIZE)


@inline
def atoms(m: Machine) -> Pointer:
    return _view_atoms(m.atoms, m.atom_count)


@inline
def pause(m: Machine, status: int) -> None:
    """Have the kernel stop before the next step."""
    m.status, m.fuel = status, 0


@inline
def work_through(m: Machine, size: int) -> None:
    """Note that this step takes time in proportion to a value's size, for the limit on work.

    The size must be the same for all the group's cases, and must not depend on the grouping.
    """
    if size > LARGE:
        m.burden = max(m.burden, size)
        m.deadline = 0


@inline
def allocate(m: Machine, count: int) -> int:
    """Reserve an even number of words and return their offset. One step may pass the ceiling."""
    offset = m.top
    m.top = offset + count
    if offset + count > m.ceiling:
        pause(m, FULL)
    return int(offset)


@inline
def allocate_lines(m: Machine, count: int) -> int:
    """Reserve words that start at a cache line, and return their offset."""
    m.top = (m.top + LINE - 1) & -LINE
    return allocate(m, count)


@inline
def allocate_nodes(m: Machine, count: int) -> int:
    m.fuel -= count
    return allocate(m, 2 * count) >> 1


@inline
def shared(m: Machine, word: int) -> int:
    """Store a word that all the cases share, and return its handle."""
    offset = allocate(m, 2)
    words(m)[offset] = word
    return offset << 1


@inline
def word_of(m: Machine, handle: int, lane: int) -> int:
    """Return the word that a handle names for one case."""
    return int(words(m)[(handle >> 1) + (lane & -(handle & 1))])


@inline
def first_word(m: Machine, handle: int) -> int:
    """Return the word that a handle names for the group's first case."""
    return word_of(m, handle, trailing_zeros(m.lanes))


@inline
def mark(m: Machine, limit: int, lanes: int) -> None:
    """Record that those of `lanes` which are in the group have hit a limit."""
    pointer(m.marks)[limit] |= lanes & m.lanes


@inline
def mark_undefined(m: Machine, lanes: int) -> None:
    """Record that the running instruction is undefined for `lanes`, if anybody is watching."""
    if m.protections and lanes & m.lanes:
        entries = view_words(m.protections, OPCODES)
        opcode = m.slot & (OPCODES - 1)
        entries[opcode] |= MET
        mark(m, PROTECTED, 0 if entries[opcode] & EXCUSED else lanes)


@inline
def refuse(m: Machine, limit: int) -> None:
    """Make the running instruction a no-op, because its result would pass a limit."""
    m.reason = LIMITED + limit
    mark(m, limit, -1)
