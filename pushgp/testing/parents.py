"""Where the parents in a fairness check come from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.dialects.parsing import as_program
from push.errors import PushError, whole_number
from push.language.opcodes import LIST
from push.language.program import Program
from push.language.tree import Nodes
from pushgp.core.keys import Rng
from pushgp.testing.estimates import Sizes
from pushgp.trees.settings import MAX_SIZE
from pushgp.variation.random_programs import Entries, random_nodes


@dataclass(frozen=True)
class Parents:
    """A source of parents for a fairness check.

    `draw(rng, count)` gives a list of independent parents, and `description` names them in reports.
    """

    description: str
    draw: Callable[[Rng, int], list[Any]]

    @classmethod
    def of(cls, source: Any, description: str | None = None) -> "Parents":
        """Make parents from a function of `rng` that makes one, or from a collection of them."""
        if isinstance(source, Parents):
            return source
        if callable(source):
            return cls(
                description or f"made by {getattr(source, '__name__', 'a function')}",
                lambda rng, count: [_made(source, rng) for _ in range(count)],
            )
        listed = isinstance(source, Iterable) and not isinstance(source, str)
        pool = [_parsed(parent) for parent in source] if listed else []
        if not pool:
            raise PushError(
                "parents must be a non-empty list, or a function of rng that makes one; "
                "for a problem's programs, give testing.evolved_parents(problem)"
            )
        return cls(
            description or f"drawn from the {len(pool):,} given",
            lambda rng, count: [pool[at] for at in rng.integers(len(pool), size=count).tolist()],
        )


def random_parents(max_size: int = 50, *, dialect: str = "push1", atoms: Entries = None) -> Parents:
    """Draw fresh random code for each call, with a size that is uniform from 1 to `max_size`."""
    max_size = whole_number("max_size", max_size, 1, MAX_SIZE)

    def draw(rng: Rng, count: int) -> list[Any]:
        sizes = rng.integers(1, max_size + 1, count)
        return _programs(random_nodes(sizes, rng, dialect, atoms), sizes, dialect)

    return Parents(f"random {dialect} code of 1 to {max_size} points", draw)


def random_genomes(max_size: int = 50, *, dialect: str = "push1", atoms: Entries = None) -> Parents:
    """Draw as `random_parents` does, but make each parent a flat list of atoms."""
    max_size = whole_number("max_size", max_size, 1, MAX_SIZE)

    def draw(rng: Rng, count: int) -> list[Any]:
        sizes = rng.integers(1, max_size + 1, count)
        nodes = random_nodes(np.ones(sizes.sum(), np.int64), rng, dialect, atoms)
        roots = sizes.cumsum() - sizes
        nodes["op"][roots], nodes["size"][roots], nodes["value"][roots] = LIST, sizes, 0
        return _programs(nodes, sizes, dialect)

    return Parents(f"random flat {dialect} genomes of 0 to {max_size - 1} genes", draw)


def evolved_parents(
    problem: Any = "sextic", *, runs: int = 4, generations: int = 25, seed: int = 0, **settings: Any
) -> Parents:
    """Pool the last generations of some runs. `settings` are those of `pushgp.evolve`."""
    from pushgp.run import Run

    pool = []
    settings = {"generations": generations, "stop_when_solved": False} | settings
    for index in range(whole_number("runs", runs, 1, 1000)):
        run = Run(problem, seed=seed + index, **settings)
        for _ in run:
            pass
        pool += run.programs()
    origin = f"generation {len(run.history) - 1} of {runs} runs on {run.problem.name}"
    return Parents.of(pool, f"drawn from the {len(pool):,} programs in {origin}")


def _programs(nodes: Nodes, sizes: Sizes, dialect: str) -> list[Program]:
    language, bounds = dialect_named(dialect), pairwise([0, *sizes.cumsum().tolist()])
    return [Program(nodes[start:end], language) for start, end in bounds]


def _made(make: Callable[[Rng], Any], rng: Rng) -> Any:
    try:
        return _parsed(make(rng))
    except Exception as error:
        raise PushError(f"drawing a parent raised {type(error).__name__}: {error}") from error


def _parsed(parent: Any) -> Any:
    return as_program(parent) if isinstance(parent, str) else parent
