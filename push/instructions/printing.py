"""These instructions turn values into text, print them, and write the output registers."""

import math

from push.engine.answers import output_index
from push.engine.code import atom_value, end, is_list, settled
from push.engine.declaration import (
    OWN,
    Boolean,
    Char,
    Float,
    Heap,
    Integer,
    Item,
    Stack,
    Text,
    instruction,
)
from push.engine.heap import allocate, mark, nodes, shared, table, words
from push.engine.layout import LENGTH, SPELLINGS, Machine
from push.engine.per_case import on_each
from push.engine.sequences import (
    EMPTY,
    appended,
    element_stack,
    extended,
    finish_building,
    length,
    may_hold,
    pool,
    start,
    stop,
)
from push.engine.stacks import depth, drop, has, items, peek
from push.instructions.decimals import ascii_word, with_ascii, with_float, with_integer
from push.language.literals import CHAR_NAMES, ESCAPES
from push.language.opcodes import (
    BOOLEAN,
    CHAR,
    DECLARED,
    DEFERRED,
    FIRST_WORD,
    FLOAT,
    INPUT,
    INTEGER,
    LITERAL,
    OUTPUT,
    OUTPUTS,
    PRINTED,
    STRING,
    TYPE_BITS,
)
from push.native import Pointer, compiled, copy, inline
from push.native.primitives import as_float, as_word, leading_zeros

_TRUE, _FALSE = ascii_word("true"), ascii_word("false")
_NAMES = tuple((ord(char), ascii_word(name)) for char, name in CHAR_NAMES.items())
_ESCAPES = tuple((ord(char), ascii_word("\\" + letter)) for char, letter in ESCAPES.items())
_SPACE, _NEWLINE, _QUOTE, _BACKSLASH, _OPEN, _CLOSE, _OPEN_VECTOR, _CLOSE_VECTOR = b' \n"\\()[]'
_UNDERSCORE = ord("_")  # A spelling that ends in this is followed by a tag.


@instruction(costly=True)
def string_from_integer(m: Heap, a: Integer) -> Text:
    """The integer's digits."""
    return with_integer(m, EMPTY, a)


@instruction
def string_from_float(m: Heap, a: Float) -> Text:
    """The float as Java writes it: 0.25, or 1.0E7."""
    return with_float(m, EMPTY, a)


@instruction
def string_from_boolean(m: Heap, a: Boolean) -> Text:
    """The word true or false."""
    return with_ascii(m, EMPTY, _TRUE if a else _FALSE)


@instruction
def string_from_char(m: Heap, a: Char) -> Text:
    """The string of that one character."""
    return appended(m, EMPTY, a)


@inline
def _with_char(m: Machine, text: int, char: int, spellings: tuple[tuple[int, int], ...]) -> int:
    for code, spelling in spellings:
        if code == char:
            return with_ascii(m, text, spelling)
    return appended(m, text, char)


@compiled
def _with_element(m: Machine, text: int, stack: int, source: Pointer, word: int) -> int:
    if stack == INTEGER:
        return with_integer(m, text, word)
    if stack == FLOAT:
        return with_float(m, text, as_float(word))
    if stack == BOOLEAN:
        return with_ascii(m, text, _TRUE if word else _FALSE)
    if stack == CHAR:
        return _with_char(m, appended(m, text, _BACKSLASH), word, _NAMES)
    text = appended(m, text, _QUOTE)
    for at in range(start(word), start(word) if m.reason else stop(word)):
        text = _with_char(m, text, source[at], _ESCAPES)
    return appended(m, text, _QUOTE)


@compiled
def _with_literal(m: Machine, text: int, stack: int, source: Pointer, word: int) -> int:
    """Append a value as Clojure would read it back. A sequence's items are in `source`."""
    if stack <= STRING:
        return _with_element(m, text, stack, source, word)
    text = appended(m, text, _OPEN_VECTOR)
    for at in range(start(word), stop(word)):
        text = appended(m, text, _SPACE) if at > start(word) else text
        text = _with_element(m, text, element_stack(stack), source, source[at])
    return appended(m, text, _CLOSE_VECTOR)


@inline
def _rounded(number: float) -> float:
    """Round to ten decimal places and sixteen digits through a 64-bit integer, as Clojush does."""
    scaled = min(max(number * 1e10, -(2.0**63)), 2.0**63 - 1024)
    whole = math.floor(scaled) + (scaled - math.floor(scaled) >= 0.5)
    whole = 2**63 - 1 if number * 1e10 > scaled else whole
    places = 10
    while abs(whole // 10 ** (10 - places)) >= 10**16:
        places -= 1
    digits, left = divmod(whole, 10 ** (10 - places))
    digits += 2 * left + (digits & 1) > 10 ** (10 - places)
    if abs(digits) < 2**53:
        return float(digits / 10**places)
    return float(digits // 10**places + digits % 10**places / 10**places)


@compiled
def _printed_form(m: Machine, stack: int, source: Pointer, word: int) -> int:
    """Return the text that printing a value writes."""
    if stack == STRING:
        return extended(m, EMPTY, source, word)
    if stack == CHAR:
        return appended(m, EMPTY, word)
    word = as_word(_rounded(as_float(word))) if stack == FLOAT else word
    return _with_literal(m, EMPTY, stack, source, word)


@compiled
def _printed_with(m: Machine, printed: int, piece: int) -> int:
    """Append a piece to one case's printed text.

    Unlike other values it grows where it is: nothing else refers to it, and it is given room
    up to the next power of two.
    """
    total, heap = length(printed) + length(piece), words(m)
    if not may_hold(m, total) or not length(piece):
        return printed
    if start(printed) < m.floor or leading_zeros(total) != leading_zeros(length(printed)):
        moved = m.top
        m.top += 1 << (64 - leading_zeros(total))
        copy(heap, moved, heap, start(printed), length(printed))
        printed += moved - start(printed)
    copy(heap, stop(printed), heap, start(piece), length(piece))
    m.fuel -= length(piece)
    return printed + (length(piece) << 32)


@inline
def _write(m: Machine, output: int, handle: int) -> None:
    at = output_index(m, output)
    items(m, OUTPUTS)[at - 1], items(m, OUTPUTS)[at] = output, handle
    drop(m, OUTPUTS, -2 * (at > depth(m, OUTPUTS)))


# The case's number is an operand so that no two cases ever share their text.
_print_each = on_each([STRING, STRING, INTEGER], STRING)(lambda m, a, b, _: _printed_with(m, a, b))


@compiled
def _print(m: Machine, pieces: int) -> None:
    if not m.reason:
        at = output_index(m, PRINTED)
        printed = items(m, OUTPUTS)[at] if at < depth(m, OUTPUTS) else shared(m, EMPTY)
        printed = _print_each(m, printed, pieces, words(m)[m.inputs])
        if not m.reason:
            _write(m, PRINTED, printed)


@inline
def _print_shared(m: Machine, piece: int) -> None:
    finish_building(m)
    mark(m, LENGTH, -1 if m.reason else 0)
    _print(m, shared(m, piece))


@on_each([INTEGER, INTEGER], STRING, costly=True)
def _show_words(m: Machine, stack: int, word: int) -> int:
    return _printed_form(m, stack, words(m), word)


_show_booleans = on_each([BOOLEAN], STRING)(
    lambda m, a: with_ascii(m, EMPTY, _TRUE if a else _FALSE)
)


@instruction(writes=(PRINTED,))
def print_value(m: Machine, stack: Stack, a: Item) -> None:
    """Print the item. A float is first rounded to ten places."""
    _print(m, _show_booleans(m, a) if stack == BOOLEAN else _show_words(m, shared(m, stack), a))


@instruction(writes=(PRINTED,))
def print_newline(m: Machine) -> None:
    """Print a newline."""
    _print_shared(m, appended(m, EMPTY, _NEWLINE))


@instruction(writes=(PRINTED,))
def print_code(m: Machine, a: Item) -> None:
    """Print the item."""
    a = settled(m, a)
    op, source, word = atom_value(m, a)
    is_literal = LITERAL <= op < DEFERRED
    _print_shared(
        m, _printed_form(m, op - LITERAL, source, word) if is_literal else _code_text(m, a)
    )


@inline
def _code_text(m: Machine, root: int) -> int:
    ends = allocate(m, (end(m, root) - root + 1) & -2)  # of the lists that are open
    heap, level, text = words(m), 0, EMPTY
    for at in range(root, end(m, root)):
        if is_list(m, at):
            text, heap[ends + level], level = appended(m, text, _OPEN), end(m, at), level + 1
        else:
            text = _with_atom(m, text, at)
        while level and heap[ends + level - 1] == at + 1:
            text, level = appended(m, text, _CLOSE), level - 1
        if m.reason:
            break
        if level and end(m, at) == at + 1:
            text = appended(m, text, _SPACE)
    return text


@inline
def _with_atom(m: Machine, text: int, at: int) -> int:
    op, source, word = atom_value(m, at)
    if LITERAL <= op < LITERAL + DECLARED:  # A value of a user's type prints as the type's name.
        return _with_literal(m, text, op - LITERAL, source, word)
    spelling = table(m)[SPELLINGS + op]
    text = extended(m, text, pool(m), spelling)
    is_tag = length(spelling) > 0 and pool(m)[stop(spelling) - 1] == _UNDERSCORE
    is_numbered = is_tag or op == INPUT or OUTPUT <= op < FIRST_WORD
    return with_integer(m, text, word + (op == INPUT)) if is_numbered else text


@instruction(effect="{own} -> {own}", reads=(OWN,))
def write_register(m: Machine, stack: Stack) -> None:
    """Copy the top item to that output register."""
    if has(m, stack, 1):
        _write(m, (nodes(m)[m.current]["value"] << TYPE_BITS) | stack, peek(m, stack, 0))
