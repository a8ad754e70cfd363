"""Automatic simplification: random deletions, kept when no error changes.

The steps are those of Helmuth, McPhee, Pantridge and Spector (2017).
"""

from collections.abc import Callable, Iterator

import numpy as np

from push.language.opcodes import LIST
from push.language.tree import Nodes
from push.plumbing.workers import Workers
from pushgp.evaluation.referee import Referee

Rng = np.random.Generator
Step = Callable[[Nodes, Rng], Nodes]

_GENE_COUNTS = (1, 1, 1, 1, 1, 2, 2, 2, 3, 4)
_ATTEMPTS = 3  # on a large table, at a program that the panel's cases have not led astray


def without_genes(genome: Nodes, rng: Rng) -> Nodes:
    """A Plushy genome, less one to four genes."""
    return _without_points(genome, _GENE_COUNTS[rng.integers(len(_GENE_COUNTS))], rng)


def without_code(program: Nodes, rng: Rng) -> Nodes:
    """A program less one or two subtrees or, one time in five, less a pair of parentheses."""
    lists = np.flatnonzero(program["op"][1:] == LIST) + 1
    if len(lists) and rng.random() < 0.2:
        return _cut(program, lists[rng.integers(len(lists))], 1)
    return _without_points(program, int(rng.integers(1, 3)), rng)


def simplify(
    individual: Nodes,
    express: Callable[[Nodes], Nodes] | None,
    referee: Referee,
    steps: int,
    rng: Rng,
    workers: Workers,
) -> Iterator[Nodes]:
    """Ever smaller programs with the same error on each training case.

    With `express`, the individual is a genome. It is simplified first, and then its program.
    """
    original = express(individual) if express else individual
    wanted = None if referee.sees_all else referee.errors(original, None, workers)
    for _ in range(_ATTEMPTS):
        same, program = _test(original, referee, workers), original
        for step in (without_genes, without_code) if express else (without_code,):
            start, spell = (individual, express) if step is without_genes else (program, None)
            for program in _climb(start, step, spell, same, steps, rng):
                if wanted is None:
                    yield program
        if wanted is None:
            return
        changed = (referee.errors(program, None, workers) != wanted).any(axis=0)
        if not changed.any():
            yield program
            return
        referee.add(changed)


def _climb(
    nodes: Nodes,
    step: Step,
    express: Callable[[Nodes], Nodes] | None,
    same: Callable[[Nodes], bool],
    steps: int,
    rng: Rng,
) -> Iterator[Nodes]:
    program, refused = express(nodes) if express else nodes, set()
    for _ in range(steps):
        if len(nodes) == 1:
            return
        smaller = step(nodes, rng)
        if (digest := hash(smaller.tobytes())) not in refused:
            spelt = express(smaller) if express else smaller
            if len(spelt) <= len(program) and same(spelt):
                nodes, program = smaller, spelt
                yield program
            refused.add(digest)


def _test(original: Nodes, referee: Referee, workers: Workers) -> Callable[[Nodes], bool]:
    """Whether a program has the original's errors. Most that do not fail on the first few cases."""
    stages = [cases for cases in (referee.first_cases(), referee.panel) if cases is not None]
    wanted = [(cases, referee.errors(original, cases, workers)) for cases in stages]
    return lambda program: all(
        np.array_equal(referee.errors(program, cases, workers), errors) for cases, errors in wanted
    )


def _without_points(nodes: Nodes, count: int, rng: Rng) -> Nodes:
    for _ in range(count):
        if len(nodes) > 1:
            point = int(rng.integers(1, len(nodes)))
            nodes = _cut(nodes, point, nodes["size"][point])
    return nodes


def _cut(nodes: Nodes, point: int, count: int) -> Nodes:
    """A copy without `count` nodes from `point` on, whose ancestors have shrunk to match."""
    rest = bytearray().join([nodes[:point].tobytes(), nodes[point + count :].tobytes()])
    kept = np.frombuffer(rest, nodes.dtype)
    sizes = kept["size"][:point]
    sizes[np.arange(point) + sizes > point] -= count
    return kept
