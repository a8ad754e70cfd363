"""Random plain Python values. Every range includes both of its ends."""

from collections.abc import Sequence
from typing import TypeVar

from numpy.random import Generator

T = TypeVar("T")

PRINTABLE = "".join(map(chr, range(32, 127)))


def integer(rng: Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def integers(rng: Generator, low: int, high: int, length: int) -> list[int]:
    return rng.integers(low, high + 1, length).tolist()


def pick(rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def text(rng: Generator, alphabet: str, length: int) -> str:
    return "".join([alphabet[index] for index in integers(rng, 0, len(alphabet) - 1, length)])


def from_mixture(rng: Generator, weights: dict[tuple[int, int], int]) -> int:
    """An integer from one of several ranges, which is chosen by weight."""
    ticket = rng.integers(sum(weights.values()))
    for (low, high), weight in weights.items():  # noqa: B007
        ticket -= weight
        if ticket < 0:
            break
    return integer(rng, low, high)
