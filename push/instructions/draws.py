"""These functions draw from the engine's keyed streams in plain Python, for the Python forms."""

from typing import Any

from push.instructions import plain


def python_fraction(key: int) -> float:
    return key % 2**53 * 2.0**-53


def python_mix(key: int, index: int) -> int:
    """Return item `index` of the SplitMix64 stream that starts from `key`."""
    bits = (key + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB % 2**64
    return bits ^ (bits >> 31)


def step_key(m: plain.Machine) -> int:
    seed, steps, case = m.random_keys()
    return python_mix(python_mix(seed, steps), case)


class Stream:
    """The draws of one instruction."""

    def __init__(self, m: plain.Machine) -> None:
        self.key = step_key(m)
        self.drawn = 0

    def uniform(self) -> float:
        self.drawn += 1
        return python_fraction(python_mix(self.key, self.drawn - 1))

    def below(self, count: int) -> int:
        return int(self.uniform() * count)

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)


def _random_atom(m: plain.Machine, stream: Stream) -> plain.Point:
    """Draw an atom. Its bounds are both its value, or else two numbers to draw one between."""
    word, low, high, chance = m.rules.atoms[stream.below(len(m.rules.atoms))]
    while chance < 1 and stream.uniform() >= chance:
        word, low, high, chance = m.rules.atoms[stream.below(len(m.rules.atoms))]
    if low == high:
        return word, low
    if word == "float literal":
        share = stream.uniform()
        return word, low * (1 - share) + high * share + 0.0
    writers: dict[str, Any] = {"boolean literal": bool, "name literal": "n{}".format}
    writers |= {"char literal": chr, "integer literal": int}
    return word, writers[word](stream.between(low, high))


def drawn_code(m: plain.Machine, stream: Stream, bound: int) -> plain.Code:
    points: list[plain.Point] = []
    sizes = [stream.between(1, bound)]
    while sizes:
        size = sizes.pop()
        points.append(_random_atom(m, stream) if size == 1 else (plain.LIST, size))
        parts: list[int] = []
        while sum(parts) < size - 1:
            parts.append(1 + stream.below(size - 2 - sum(parts)))
            swap = stream.below(len(parts))
            parts[swap], parts[-1] = parts[-1], parts[swap]
        sizes += reversed(parts)
    return m.within_limit(tuple(points))
