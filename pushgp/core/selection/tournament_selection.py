"""Tournament selection."""

import numpy as np

from push.language.rng import Stream, below, mix, new_stream
from push.native import kernel, pointer
from push.plumbing.workers import in_parts
from pushgp.core.keys import Rng, key_from
from pushgp.core.selection.totals import by_total, totals_of
from pushgp.core.user_functions import Errors, Indices


@by_total
def tournament(errors: Errors, count: int, rng: Rng, *, tournament_size: int = 7) -> Indices:
    """Take the best of `tournament_size` draws, with replacement. The first drawn wins a tie."""
    totals, key = totals_of(errors), key_from(rng)
    winners = np.empty(count, np.int64)

    def work(part: range) -> None:
        _hold(new_stream(), key, totals, tournament_size, winners, part.start, part.stop)

    in_parts(work, count if len(totals) else 0, tournament_size)
    return winners


@kernel
def _hold(
    stream: Stream, key: int, totals: Errors, size: int, winners: Indices, start: int, stop: int
) -> None:
    errors, count, out = pointer(totals), len(totals), pointer(winners)
    for event in range(start, stop):
        stream.random = mix(key, event)
        winner = below(stream, count)
        least = errors[winner]
        for _ in range(size - 1):
            rival = below(stream, count)
            error = errors[rival]
            winner, least = rival if error < least else winner, min(error, least)
        out[event] = winner
