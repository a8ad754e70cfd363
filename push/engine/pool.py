"""This process's strings and vectors for program literals, where compiled code can read them.

A node holds a literal's word in the pool, and equal literals have the same word. The pool starts
with the case and class of each character.
"""

import mmap
import threading
from functools import cache
from typing import Any

import numpy as np

from push.errors import PushError
from push.language.opcodes import STRING
from push.language.values import Words, pack, unpack

SIZE = 2**26
CHARACTERS = 2**16  # as in Java; others have no case, and are neither letters nor digits
UPPER, LOWER, LETTER, DIGIT = 0, 16, 32, 33  # where each lies in a character's word

_lock = threading.Lock()
_known: dict[tuple[int, Any], int] = {}
_top = CHARACTERS


def untouched(count: int) -> Words:
    """Zeros. The system supplies only the pages that get used."""
    return np.frombuffer(mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY), np.int64)


@cache
def _words() -> Words:
    words, codes = untouched(SIZE), np.arange(CHARACTERS, dtype="<u4")
    texts = codes.view("<U1")
    words[:CHARACTERS] = np.char.isalpha(texts).astype(np.int64) << LETTER
    words[:CHARACTERS] |= np.char.isdecimal(texts).astype(np.int64) << DIGIT
    cased = np.flatnonzero(np.char.islower(texts) | np.char.isupper(texts) | np.char.istitle(texts))
    for place, change in ((UPPER, str.upper), (LOWER, str.lower)):
        changed = codes.astype(np.int64)
        for code in cased.tolist():
            other = change(chr(code))
            changed[code] = ord(other) if len(other) == 1 else code
        words[:CHARACTERS] |= changed << place
    return words


def address() -> int:
    with _lock:
        return int(_words().ctypes.data)


def intern(value: Any, stack: int) -> int:
    """The word for a string or a vector."""
    global _top
    key = stack, value if stack == STRING else tuple(value)
    with _lock:
        if key not in _known:
            words, items = pack([value], stack, _top)
            if _top + len(items) > SIZE:
                raise PushError(f"this process's literals have more than {SIZE:,} items in all")
            _words()[_top : _top + len(items)] = items
            _known[key], _top = int(words[0]), _top + len(items)
        return _known[key]


def value_of(word: int, stack: int) -> Any:
    return unpack(np.array([word]), stack, _words())[0]
