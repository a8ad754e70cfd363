"""Keeping the ancestors of the best individual."""

from typing import Any, NamedTuple

import numpy as np

from pushgp.core.best import Candidate, Individual
from pushgp.core.loop import Observer
from pushgp.core.objective import Batch
from pushgp.core.representation import Representation
from pushgp.core.user_functions import Errors, Indices


class _Ancestors(NamedTuple):
    """The members of one past generation that still have descendants."""

    indices: Indices  # in that generation, in order
    parents: Indices
    operators: np.ndarray
    errors: Errors
    genomes: Batch

    def only(self, indices: Indices, representation: Representation) -> "_Ancestors":
        """Keep only some of these individuals."""
        places = self.indices.searchsorted(indices)
        genomes = representation.join([self.genomes[places]])
        return _Ancestors(
            indices, self.parents[places], self.operators[places], self.errors[places], genomes
        )


class Lineage(Observer):
    """An observer that keeps each past individual for as long as it has descendants."""

    def __init__(self) -> None:
        self._generations: list[_Ancestors] = []

    def before_generation(self, run: Any) -> None:
        """Add the last generation, now that no migrant can join it, and forget dead branches."""
        past = run.population
        if past is None or past.number < len(self._generations):
            return
        columns = past.parents, past.operators, past.total_errors, past.genome_batch
        self._generations.append(_Ancestors(np.arange(len(past)), *columns))
        for number in range(past.number, 0, -1):
            wanted = self._generations[number].parents.ravel()
            if number == run.best.generation:
                wanted = np.append(wanted, np.array(run.best.parents, np.int64))
            wanted = np.unique(wanted[wanted >= 0])
            before = self._generations[number - 1]
            if len(wanted) == len(before.indices):
                break
            self._generations[number - 1] = before.only(wanted, past.representation)

    def of(self, best: Candidate, representation: Representation) -> list[Individual]:
        """Give an individual's ancestors, the oldest first, and then the individual itself."""
        found, wanted = [best], set(best.parents)
        for number in range(best.generation - 1, -1, -1):
            kept = self._generations[number]
            places = kept.indices.searchsorted(sorted(wanted, reverse=True)).tolist()
            wanted = set()
            for place in places:
                parents = tuple(parent for parent in kept.parents[place].tolist() if parent >= 0)
                facts = str(kept.operators[place]), float(kept.errors[place]), kept.genomes[[place]]
                found.append(Candidate(number, int(kept.indices[place]), parents, *facts))
                wanted.update(parents)
        return [each.shown(representation) for each in reversed(found)]

    def state(self, representation: Representation) -> list[Any]:
        """Give the ancestors, for a checkpoint."""
        return [[*kept[:4], representation.store(kept.genomes)] for kept in self._generations]

    def restore(self, state: list[Any], representation: Representation) -> None:
        """Read back what `state` gave."""
        self._generations = [
            _Ancestors(indices, parents, operators, errors, representation.load(genomes))
            for indices, parents, operators, errors, genomes in state
        ]
