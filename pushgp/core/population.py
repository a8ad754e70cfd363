"""One generation, as users and plug-ins see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from push.errors import PushError
from pushgp.core.objective import Batch, Cases, Objective, Scores
from pushgp.core.representation import Item, Representation
from pushgp.core.user_functions import Errors, Indices


class Items(Sequence[Item]):
    """The programs or the genomes of a population. Each is made only when it is read.

    A slice, a list of indices or a mask gives another such sequence.
    """

    def __init__(self, batch: Batch, item: Callable[[Batch, int], Item]) -> None:
        self.batch = batch
        self.item = item

    def __len__(self) -> int:
        return len(self.batch)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> "Items": ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int | np.integer):
            return self.item(self.batch, range(len(self))[index])
        return Items(self.batch[np.arange(len(self))[index]], self.item)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} individuals>"


@dataclass(frozen=True, eq=False, repr=False)
class Population:
    """The individuals of one generation. It never changes, so it is safe to keep.

    Whatever the run itself did not need, such as the errors by case under tournament selection,
    is worked out when it is first read.
    """

    number: int  # of the generation
    parents: Indices  # [individual, 2]: indices in the generation before, or -1 for none
    representation: Representation
    objective: Objective
    genome_batch: Batch
    program_batch: Batch
    sample: Cases = None
    seed: int = 0  # for programs that draw random numbers
    made_by: Indices | None = None  # for each individual, a place in `operator_names`
    operator_names: Sequence[str] = ("random",)
    scores: Scores | None = None
    told: bool = field(default=False)  # whether the scores came from outside, through `tell`

    def __post_init__(self) -> None:
        for array in (self.parents, self.sample, *(self.scores or ())[:2]):
            if array is not None:
                array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.parents)

    def __repr__(self) -> str:
        return f"<generation {self.number}, of {len(self):,} individuals>"

    @property
    def programs(self) -> Items:
        """The programs, as a sequence."""
        return Items(self.program_batch, self.representation.program)

    @property
    def genomes(self) -> Items:
        """The genomes, as a sequence. They are the programs unless the genome is Plushy."""
        return Items(self.genome_batch, self.representation.genome)

    @property
    def cases(self) -> Indices:
        """The row numbers of the cases that this generation met."""
        return np.arange(self.objective.case_count) if self.sample is None else self.sample

    @property
    def total_errors(self) -> Errors:
        """Each individual's error, summed over the cases that this generation met."""
        if self.scores is None:
            raise PushError(f"generation {self.number} has no errors until `tell` is called")
        return self.scores.totals

    @cached_property
    def errors(self) -> Errors:
        """The errors by [individual, case]. Each further output adds a column for each case."""
        errors = self.scores and self.scores.by_case
        if errors is None:
            errors = self.objective.score(self.program_batch, self.sample, self.seed, True).by_case
            assert errors is not None
            errors.flags.writeable = False
        return errors

    @cached_property
    def outputs(self) -> Any:
        """The programs' answers, in the shape of `errors`. A missing answer is masked."""
        return self.objective.outputs(self.program_batch, self.sample, self.seed)

    @property
    def sizes(self) -> Indices:
        """The size of each program."""
        return np.array(self.representation.sizes(self.program_batch))

    @property
    def operators(self) -> NDArray[np.str_]:
        """What made each individual: an operator's name, "random", "initial", "elite" or
        "migrant".
        """
        places = np.zeros(len(self), np.int64) if self.made_by is None else self.made_by
        return np.array(self.operator_names)[places]

    def with_replaced(self, indices: Indices, genomes: Batch, origin: str) -> "Population":
        """Make a copy with other genomes at some indices. It has no scores."""
        order = np.arange(len(self))
        order[indices] = len(self) + np.arange(len(indices))
        joined = self.representation.join([self.genome_batch, genomes])[order]
        parents = self.parents.copy()
        parents[indices] = -1
        made_by = np.zeros(len(self), np.int64) if self.made_by is None else self.made_by.copy()
        made_by[indices] = len(self.operator_names)
        return replace(
            self,
            parents=parents,
            genome_batch=joined,
            program_batch=self.representation.express(joined),
            made_by=made_by,
            operator_names=(*self.operator_names, origin),
            scores=None,
        )
