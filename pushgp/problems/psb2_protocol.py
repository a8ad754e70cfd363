"""PSB2's protocol: from a problem's declaration to the problem that a run works on."""

import dataclasses
from collections import defaultdict
from typing import Any

import numpy as np

from push.language.literals import literal_text
from push.language.state import Char
from pushgp.problems.atoms import gene_pool
from pushgp.problems.problem import Problem
from pushgp.problems.psb2 import DECLARATIONS
from pushgp.problems.psb2 import declaration as psb2

DEFAULTS = {
    "method": "lexicase",
    "dialect": "clojush",
    "population": psb2.POPULATION,
    "executions": psb2.EXECUTIONS,
    "max_size": psb2.GENOME_LIMIT,
    "initial_size": psb2.INITIAL_GENOME_LIMIT,
    "step_limit": psb2.STEP_LIMIT,
    "point_limit": psb2.POINT_LIMIT,
    "number_limit": 10**12,
    "simplification_steps": 5000,
}
_DRAWS = 100  # constants that stand for a generator of strings, vectors, characters or floats


def problem_of(declaration: psb2.Declaration) -> Problem:
    """Give the problem, with its published gene pool and limits as defaults."""
    problem = Problem(
        **draw_cases(declaration.name, 0),
        name=declaration.name,
        error=declaration.error,
        penalty=declaration.penalty,
        tolerance=declaration.tolerance,
        length_penalty=declaration.length_penalty,
        input_types=declaration.inputs,
        output_types=declaration.outputs,
        draw=draw_cases,
    )
    stacks = ["printed" if name == "print" else name for name in declaration.stacks]
    atoms = gene_pool(
        problem, stacks, _constants(declaration), generators=_tag_generators(declaration)
    )
    return dataclasses.replace(problem, defaults=DEFAULTS | {"atoms": atoms})


def draw_cases(name: str, seed: int) -> dict[str, Any]:
    """Give a run's training and test cases, as fields of its problem."""
    declaration, rng = DECLARATIONS[name], np.random.default_rng(seed)
    training, test = declaration.training_inputs(rng), declaration.test_inputs(rng)
    return {
        "inputs": training,
        "outputs": [*map(declaration.answer, training)],
        "test_inputs": test,
        "test_outputs": [*map(declaration.answer, test)],
    }


def _tag_generators(declaration: psb2.Declaration) -> list[list[str]]:
    """Give the two generators of every published pool: one tags any of its types, and one
    recalls.
    """
    tagging = [f"tag_{name}" for name in declaration.stacks if name != "print"]
    return [
        [f"{name}_0..{name}_{psb2.TAGS - 1}" for name in names] for names in (tagging, ["tagged"])
    ]


def _constants(declaration: psb2.Declaration) -> dict[str, float]:
    """Give atoms and their weights. Each of the declaration's entries weighs 1 in all."""
    weights: dict[str, float] = defaultdict(float)
    rng = np.random.default_rng(0)
    for entry in declaration.constants:
        if isinstance(entry, range):
            weights[f"{entry[0]}..{entry[-1]}"] += 1
            continue
        values = [entry(rng) for _ in range(_DRAWS)] if callable(entry) else [entry]
        for value in values:
            weights[literal_text(Char(value) if isinstance(value, psb2.Char) else value)] += (
                1 / len(values)
            )
    return weights
