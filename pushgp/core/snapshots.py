"""A population and the best so far, as values that a checkpoint can hold.

Compiled code trusts its arrays, so everything that is read back is checked first.
"""

from typing import Any

import msgspec
import numpy as np

from pushgp.core.best import BestTracker, Candidate
from pushgp.core.objective import Objective, Scores
from pushgp.core.population import Population
from pushgp.core.representation import Representation
from pushgp.core.stored_data import checked_array
from pushgp.core.validation_cases import ValidationCases

_ANY_INDEX = 2**62


def population_state(population: Population) -> dict[str, Any]:
    """Give a scored population as JSON values and NumPy arrays."""
    assert population.scores is not None
    return {
        "genomes": population.representation.store(population.genome_batch),
        "parents": population.parents + 1,  # so that no number is negative
        "made_by": population.made_by,
        "operator_names": list(population.operator_names),
        "sample": population.sample,
        "seed": population.seed,
        "totals": population.scores.totals,
        "by_case": population.scores.by_case,
        "told": population.told,
    }


def restored_population(
    state: dict[str, Any], number: int, representation: Representation, objective: Objective
) -> Population:
    """Read back what `population_state` gave. Without totals, the population has no scores."""
    genomes = representation.load(state["genomes"])
    names = msgspec.convert(state["operator_names"], list[str])

    def array(name: str, kind: type, shape: tuple[int | None, ...], most: float) -> Any:
        if state[name] is None:
            return None
        if not state[name].size:
            raise ValueError(f"its {name} array is empty")
        return checked_array(state[name], kind, shape, most)

    count = len(genomes)
    totals = array("totals", float, (count,), np.inf)
    return Population(
        number=number,
        parents=array("parents", np.int64, (count, 2), _ANY_INDEX) - 1,
        representation=representation,
        objective=objective,
        genome_batch=genomes,
        program_batch=representation.express(genomes),
        sample=array("sample", np.int64, (None,), objective.case_count - 1),
        seed=int(state["seed"]) % 2**63,
        made_by=array("made_by", np.int64, (count,), len(names) - 1),
        operator_names=names,
        scores=None
        if totals is None
        else Scores(totals, array("by_case", float, (count, None), np.inf)),
        told=bool(state["told"]),
    )


def tracker_state(tracker: BestTracker, representation: Representation) -> dict[str, Any]:
    """Give the best so far as JSON values and NumPy arrays."""
    assert tracker.best is not None
    genome = representation.store(tracker.best.genome)
    counterexamples = tracker.validation.counterexamples
    return tracker.best._asdict() | {"genome": genome, "counterexamples": counterexamples}


def restored_tracker(
    state: dict[str, Any], validation: ValidationCases, representation: Representation
) -> BestTracker:
    """Read back what `tracker_state` gave."""
    last_case = validation.objective.case_count - 1
    validation.counterexamples = checked_array(
        state["counterexamples"], np.int64, (None,), last_case
    )
    best = msgspec.convert([state[name] for name in Candidate._fields], Candidate)
    genome = representation.load(best.genome)
    if len(genome) != 1 or not best.error >= 0:
        raise ValueError("its best individual is not one individual with an error")
    return BestTracker(validation, best._replace(genome=genome))
