"""Is an operator size fair? A sequential equivalence test of its mean size change."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.errors import PushError, whole_number
from push.language.program import Program
from pushgp.core.keys import Rng
from pushgp.core.setting_fields import real
from pushgp.testing import MAX_CALLS
from pushgp.testing.estimates import INCONCLUSIVE, Bands, Estimate, Sizes, Tally
from pushgp.testing.parents import Parents, random_parents
from pushgp.testing.report import Report, joint_verdict
from pushgp.testing.subject import Operator, Subject, size_of
from pushgp.testing.subtrees import Rebuild, marked, rebuild_program, replaced_size

FIRST_LOOK = 20_000
REFINING_CALLS = 160_000
MARKED_CALLS = 20_000
_PILOT = 101  # parents drawn first, only to learn their middle size
_BATCH, _BATCH_POINTS = 1000, 100_000
_GROUPS = 3


def check_fairness(
    operator: Operator,
    tolerance: float = 0.02,
    *,
    parents: Any = None,
    error_rate: float = 0.01,
    max_calls: int = MAX_CALLS,
    seed: int = 0,
    by_subtree: bool = True,
    rebuild: Rebuild | None = None,
) -> Report:
    """Test whether children are, on average, within `tolerance` points of their parent's size.

    `operator` is a function of `(parent, rng)` or `(receiver, donor, rng)`. `parents` is a list to
    draw from, a function of `rng` that makes one, or `Parents`; random Push code by default. They
    may be programs, trees with `.size` and `.nodes`, or genomes with a length. For trees other
    than Push's, the table by subtree size needs `rebuild(tree, nodes)`, a like tree of those nodes.

    A verdict of fair or unfair is wrong in at most about `error_rate` of checks.
    """
    subject = Subject(operator)
    source = random_parents() if parents is None else Parents.of(parents)
    tolerance = real(1e-9, 1e9)("tolerance", tolerance)
    error_rate = real(1e-12, 0.5)("error_rate", error_rate)
    looks = _looks(whole_number("max_calls", max_calls, 100, 10**10))
    seed = whole_number("seed", seed, 0, 2**63 - 1)
    draws, rng = np.random.default_rng(seed).spawn(2)
    pilot = [source.draw(draws, 1)[0] for _ in range(_PILOT)]
    middle = _middle_size(pilot)
    step = int(np.clip(_BATCH_POINTS // (middle + 1), 1, _BATCH))

    # Each look at each group has its share of the error rate, so stopping early is sound.
    each_look = error_rate / len(looks)
    tallies: dict[str, Tally] = {}
    by_parent, calls = Bands(), 0
    for look in looks:
        for batch in _batches(source, subject.arity, look - calls, step, draws):
            sizes = [np.array([size_of(parent) for parent in column]) for column in batch]
            children = [size_of(subject.child(pair, rng)) for pair in zip(*batch, strict=True)]
            changes = np.array(children) - sizes[0]
            by_parent.add(sizes[0], changes)
            for name, members in _groups(sizes, middle).items():
                tallies.setdefault(name, Tally()).add(changes[members])
        calls = look
        groups = tuple(
            tally.estimate(name, each_look / _GROUPS)
            for name, tally in tallies.items()
            if tally.calls
        )
        if joint_verdict(groups, tolerance) != INCONCLUSIVE and _precise(groups[0], tolerance):
            break

    rebuild = rebuild_program if isinstance(pilot[0], Program) else rebuild
    subtrees = Bands()
    if by_subtree and rebuild:
        for batch in _batches(source, subject.arity, min(calls, MARKED_CALLS), step, draws):
            subtrees.add(*_marked_calls(subject, batch, rebuild, rng))
    tables = groups, by_parent.estimates(each_look), subtrees.estimates(error_rate)
    return Report(subject.name, source.description, tolerance, error_rate, seed, *tables)


def _looks(max_calls: int) -> list[int]:
    """Give the numbers of calls after which the test may stop: each twice the last."""
    looks = [min(FIRST_LOOK, max_calls)]
    while looks[-1] < max_calls:
        looks.append(min(2 * looks[-1], max_calls))
    return looks


def _middle_size(pilot: list[Any]) -> int:
    try:
        return int(np.median([size_of(parent) for parent in pilot]))
    except TypeError:
        raise PushError("each parent must be a program, a tree or a genome with a length") from None


def _batches(
    source: Parents, arity: int, calls: int, step: int, rng: Rng
) -> Iterator[list[list[Any]]]:
    """Draw the parents for so many calls: a list of first parents, and for crossover one of
    donors.
    """
    for done in range(0, calls, step):
        yield [source.draw(rng, min(step, calls - done)) for _ in range(arity)]


def _groups(sizes: list[Sizes], middle: int) -> dict[str, NDArray[np.bool_]]:
    """Group calls by their parents alone. Growth in one group must not hide shrinking in another.

    Growth in one group must not hide shrinking in another.
    """
    first, donor = sizes[0], sizes[-1]
    if len(sizes) == 1:
        kinds = {f"parents up to {middle}": first <= middle}
        kinds[f"parents over {middle}"] = first > middle
    else:
        kinds = {"donor larger": donor > first, "donor smaller": donor < first}
    return {"all parents": np.ones(len(first), bool)} | kinds


def _precise(overall: Estimate, tolerance: float) -> bool:
    """Tell whether the bias is measured well enough to quote, or as well as is worth waiting
    for.
    """
    close = overall.margin <= max(2.5 * tolerance, 0.05 * abs(overall.mean_change))
    return close or overall.calls >= REFINING_CALLS


def _marked_calls(
    subject: Subject, batch: list[list[Any]], rebuild: Rebuild, rng: Rng
) -> tuple[Sizes, Sizes]:
    """Give the size of each subtree that was replaced, and the change."""
    rows = []
    for first, *donor in zip(*batch, strict=True):
        parent = marked(first, rebuild)
        try:
            child = subject.child((parent, *donor), rng)
        except PushError as error:
            advice = "the leaves were marked for the table by subtree size"
            raise PushError(f"{error} ({advice}; by_subtree=False leaves it out)") from error
        rows.append((replaced_size(parent, child), child.size - parent.size))
    sizes, changes = np.array(rows).T
    return sizes, changes
