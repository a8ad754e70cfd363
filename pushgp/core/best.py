"""Finding each generation's best individual, and keeping the best so far."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pushgp.core.objective import Batch
from pushgp.core.population import Population
from pushgp.core.representation import Item, Representation
from pushgp.core.user_functions import Indices
from pushgp.core.validation_cases import FEW_CASES, ValidationCases

_FINALISTS = 3  # those with the least error on a sample, besides all that have none


@dataclass(frozen=True)
class Individual:
    """One individual, and where it came from."""

    generation: int
    index: int  # in its generation
    parents: tuple[int, ...]  # their indices in the generation before
    operator: str
    error: float
    size: int
    program: Item
    genome: Item


class Candidate(NamedTuple):
    """An individual in the form that the run keeps."""

    generation: int
    place: int
    parents: tuple[int, ...]
    operator: str
    error: float
    genome: Batch  # of one
    told: bool = False  # whether its error came through `tell`, and is not the objective's

    @classmethod
    def of(cls, population: Population, index: int, error: float) -> "Candidate":
        """Copy one individual out of a population."""
        parents = tuple(parent for parent in population.parents[index].tolist() if parent >= 0)
        made_by = 0 if population.made_by is None else population.made_by[index]
        genome = population.representation.join([population.genome_batch[[index]]])
        return cls(
            population.number, index, parents, population.operator_names[made_by], error, genome
        )

    def shown(self, representation: Representation) -> Individual:
        """Give the individual as users see it."""
        program = representation.express(self.genome)
        size = int(representation.sizes(program)[0])
        items = representation.program(program, 0), representation.genome(self.genome, 0)
        return Individual(*self[:5], size, *items)


@dataclass(frozen=True)
class BestTracker:
    """The first individual to reach the lowest training error.

    Errors on different samples of cases cannot be compared. So under down-sampling, a generation's
    most promising individuals are scored on the validation cases, and 0 always means that there is
    no error on any training case.
    """

    validation: ValidationCases
    best: Candidate | None = None

    def after(self, population: Population) -> tuple["BestTracker", int, float]:
        """Look at a scored generation.

        Gives the new tracker, and the generation's best and its error.
        """
        best = self.best
        if population.sample is None:
            index = _least(population)
            error = float(population.total_errors[index])
            if best and self.validation.objective.may_change and not best.told:
                best = self.rescored(population.representation).best
        else:
            index, error = self._validated(population)
            if best and (self.validation.objective.may_change or not self.validation.complete):
                best = self._estimated(best, population.representation)
        if best is None or error < best.error:
            best = Candidate.of(population, index, error)
            if population.told and population.sample is None:
                best = best._replace(told=not are_own_errors(population, np.array([index])))
        return self if best is self.best else replace(self, best=best), index, error

    def rescored(self, representation: Representation) -> "BestTracker":
        """Score the best so far again, on all the training cases."""
        if self.best is None:
            return self
        error = self.validation.totals(representation.express(self.best.genome), None)[0]
        return replace(self, best=self.best._replace(error=float(error), told=False))

    def _estimated(self, best: Candidate, representation: Representation) -> Candidate:
        """Score the best so far on the validation cases, which may have grown."""
        program = representation.express(best.genome)
        total = self.validation.totals(program, self.validation.cases)[0] * self.validation.scale
        return best._replace(error=float(total)) if total or self.validation.complete else best

    def _validated(self, population: Population) -> tuple[int, float]:
        """Give the best individual of a down-sampled generation, and its training error."""
        validation, programs = self.validation, population.program_batch
        finalists = self._finalists(population)
        totals = validation.totals(programs[finalists], validation.cases)
        refuted: dict[int, float] = {}
        while not validation.complete and totals.min() == 0:
            place = int(totals.argmin())
            errors = validation.errors(programs[finalists[[place]]], None)
            if not errors.any():
                break
            validation.add(errors.any(axis=0))
            refuted[place] = errors.sum() / validation.scale
            totals = validation.totals(programs[finalists], validation.cases)
            for place, total in refuted.items():  # one that draws random numbers may pass now
                totals[place] = totals[place] or total
        return int(finalists[totals.argmin()]), float(totals.min()) * validation.scale

    def _finalists(self, population: Population) -> Indices:
        """Choose the distinct individuals that are worth scoring on the validation cases."""
        validation, programs, totals = (
            self.validation,
            population.program_batch,
            population.total_errors,
        )
        distinct = np.unique(population.representation.first_equals(programs))
        ranked = distinct[np.argsort(totals[distinct], kind="stable")]
        perfect = ranked[_FINALISTS:][totals[ranked[_FINALISTS:]] == 0]
        if len(perfect):  # most of them fail where the best so far does, so try those cases first
            leader = (
                population.representation.express(self.best.genome)
                if self.best
                else programs[ranked[:1]]
            )
            failed = validation.errors(leader, validation.cases).any(axis=0)
            if failed.any():
                hard = validation.rows[np.flatnonzero(failed)[:FEW_CASES]]
                perfect = perfect[validation.totals(programs[perfect], hard) == 0]
        return np.append(ranked[:_FINALISTS], perfect)


def are_own_errors(population: Population, indices: Indices) -> bool:
    """Tell whether the errors that some individuals were told are those that the objective
    gives.
    """
    if not population.objective.can_score:
        return False
    programs = population.program_batch[indices]
    own = population.objective.score(programs, population.sample, population.seed, False)
    return np.allclose(own.totals, population.total_errors[indices], rtol=1e-9, atol=0)


def _least(population: Population) -> int:
    totals = population.total_errors
    if not population.representation.ties_go_to_smaller:
        return int(totals.argmin())
    tied = np.flatnonzero(totals == totals.min())
    return int(tied[population.representation.sizes(population.program_batch)[tied].argmin()])
