"""Push's data as Python values, and as the words that the engine holds.

A string or vector is one word, start | (length << 32), that names a run of further words: code
points, integers, the bits of floats, Booleans (0 or -1), or the words of strings.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from push.errors import PushError
from push.language.char import Char
from push.language.datatype_words import check_fields, from_words, to_words
from push.language.datatypes import DATATYPES, datatype_of
from push.language.opcodes import (
    BOOLEAN,
    CHAR,
    ELEMENTS,
    FLOAT,
    INTEGER,
    STACK_NAMES,
    STRING,
    VECTOR_FLOAT,
    VECTOR_INTEGER,
    VECTORS,
)

Words: TypeAlias = NDArray[np.int64]

START = 2**32 - 1  # This masks the start of a sequence, or of a run of code.
_VECTOR_OF: dict[int | None, int] = {ELEMENTS[vector]: vector for vector in VECTORS}
_PLAIN = {int: INTEGER, float: FLOAT, bool: BOOLEAN, Char: CHAR, str: STRING}
_TEXT = "utf-32-le", "surrogatepass"


def stack_of(value: Any) -> int | None:
    """Return the stack for a Python or NumPy value, or None. An empty list holds integers."""
    if datatype := datatype_of(value):
        return datatype.stack
    if isinstance(value, bool | np.bool_):
        return BOOLEAN
    if isinstance(value, int | np.integer):
        return INTEGER
    if isinstance(value, float | np.floating):
        return FLOAT
    if isinstance(value, str):
        return CHAR if isinstance(value, Char) else STRING
    if not is_vector(value):
        return None
    kinds = {-1 if is_vector(item) else stack_of(item) for item in value} or {INTEGER}
    if kinds == {INTEGER, FLOAT}:
        return VECTOR_FLOAT
    return _VECTOR_OF.get(kinds.pop()) if len(kinds) == 1 else None


def common_stack(values: Sequence[Any]) -> int | None:
    """Return the stack that all these values go on, if they are valid plain Python values.

    This is many times quicker than `check_value` on each. A result of None does not mean that a
    value is wrong: only `check_value` can tell that.
    """
    kind, *others = set(map(type, values)) or [int]
    if others:
        return None
    if kind is list:
        items = list(itertools.chain.from_iterable(values))
        element = None if list in map(type, items[:1]) else common_stack(items)
        return _VECTOR_OF.get(element) if element == INTEGER or all(values) else None
    if kind is int and not -(2**63) <= min(values, default=0) <= max(values, default=0) < 2**63:
        return None
    return None if kind is float and not all(map(math.isfinite, values)) else _PLAIN.get(kind)


def is_vector(value: Any) -> bool:
    """Tell whether the value is a list, a tuple or an array, and not of a user's type."""
    if datatype_of(value):
        return False
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def check_value(value: Any, place: str, wanted: int | None = None) -> int:
    """Return the value's stack, or `wanted` if it can go there. An error starts with `place`."""
    stack = stack_of(value)
    if stack is None:
        raise PushError(
            f"{place} is {value!r:.60}; it must be an integer, a float or a Boolean or, for "
            "Clojush, a push.Char, a string, or a list of numbers, of Booleans or of strings, "
            "or its class must be declared with push.datatype"
        )
    if stack in DATATYPES:
        check_fields(value, DATATYPES[stack], place)
    for item in value if stack in VECTORS else [value]:
        if isinstance(item, int | np.integer) and not -(2**63) <= int(item) < 2**63:
            raise PushError(f"{place} does not fit in 64 bits")
        if isinstance(item, float | np.floating) and not math.isfinite(item):
            raise PushError(f"{place} is {value!s:.60}; a float must be finite")
    if wanted is None or wanted == stack:
        return stack
    if (
        (stack, wanted) in ((INTEGER, FLOAT), (VECTOR_INTEGER, VECTOR_FLOAT), (CHAR, STRING))
        or (stack == STRING and wanted == CHAR and len(value) == 1)
        or (stack in VECTORS and wanted in VECTORS and not len(value))
    ):
        return wanted
    raise PushError(f"{place} is {value!r:.60}, which is not {STACK_NAMES[wanted].upper()}")


def pack(values: Any, stack: int, offset: int = 0) -> tuple[Words, Words]:
    """Return a word for each checked value, and the items that they expect at `offset`."""
    if stack in DATATYPES:
        runs = [to_words(value, DATATYPES[stack]) for value in values]
        sizes = np.fromiter(map(len, runs), np.int64, len(runs))
        joined = np.concatenate([np.zeros(0, np.int64), *runs])
        return (offset + np.cumsum(sizes) - sizes) | (sizes << 32), joined
    if stack not in ELEMENTS:
        return _scalar_words(values, stack), np.zeros(0, np.int64)
    lengths = np.fromiter(map(len, values), np.int64, len(values))
    elements = values if stack == STRING else list(itertools.chain.from_iterable(values))
    items = np.concatenate(pack(elements, ELEMENTS[stack], offset + int(lengths.sum())))
    return (offset + np.cumsum(lengths) - lengths) | (lengths << 32), items


def _scalar_words(values: Sequence[Any], stack: int) -> Words:
    if stack == CHAR:
        return np.frombuffer("".join(values).encode(*_TEXT), "<u4").astype(np.int64)
    if stack == FLOAT:
        return (np.asarray(values, np.float64) + 0.0).view(np.int64)  # Adding 0 clears -0.0.
    words = np.asarray(values, np.int64)
    return -words if stack == BOOLEAN else words


def unpack(words: Words, stack: int, items: Words) -> list[Any]:
    """Undo `pack`. Equal words give one object, so copies on a stack take no room."""
    if stack in DATATYPES:
        runs = {word: items[word & START :][: word >> 32] for word in words.tolist()}
        made = {word: from_words(run, DATATYPES[stack]) for word, run in runs.items()}
        return [made[word] for word in words.tolist()]
    if stack == CHAR:
        return list(map(Char, _text(words)))
    if stack not in ELEMENTS:
        numbers = words.view(np.float64) if stack == FLOAT else words
        return list((words != 0 if stack == BOOLEAN else numbers).tolist())
    if len(words) < 2:
        distinct, places = words, np.zeros(len(words), np.int64)
    else:
        distinct, places = np.unique(words, return_inverse=True)
    starts, used = _gather(distinct, items)
    elements = _text(used) if stack == STRING else unpack(used, ELEMENTS[stack], items)
    stops = starts + (distinct >> 32)
    values = [elements[at:stop] for at, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
    return list(np.fromiter(values, object, len(values))[places].tolist())


def _gather(sequences: Words, items: Words) -> tuple[Words, Words]:
    """Return where each sequence starts in a shorter array of items, and that array."""
    starts = sequences & START
    lengths = sequences >> 32
    if not lengths.any():
        return lengths, items[:0]
    low = starts[lengths > 0].min()
    high = (starts + lengths)[lengths > 0].max()
    if high - low <= lengths.max():  # They are all parts of one sequence.
        return np.maximum(starts - low, 0), items[low:high]
    order = np.argsort(starts)
    stops = np.maximum.accumulate((starts + lengths)[order])
    gaps = np.maximum(starts[order] - np.append(0, stops[:-1]), 0)
    skipped = np.cumsum(gaps)
    counts = np.diff(stops - skipped, prepend=0)
    starts[order] -= skipped
    return starts, items[np.repeat(skipped, counts) + np.arange(counts.sum())]


def _text(code_points: Words) -> str:
    return code_points.astype("<u4").tobytes().decode(*_TEXT)
