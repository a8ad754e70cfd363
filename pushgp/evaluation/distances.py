"""How far one answer is from the one wanted."""

from typing import Any

from push.native import Pointer, compiled, inline

FLOAT_TOLERANCE = 1e-9  # relative, or absolute below 1: rounding alone is not an error
SYMBOLS = 256  # items below this are looked up in a table, and others searched for
_BITS = 64


@inline
def absolute_error(answer: Any, wanted: Any) -> float:
    """The distance between two numbers, or 0 and 1 for Booleans."""
    if isinstance(wanted, float):
        distance = abs(answer - wanted)
        return distance if distance > FLOAT_TOLERANCE * max(1.0, abs(wanted)) else 0.0
    # Large integers can differ and still round to one float.
    return max(abs(answer * 1.0 - wanted * 1.0), 1.0 * (answer != wanted))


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
    """Levenshtein's distance, 64 rows of its table at a time (Myers 1999).

    `scratch` has SYMBOLS zeros, which are left so, and then room for `other_length` words.
    """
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
            scratch[SYMBOLS + column] = (gains >> (rows - 1) & 1) - (losses >> (rows - 1) & 1)
            distance += scratch[SYMBOLS + column]
            gains, losses = gains << 1 | int(step > 0), losses << 1 | int(step < 0)
            rises, falls = losses | ~(down | gains), gains & down
        for row in range(rows):
            scratch[items[first + row] & (SYMBOLS - 1)] = 0
    return distance


@inline
def _places(item: int, items: Pointer, first: int, rows: int, table: Pointer) -> int:
    """A bit for each of the rows that holds the item."""
    if 0 <= item < SYMBOLS:
        return int(table[item])
    places = 0
    for row in range(rows):
        places |= int(items[first + row] == item) << row
    return places
