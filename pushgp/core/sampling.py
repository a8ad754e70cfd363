"""Down-sampling: each generation is scored on only some of the training cases.

A sampler is a function of `(run, count, rng)` that gives row numbers. To add a built-in one, write
it here and list it in `SAMPLERS`. Neither of those here costs more for a larger table.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.language.rng import Stream, below, new_stream
from push.native import kernel
from push.native.primitives import count_bits
from pushgp.core.keys import Rng, key_from
from pushgp.core.stored_data import checked_array

Rows = NDArray[np.int64]
Sampler = Callable[[Any, int, Rng], Rows]

POOL = 4096  # an informed sample is picked from at most this many cases


def random_sample(run: Any, count: int, rng: Rng) -> Rows:
    """Pick `count` cases, any set as likely as any other (Hernandez and others 2019)."""
    return _some_of(run.case_count, count, rng)


class InformedSampler:
    """Pick cases that test different things (Boldi and others 2024).

    Every `informed_interval` generations, a few programs are run on a pool of many cases. Cases
    count as alike if the same programs solve them.
    """

    def __init__(self) -> None:
        self._pool: Rows = np.zeros(0, np.int64)
        self._solved = np.zeros((0, 0), bool)  # [program, case of the pool]

    def __call__(self, run: Any, count: int, rng: Rng) -> Rows:
        if len(self._pool) < count or run.asked.number % run.settings.informed_interval == 0:
            programs = run.asked.programs
            some = _some_of(
                len(programs), math.ceil(run.settings.informed_rate * len(programs)), rng
            )
            pool = _some_of(run.case_count, max(POOL, count), rng)
            errors = np.asarray(run.score(programs[some], cases=pool))
            self._pool, self._solved = pool, (errors == 0).reshape(-1, len(pool))
        return self._pool[informed_sample(key_from(rng), self._solved, count)]

    def state(self) -> dict[str, Any]:
        """Give what the sampler has learnt, for a checkpoint."""
        return {"pool": self._pool, "solved": self._solved}

    def restore(self, state: dict[str, Any], case_count: int) -> None:
        """Read back what `state` gave."""
        self._pool = checked_array(state["pool"], np.int64, (None,), case_count - 1)
        self._solved = checked_array(state["solved"], bool, (None, len(self._pool)), 1)


SAMPLERS: dict[str, Any] = {"none": None, "random": random_sample, "informed": InformedSampler}


def sampler_for(setting: str | Sampler) -> Sampler | None:
    """Give the sampler that the setting `downsample` stands for. A class gives a new instance."""
    sampler = SAMPLERS[setting] if isinstance(setting, str) else setting
    return sampler() if isinstance(sampler, type) else sampler


def _some_of(total: int, count: int, rng: Rng) -> Rows:
    return np.sort(rng.choice(total, min(count, total), replace=False))


def informed_sample(key: int, solved: NDArray[np.bool_], size: int) -> Rows:
    """Pick cases farthest-first, given which [program, case] were solved.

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
