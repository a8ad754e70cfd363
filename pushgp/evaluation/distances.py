"""How far one answer is from the one wanted."""

import sys
from typing import Any

from push.native import Pointer, compiled, inline

LEAST_ERROR = sys.float_info.min  # a wrong answer's error never underflows to 0
SYMBOLS = 256  # items below this are looked up in a table, and others searched for
_BITS = 64
_MOST_PAIRS = 2**22  # of items that one exact edit distance may compare
_PIECE = 128  # the length of the pieces in which longer sequences are compared


@inline
def absolute_error(answer: Any, wanted: Any, tolerance: float) -> float:
    """Give the distance between two numbers, or 0 within the tolerance. Booleans are 0 and 1."""
    if isinstance(wanted, float):
        distance = abs(answer - wanted)
    else:  # large integers can differ and still round to one float
        distance = max(abs(answer * 1.0 - wanted * 1.0), 1.0 * (answer != wanted))
    return 0.0 if distance <= tolerance else distance


@inline
def squared(distance: float) -> float:
    """Give the square of a distance, which is 0 only if the distance is."""
    return max(distance * distance, min(distance, LEAST_ERROR))


@compiled
def edit_distance(
    items: Pointer,
    start: int,
    length: int,
    others: Pointer,
    other_start: int,
    other_length: int,
    scratch: Pointer,
) -> int:
    """Give Levenshtein's distance, or an upper bound on it if long stretches of the two differ.

    The exact distance takes time in proportion to the product of the lengths. Past a limit, the
    distances between corresponding pieces are added up, which gives 0 only for equal sequences.
    `scratch` has SYMBOLS zeros, which are left so, and then room for `other_length` words.
    """
    shorter = min(length, other_length)
    head = tail = 0
    while head < shorter and items[start + head] == others[other_start + head]:
        head += 1
    last, other_last = start + length - 1, other_start + other_length - 1
    while head + tail < shorter and items[last - tail] == others[other_last - tail]:
        tail += 1
    length -= head + tail
    other_length -= head + tail

    pieces = 1
    if length * other_length > _MOST_PAIRS:
        pieces += min(length, other_length) // _PIECE
    distance = 0
    for piece in range(pieces):
        first, size = _piece(start + head, length, piece, pieces)
        other_first, other_size = _piece(other_start + head, other_length, piece, pieces)
        distance += _levenshtein(items, first, size, others, other_first, other_size, scratch)
    return distance


@inline
def _piece(start: int, length: int, number: int, pieces: int) -> tuple[int, int]:
    """Give the start and the length of one of a sequence's nearly equal pieces."""
    offset = length * number // pieces
    return start + offset, length * (number + 1) // pieces - offset


@inline
def _levenshtein(
    items: Pointer,
    start: int,
    length: int,
    others: Pointer,
    other_start: int,
    other_length: int,
    scratch: Pointer,
) -> int:
    """Find the exact distance, 64 rows of its table at a time (Myers 1999)."""
    if not length:
        return other_length
    distance = other_length
    for column in range(other_length):
        scratch[SYMBOLS + column] = 1  # the step to this column, in the last row done
    for first in range(start, start + length, _BITS):
        rows = min(_BITS, start + length - first)
        for row in range(rows):
            if 0 <= items[first + row] < SYMBOLS:
                scratch[items[first + row]] |= 1 << row
        rises, falls, distance = -1, 0, first - start + rows
        for column in range(other_length):
            equal = _places(others[other_start + column], items, first, rows, scratch)
            step = scratch[SYMBOLS + column]
            down, equal = equal | falls, equal | int(step < 0)
            across = (((equal & rises) + rises) ^ rises) | equal
            gains, losses = falls | ~(across | rises), rises & across
            scratch[SYMBOLS + column] = ((gains >> (rows - 1)) & 1) - ((losses >> (rows - 1)) & 1)
            distance += scratch[SYMBOLS + column]
            gains, losses = (gains << 1) | int(step > 0), (losses << 1) | int(step < 0)
            rises, falls = losses | ~(down | gains), gains & down
        for row in range(rows):
            scratch[items[first + row] & (SYMBOLS - 1)] = 0
    return distance


@inline
def _places(item: int, items: Pointer, first: int, rows: int, table: Pointer) -> int:
    """Give a bit for each of the rows that holds the item."""
    if 0 <= item < SYMBOLS:
        return int(table[item])
    places = 0
    for row in range(rows):
        places |= int(items[first + row] == item) << row
    return places
