"""Automatic simplification: random deletions, each kept if it changes no error."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from push.language.tree import Nodes
from pushgp.core.keys import Rng
from pushgp.core.validation_cases import FEW_CASES, ValidationCases
from pushgp.trees.forest import Forest

_ATTEMPTS = 3  # on a large table, at a result that the validation cases have not led astray


class Stage(NamedTuple):
    """One way of shrinking.

    The first stage starts from the genome, and later ones from its program.
    """

    shrink: Callable[[Nodes, Rng], Nodes]
    express: Callable[[Forest], Forest] = lambda programs: programs


def simplify(
    genome: Forest, stages: Sequence[Stage], cases: ValidationCases, steps: int, rng: Rng
) -> Iterator[Forest]:
    """Yield ever smaller programs that have the genome's error on each training case."""
    original = Forest.joined([stages[0].express(genome)])
    wanted = None if cases.complete else cases.errors(original, None)
    for _ in range(_ATTEMPTS):
        has_same_errors, program = _comparison(original, cases), original
        for number, stage in enumerate(stages):
            start = program if number else genome
            for program in _climb(start, stage, has_same_errors, steps, rng):
                if wanted is None:
                    yield program
        if wanted is None:
            return
        changed = (cases.errors(program, None) != wanted).any(axis=0)
        if not changed.any():
            yield program
            return
        cases.add(changed)


def without_nodes(nodes: Nodes, point: int, count: int) -> Nodes:
    """Copy a tree without `count` nodes from `point` on, and shrink their ancestors to match."""
    rest = bytearray().join([nodes[:point].tobytes(), nodes[point + count :].tobytes()])
    kept = np.frombuffer(rest, nodes.dtype)
    sizes = kept["size"][:point]
    sizes[np.arange(point) + sizes > point] -= count
    return kept


def _climb(
    start: Forest, stage: Stage, accept: Callable[[Forest], bool], steps: int, rng: Rng
) -> Iterator[Forest]:
    nodes, size, tried = start.tree(0), stage.express(start).sizes[0], set()
    for _ in range(steps):
        if len(nodes) == 1:
            return
        smaller = stage.shrink(nodes, rng)
        if len(smaller) < len(nodes) and (digest := hash(smaller.tobytes())) not in tried:
            tried.add(digest)
            program = stage.express(Forest.of([smaller]))
            if program.sizes[0] <= size and accept(program):
                nodes, size = smaller, program.sizes[0]
                yield Forest.joined([program])


def _comparison(original: Forest, cases: ValidationCases) -> Callable[[Forest], bool]:
    """Make a test for having the original's errors.

    Most programs fail it on the first few cases.
    """
    rows = cases.rows
    few = [rows[:: len(rows) // FEW_CASES]] if len(rows) > 4 * FEW_CASES else []
    wanted = [(some, cases.errors(original, some)) for some in (*few, cases.cases)]
    return lambda program: all(
        np.array_equal(cases.errors(program, some), errors) for some, errors in wanted
    )
