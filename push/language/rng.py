"""Random numbers for compiled code: SplitMix64 streams that start from a key.

A stream is any record with a `random` field. Keying it by what it is for, such as (seed,
generation, child), makes results independent of the order in which work is done.
"""

from typing import Any, TypeAlias

import numpy as np

from push.native import inline

Stream: TypeAlias = Any
STREAM = np.dtype([("random", np.int64)], align=True)

_STEP = np.uint64(0x9E3779B97F4A7C15)


def new_stream(key: int = 0) -> Stream:
    """Make a stream that starts from `key`, ready to hand to a kernel."""
    return np.array([(key,)], STREAM)[0]


def subkey(key: int, index: int) -> int:
    """Return what `mix` returns. This is the form to call from Python, where overflow warns."""
    with np.errstate(over="ignore"):
        return mix(key % 2**64, index)


@inline
def mix(key: int, index: int) -> int:
    """Derive a well-scrambled 64-bit key for item `index` of whatever `key` stands for."""
    bits = np.uint64(key) + (np.uint64(index) + np.uint64(1)) * _STEP
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@inline
def fraction(key: int) -> float:
    """Turn a scrambled key into a float in [0, 1)."""
    return (key & (2**53 - 1)) * 2.0**-53


@inline
def uniform(stream: Stream) -> float:
    """Draw a float in [0, 1)."""
    key = stream.random
    stream.random = np.uint64(key) + _STEP
    return fraction(mix(key, 0))


@inline
def below(stream: Stream, count: int) -> int:
    """Draw an integer from 0 to `count - 1`."""
    return int(uniform(stream) * count)


@inline
def between(stream: Stream, low: int, high: int) -> int:
    """Draw an integer from `low` to `high`, both included."""
    return low + below(stream, high - low + 1)
