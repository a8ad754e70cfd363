"""The forms of the random instructions. They draw from the engine's own keyed streams."""

from typing import Any

from push.export.forms.declaration import form
from push.export.plain.code import LIST, Code, Point
from push.export.plain.machine import Machine
from push.instructions import random
from push.instructions.random import (
    CLOJUSH_POINTS,
    NEW_NAMES,
    RANDOM_FLOATS,
    RANDOM_INTEGERS,
    RANDOM_LENGTH,
    RANDOM_POINTS,
)
from push.language.opcodes import STACK_NAMES, TYPES

TYPE_NAMES = tuple(STACK_NAMES[stack] for stack in TYPES)


def mix(key: int, index: int) -> int:
    """Return item `index` of the SplitMix64 stream that starts from `key`."""
    bits = (key + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB % 2**64
    return bits ^ (bits >> 31)


def fraction(key: int) -> float:
    return key % 2**53 * 2.0**-53


def _key(m: Machine) -> int:
    seed, steps, case = m.random_keys()
    return mix(mix(seed, steps), case)


class Stream:
    """The draws of one instruction."""

    def __init__(self, m: Machine) -> None:
        self.key = _key(m)
        self.drawn = 0

    def uniform(self) -> float:
        self.drawn += 1
        return fraction(mix(self.key, self.drawn - 1))

    def below(self, count: int) -> int:
        return int(self.uniform() * count)

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)


@form(random.random_integer)
def random_integer(m: Machine) -> int:
    low, high = RANDOM_INTEGERS
    return low + int(fraction(_key(m)) * (high - low + 1))


@form(random.random_float)
def random_float(m: Machine) -> float:
    low, high = RANDOM_FLOATS
    return low + fraction(_key(m)) * (high - low)


@form(random.random_boolean)
def random_boolean(m: Machine) -> bool:
    return _key(m) >= 2**63


@form(random.random_name)
def random_name(m: Machine) -> str:
    return f"n{Stream(m).between(*NEW_NAMES)}"


@form(random.random_bound_name)
def random_bound_name(m: Machine) -> str:
    if not m.bindings:
        raise m.undefined()
    return list(m.bindings)[Stream(m).below(len(m.bindings))][0]


@form(random.random_type)
def random_type(m: Machine) -> str:
    return TYPE_NAMES[Stream(m).below(len(TYPE_NAMES))]


def _char(key: int) -> str:
    index = int(fraction(key) * (2 + 95))
    return chr(9 + index if index < 2 else 30 + index)


@form(random.random_char)
def random_char(m: Machine) -> str:
    return _char(_key(m))


@form(random.random_string, builds=True)
def random_string(m: Machine) -> str:
    key = _key(m)
    return "".join(_char(mix(key, at)) for at in range(1 + int(fraction(key) * RANDOM_LENGTH)))


def _random_atom(m: Machine, stream: Stream) -> Point:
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


def _random_code(m: Machine, stream: Stream, bound: int) -> Code:
    points: list[Point] = []
    sizes = [stream.between(1, bound)]
    while sizes:
        size = sizes.pop()
        points.append(_random_atom(m, stream) if size == 1 else (LIST, size))
        parts: list[int] = []
        while sum(parts) < size - 1:
            parts.append(1 + stream.below(size - 2 - sum(parts)))
            swap = stream.below(len(parts))
            parts[swap], parts[-1] = parts[-1], parts[swap]
        sizes += reversed(parts)
    return m.within_limit(tuple(points))


@form(random.random_code, draws_atoms=True)
def random_code(m: Machine, i: int) -> Code:
    if i % RANDOM_POINTS == 0:
        raise m.undefined()
    return _random_code(m, Stream(m), abs(i) % RANDOM_POINTS)


@form(random.random_clojush_code, draws_atoms=True)
def random_clojush_code(m: Machine, i: int) -> Code:
    return _random_code(m, Stream(m), max(i % CLOJUSH_POINTS, 1))


@form(random.random_atom, draws_atoms=True)
def random_atom(m: Machine) -> Code:
    return _random_code(m, Stream(m), 1)


@form(random.enabled_instructions, draws_atoms=True)
def enabled_instructions(m: Machine) -> Code:
    words = [word for word, *_ in m.rules.atoms]
    return m.new_list([((word, 0),) for word in words if " " not in word and word != LIST])
