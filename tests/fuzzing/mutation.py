"""Damaging a good input, byte by byte or word by word."""

import re

AWKWARD = [
    *"0 -1 -0.0 1e999 1e-999 nan inf 9223372036854775808 -9223372036854775809 1_0 0x10".split(),
    *'null true [] {} "" ( ) [ ] { } " \' \\ , ; : = # % . - * [/b] <b> ../'.split(),
    *" \t\n\r\0\x0c\x1b\x85\xa0\u2028\ufeff\xe9\xb2\xdf\u0130\u0663\U0001f600",
    "\r\n",
    "9" * 5000,
]


def mutate(rng, data, words=(), others=()):
    """`data` after a few edits, which may bring in the format's `words` or part of `others`."""
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 2, 8, 64])
        if rng.random() < 0.6 and (word := _WORD.search(data, start)):
            start, end = word.span()
        data = (
            data[:start] + _replacement(rng, data[start:end], words, others or [data]) + data[end:]
        )
    if rng.random() < 0.03:
        data = data[: rng.randint(0, len(data))]
    return data


def mutate_text(rng, text, words=(), others=()):
    """The same, for a reader that takes a str."""
    damaged = mutate(rng, text.encode(), words, [other.encode() for other in others])
    return damaged.decode(errors="ignore")


_WORD = re.compile(rb"(?<![\w.+-])[\w.+-]+")


def _replacement(rng, piece, words, others):
    match rng.randrange(8):
        case 0:
            return b""
        case 1:
            return rng.randbytes(len(piece) or 1)
        case 2:
            return piece[:64] * rng.choice([2, 2, 3, 30, 2000])
        case 3:
            other = rng.choice(others)
            start = rng.randint(0, len(other))
            return other[start : start + rng.choice([4, 20, 200])]
        case 4:
            return piece.swapcase() if rng.random() < 0.3 else piece + rng.choice(AWKWARD).encode()
        case 5:
            return rng.choice(AWKWARD).encode()
        case _:
            return rng.choice(words or AWKWARD).encode()
