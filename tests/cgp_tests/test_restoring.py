"""A damaged state is refused before a kernel can see it."""

import numpy as np
import pytest

import cgp

SETTINGS = {"population": 30, "generations": 2, "seed": 1, "workers": 1, "adapt": "ams-relative"}


def state_of(problem="6-multiplexer"):
    run = cgp.Run(problem, **SETTINGS)
    list(run)
    return run.state()


def restore(state, **settings):
    cgp.Run("6-multiplexer", **SETTINGS | settings).restore(state)


def test_a_change_to_any_size_or_arity_is_refused():
    state = state_of()
    restore(state)
    saved = state["population"]["genomes"]
    for at in range(0, len(saved), 7):
        op, size, _ = saved[at]
        for node in (
            (op, size + 1),
            (op, size - 1),
            (-1, size),
            (10, size),
            (0 if op > 1 else 2, size),
        ):
            nodes = saved.copy()
            nodes[at] = (*node, 0)
            with pytest.raises(ValueError, match="saved trees"):
                restore(state | {"population": state["population"] | {"genomes": nodes}})


@pytest.mark.parametrize("limit", [{"max_depth": 2}, {"max_size": 5}])
def test_trees_must_be_within_the_limits(limit):
    with pytest.raises(ValueError, match="saved trees"):
        restore(state_of(), **limit)


@pytest.mark.parametrize(
    ("part", "name"),
    [("population", "totals"), ("representation", "weights"), ("representation", "success_rates")],
)
@pytest.mark.parametrize("damage", [lambda a: a * np.nan, lambda a: a - 99, lambda a: a[1:]])
def test_numbers_must_have_their_shape_and_range(part, name, damage):
    state = state_of()
    with pytest.raises(ValueError, match=r"shape|out of range"):
        restore(state | {part: state[part] | {name: damage(state[part][name])}})
