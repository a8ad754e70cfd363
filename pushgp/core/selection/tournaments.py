"""Tournament selection."""

from push.language.rng import Stream, below
from push.native import Pointer, inline


@inline
def tournament(stream: Stream, errors: Pointer, count: int, size: int) -> int:
    """The best of `size` draws, with replacement, among `count`. The first drawn wins a tie."""
    winner = below(stream, count)
    least = errors[winner]
    for _ in range(size - 1):
        rival = below(stream, count)
        error = errors[rival]
        winner, least = rival if error < least else winner, min(error, least)
    return winner
