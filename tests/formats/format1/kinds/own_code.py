"""The user's own code that some of these folders name."""

import cgp
import push
import pushgp

CUBES = pushgp.Problem.from_cases([(x, x**3 + 7 * x + 31) for x in range(6)], name="cubes")


@push.instruction(python=True)
def times_seven(a: int) -> int:
    return 7 * a


def prune(program, rng):
    return program.subtree(int(rng.integers(program.size)))


def squared_error(answer, wanted):
    return (answer * 1.0 - wanted) ** 2


def distance_from_99_points(program):
    return abs(program.size - 99)


def halfway(a, b):
    return (a + b) / 2


ROWS = [[a, b] for a in (1.0, 2.5, 4.0) for b in (0.5, 3.0, 7.0)]
CURVE = cgp.Problem(ROWS, [a**b for a, b in ROWS], names=["a", "b"], name="curve")
