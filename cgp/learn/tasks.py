"""What trees make of a table: logic if it is all Booleans, and otherwise regression."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cgp.learn.model import TYPES, labels_for
from cgp.problems import Problem
from push.errors import PushError
from pushgp.learn.examples import Examples, Rows

SCORED_ROWS, BOOLEAN_ROWS = 1024, 65_536  # what each tree of each generation is run on

_LOGIC = {"generations": 200, "max_size": 200}
_REGRESSION = {
    "generations": 1000,
    "max_size": 60,
    "initial_depth": (1, 4),
    "mutation_depth": (0, 2),
    "tournament_size": 5,
}
_RATES = {"crossover_rate": 0.6, "mutation_rate": 0.35}


def is_logic(rows: Rows) -> bool:
    """It refuses a table that trees cannot take."""
    if len(rows.targets) > 1:
        raise PushError(f"a tree has one target, not {len(rows.targets)}; give one --target")
    for column in (columns := [*rows.inputs, *rows.targets]):
        if column.type not in TYPES:
            # Were the target ignored, another column would quietly take its place.
            flag = shlex.quote(f"{column.name}=ignore")
            advice = "another --target" if column is rows.targets[0] else f"--type {flag}"
            raise PushError(
                f"column {column.name!r} is a {column.type}, and trees take numbers and "
                f"Booleans; give {advice}, or use `pushgp evolve`"
            )
    return all(column.type == "boolean" for column in columns)


def usual_settings(rows: Rows, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that suit the table. The rates are a pair, so giving one leaves out both."""
    if is_logic(rows):
        return dict(_LOGIC)
    return _REGRESSION | (_RATES if all(given.get(name) is None for name in _RATES) else {})


def problem_of(rows: Rows, functions: Any, wanted: Any = None) -> Problem:
    """`wanted` stands in for the target's values."""
    names, logic = labels_for(column.name for column in rows.inputs), is_logic(rows)
    inputs = np.array([column.values for column in rows.inputs], bool if logic else float).T
    wanted = rows.targets[0].values if wanted is None else wanted
    if logic:
        return Problem(inputs, wanted, names, functions or "and or not if xor")
    functions = functions or "+ - * / sqrt log sin cos min max"
    return Problem(inputs, wanted, names, functions, (-5.0, 5.0), "scaled")


def sampled_problem(examples: Examples) -> Problem:
    """For as many of the training rows as a run on the table scores."""
    rows = examples.train.sample(BOOLEAN_ROWS if is_logic(examples.train) else SCORED_ROWS)
    return replace(problem_of(rows, examples.functions), name=examples.name)
