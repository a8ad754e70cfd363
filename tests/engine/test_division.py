"""Integer division goes by way of floats, and must still be exact for all 64-bit operands."""

from random import Random

import numpy as np

import push

LOWEST, HIGHEST = -(2**63), 2**63 - 1


def pairs():
    rng = Random(1)
    edges = [sign * 2**bits + step for sign in (1, -1) for bits in range(64) for step in (-1, 0, 1)]
    found = [(a, b) for a in edges for b in edges]
    for _ in range(20_000):  # These dividends lie beside a multiple of their divisor.
        b = rng.choice([1, -1]) * rng.getrandbits(rng.randint(1, 63))
        multiple = rng.randint(LOWEST, HIGHEST) // (b or 1) * b
        found += [(multiple + step, b) for step in (-1, 0, 1)]
    return [(a, b) for a, b in found if b and min(a, b) >= LOWEST and max(a, b) <= HIGHEST]


def test_quotients_and_remainders_are_exact():
    cases = pairs()
    quotients, remainders = push.run_cases(["(INTEGER./)", "(INTEGER.%)"], np.array(cases)).tolist()
    truncated = [abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) for a, b in cases]
    assert quotients == [min(quotient, HIGHEST) for quotient in truncated]
    assert remainders == [a % b for a, b in cases]
