"""The flat trees, against nested tuples."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from push.language import tree
from push.language.rng import new_stream
from push.native import kernel

trees = st.recursive(
    st.just(()), lambda inner: st.lists(inner, max_size=4).map(tuple), max_leaves=20
)


def points(nested, path=()):
    yield path, nested
    for index, child in enumerate(nested):
        yield from points(child, (*path, index))


def flat(*forest):
    rows = [(len(node), len(list(points(node))), 0) for top in forest for _, node in points(top)]
    return np.array(rows, tree.NODE)


def replaced(nested, path, graft):
    if not path:
        return graft
    return (*nested[: path[0]], replaced(nested[path[0]], path[1:], graft), *nested[path[0] + 1 :])


@kernel
def measure(nodes, point, ends):
    return tree.arity(nodes, point), tree.depth(nodes, 0, point), tree.height(nodes, point, ends)


@kernel
def splice(out, nodes, point, graft):
    tree.splice(out, 0, nodes, 0, point, graft)


@kernel
def pick_by_size(stream, nodes, low, high):
    return tree.point_by_size(stream, nodes, 0, low, high)


@given(trees)
def test_arity_depth_and_height(nested):
    nodes = flat(nested)
    for point, (path, node) in enumerate(points(nested)):
        height = max(len(below) for below, _ in points(node))
        assert measure(nodes, point, np.zeros(len(nodes), int)) == (len(node), len(path), height)


@given(trees, trees)
def test_splice(nested, graft):
    for point, (path, _) in enumerate(points(nested)):
        wanted = flat(replaced(nested, path, graft))
        out = np.zeros(len(wanted), tree.NODE)
        splice(out, flat(nested, graft), point, len(flat(nested)))
        assert out.tolist() == wanted.tolist()


def test_picking_by_size_is_uniform_among_the_matches():
    nodes, stream = flat((((),), (), ((), ()), ((), (), ()))), new_stream(1)
    picks = Counter(pick_by_size(stream, nodes, 2, 3) for _ in range(4000))
    assert set(picks) == {1, 4}
    assert abs(picks[1] - 2000) < 130  # four standard deviations
    assert pick_by_size(stream, nodes, 5, 9) == -1
