"""What a kind of individual must offer in order to evolve.

Methods take and give whole batches, so that they can be compiled or vectorised. A batch is anything
that has a length and can be indexed by an array of indices. A NumPy array with a row for each
individual is one, and the defaults here suit it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pushgp.core.keys import Rng
from pushgp.core.objective import Batch
from pushgp.core.result import OperatorTally
from pushgp.core.user_functions import Errors, Indices
from pushgp.core.validation_cases import ValidationCases

Item: TypeAlias = Any  # one program or genome, as a user holds it


@dataclass
class Offspring:
    """The children that `Representation.vary` has made. Only `genomes` is needed."""

    genomes: Batch
    tallies: Mapping[str, OperatorTally] = field(default_factory=dict)  # by operator
    made_by: Indices | None = None  # for each child, its operator's place among the tallies
    unchanged: NDArray[np.bool_] | None = None  # a copy of its first parent is not scored again
    errors: Errors | None = None  # totals on all the cases that breeding found; NaN for unknown


class Representation(ABC):
    """A kind of individual: how to make random ones, and how to make children.

    A *genome* is what is inherited, and a *program* is what is scored. They are the same thing
    unless `express` says otherwise.
    """

    parent_count = 2  # how many parents are selected for each child: 1 or 2
    ties_go_to_smaller = False  # otherwise a generation's best is the first with the lowest error

    @abstractmethod
    def create(self, count: int, rng: Rng) -> Batch:
        """Make `count` random genomes."""

    @abstractmethod
    def vary(self, genomes: Batch, parents: Indices, rng: Rng) -> Offspring:
        """Make a child for each row of `parents`, which holds two indices into `genomes`.

        Set a row's second index to -1 if the child has only one parent.
        """

    def express(self, genomes: Batch) -> Batch:
        """Turn genomes into the programs that they stand for."""
        return genomes

    def program(self, programs: Batch, index: int) -> Item:
        """Give one of a batch of programs as a user holds it."""
        return programs[[index]][0]

    def genome(self, genomes: Batch, index: int) -> Item:
        """Give one of a batch of genomes as a user holds it."""
        return self.program(genomes, index)

    def read_genomes(self, items: Sequence[Item]) -> Batch:
        """Make a batch of genomes from a user's seeds or migrants."""
        return np.array(items)

    def read_programs(self, items: Sequence[Item]) -> Batch:
        """Make a batch of programs from those that a user wants scored."""
        return self.express(self.read_genomes(items))

    def spelt(self, genomes: Batch) -> tuple[Any, ...]:
        """Give genomes as plain values that a run folder can hold, and `read_genomes` takes
        back.
        """
        return tuple(genomes.tolist())

    def join(self, batches: Sequence[Batch]) -> Batch:
        """Copy some batches into one."""
        return np.concatenate(batches)

    def sizes(self, programs: Batch) -> Indices:
        """Give the size of each program."""
        return np.array([np.size(program) for program in programs])

    def first_equals(self, programs: Batch) -> Indices:
        """Give, for each program, the index of the first one that is the same."""
        _, firsts, groups = np.unique(programs, axis=0, return_index=True, return_inverse=True)
        return firsts[groups.ravel()]

    def simplify(
        self, genome: Batch, cases: ValidationCases, steps: int, rng: Rng
    ) -> Iterator[Batch]:
        """Yield ever smaller programs with the errors of `genome`. Each is a batch of one."""
        return iter(())

    def take_over(self, previous: Self, held: Sequence[Batch]) -> None:  # noqa: B027 - it is optional
        """Go on from the representation of the same run before its settings changed.

        Raise a `PushError` if the genomes that the run has `held` do not suit the new settings.
        """

    def store(self, genomes: Batch) -> Any:
        """Turn genomes into JSON values and NumPy arrays, for a checkpoint."""
        return genomes

    def load(self, stored: Any) -> Batch:
        """Read back what `store` gave. Raise a `ValueError` if it is damaged."""
        return stored

    def state(self) -> dict[str, Any]:
        """Give whatever the representation has learnt, for a checkpoint."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:  # noqa: B027 - it is optional
        """Read back what `state` gave."""
