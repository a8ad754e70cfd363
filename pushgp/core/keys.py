"""A run's random numbers: NumPy's generators, and the keys that start compiled streams."""

import numpy as np

from push.errors import PushError

Rng = np.random.Generator

_JUMP = 0x9E3779B97F4A7C15F39CC0605CEDC835  # the distance that NumPy's own `jumped` goes


class Generators:
    """A numbered series of independent generators that one seed fixes.

    They are one object, moved along its stream, since making a generator takes ten times as long.
    """

    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(seed)
        self._start = self._bits.state
        self._generator = np.random.Generator(self._bits)

    def at(self, number: int) -> Rng:
        """Give the generator with this number, at its start."""
        self._bits.state = self._start
        self._bits.advance((1 + number) * _JUMP % 2**128)
        return self._generator


def key_from(rng: Rng) -> int:
    """Draw a key for compiled code, which derives a stream from it for each piece of work."""
    try:
        return int(np.random.default_rng(rng).random() * 2**53)
    except (TypeError, ValueError):
        raise PushError(f"rng must be a NumPy generator, not {rng!r:.60}") from None
