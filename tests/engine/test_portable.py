import itertools

import numpy as np

import push
from push.dialects import PUSH1
from push.saving.portable import from_portable


def forests(points):
    """The (is an atom, size) rows of every row of programs with that many points in all."""
    if not points:
        yield ()
    for size in range(1, points + 1):
        firsts = [((0, size), *members) for members in forests(size - 1)]
        firsts += [((1, 1),)] if size == 1 else []
        yield from (first + rest for first in firsts for rest in forests(points - size))


def test_exactly_the_well_formed_nodes_are_accepted():
    accepted = set()
    for rows in itertools.product(itertools.product((0, 1), range(-1, 6)), repeat=4):
        try:
            from_portable(["(", "7"], np.array(rows, np.int32), PUSH1)
        except push.PushError:
            continue
        accepted.add(rows)
    assert accepted == set(forests(4))
