"""Does every child keep to a bound? If one does not, find the smallest parents that show it."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from push.errors import whole_number
from push.plumbing.extras import needs_extra
from pushgp.core.setting_fields import real
from pushgp.testing.strategies import programs
from pushgp.testing.subject import Operator, Subject, size_of

with needs_extra("testing"):
    import hypothesis
    from hypothesis import strategies as st

Bound = Callable[..., object]  # of the child and then its parents; true when the child is allowed


@dataclass(frozen=True)
class Counterexample:
    """Parents whose child breaks a bound on size.

    Calling `operator(*parents, numpy.random.default_rng(seed))` gives that child again.
    """

    parents: tuple[Any, ...]
    seed: int
    child: Any

    def __str__(self) -> str:
        sizes = f"from size {size_of(self.parents[0])} to {size_of(self.child)}"
        parents = " with ".join(map(str, self.parents))
        return f"{parents} became {self.child} ({sizes}, rng seed {self.seed})"


def find_counterexample(
    operator: Operator,
    bound: Bound | float = 0.25,
    *,
    parents: st.SearchStrategy[Any] | None = None,
    examples: int = 200,
    tries: int = 100,
    seed: int = 0,
) -> Counterexample | None:
    """Find minimal parents whose child breaks the bound, or give None if there seem to be none.

    `bound` is a function of `(child, *parents)`, or the share of its first parent's size by which a
    child may differ. `parents` is a strategy, by default `programs()`. Each of the `examples` is
    given to the operator `tries` times.
    """
    subject = Subject(operator)
    holds = bound if callable(bound) else _within(real(0, 1e9)("bound", bound))
    seed = whole_number("seed", seed, 0, 2**63 - 1)
    # The same seeds serve every example. One drawn by hypothesis would pick another point each
    # time the parent shrank, and the shrinking would stall.
    seeds = range(seed, seed + whole_number("tries", tries, 1, 100_000))
    starts = [np.random.PCG64(each).state for each in seeds]

    def broken(chosen: tuple[Any, ...]) -> Counterexample | None:
        rng = np.random.default_rng(seed)
        for each, start in zip(seeds, starts, strict=True):
            rng.bit_generator.state = start  # several times quicker than a new generator
            child = subject.child(chosen, rng)
            if not holds(child, *chosen):
                return Counterexample(chosen, each, child)
        return None

    found: list[Counterexample] = []

    def is_broken(chosen: tuple[Any, ...]) -> bool:
        if example := broken(chosen):
            found[:] = [example]
        return bool(example)

    settings = hypothesis.settings(
        max_examples=whole_number("examples", examples, 1, 10**7),
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    )
    strategy = st.tuples(*[programs() if parents is None else parents] * subject.arity)
    try:
        hypothesis.find(strategy, is_broken, settings=settings, random=Random(seed))
    except hypothesis.errors.NoSuchExample:
        return None
    return found[0]  # hypothesis ends by trying the minimal example again


def _within(share: float) -> Bound:
    def holds(child: Any, parent: Any, *_: Any) -> bool:
        return abs(size_of(child) - size_of(parent)) <= share * size_of(parent)

    return holds
