"""Down-sampling: each generation is judged on a few of the training cases.

Random samples are from Hernandez, Lalejini, Dolson and Ofria (2019), and informed ones from
Boldi and others (2024). Neither costs more for a larger table.
"""

import numpy as np
from numpy.typing import NDArray

from push.language.rng import Stream, below, new_stream
from push.native import kernel
from push.native.primitives import count_bits

Rows = NDArray[np.int64]

POOL = 4096  # an informed sample is picked from at most this many cases, drawn anew each lesson


def random_sample(key: int, rows: int, size: int) -> Rows:
    """`size` different numbers below `rows`, in order. Any such set is as likely as any other."""
    return np.sort(np.random.default_rng(key % 2**64).choice(rows, min(size, rows), replace=False))


def informed_sample(key: int, solved: NDArray[np.bool_], size: int) -> Rows:
    """Cases that test different things, given which [program, case] were solved.

    The first is any case. Each next one is the farthest from its nearest pick, by the number of
    programs that solve just one of the two. Ties are drawn by lot.
    """
    vectors = np.ascontiguousarray(np.packbits(solved, axis=0).T, np.int64)
    picks = np.empty(min(size, len(vectors)), np.int64)
    _farthest_first(new_stream(key), vectors, np.full(len(vectors), len(solved)), picks)
    return np.sort(picks)


@kernel
def _farthest_first(stream: Stream, vectors: Rows, nearest: Rows, picks: Rows) -> None:
    for turn in range(len(picks)):
        farthest = ties = 0
        for distance in nearest:
            ties = 1 if distance > farthest else ties + (distance == farthest)
            farthest = max(farthest, distance)
        pick, to_pass = -1, below(stream, ties)
        while to_pass >= 0:
            pick += 1
            to_pass -= nearest[pick] == farthest
        picks[turn], nearest[pick] = pick, -1
        for case in range(len(vectors)):
            distance = 0
            for word in range(vectors.shape[1]):
                distance += count_bits(vectors[case, word] ^ vectors[pick, word])
            nearest[case] = min(nearest[case], distance)
