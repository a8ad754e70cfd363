"""One problem in each system, with an oracle for the errors that does not use the run."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pytest

import cgp
import push
import pushgp

X = np.arange(-15.0, 15.0)
Y = X**3 + 7 * X + 5
SMALL = {"population": 60, "generations": 4, "seed": 1, "stop_when_solved": False}


class System(NamedTuple):
    package: Any
    problem: Callable  # of the outputs
    answers: Callable  # of a run and a program, with NaN for none
    no_answer: float
    square: str
    solution: str
    settings: dict

    def run(self, outputs=Y, **settings):
        return self.package.Run(self.problem(outputs), **SMALL | self.settings | settings)

    def evolve(self, **settings):
        return self.package.evolve(self.problem(Y), **SMALL | self.settings | settings)

    def errors(self, run, program, rows=slice(None), outputs=Y):
        return np.nan_to_num(abs(self.answers(run, program) - outputs), nan=self.no_answer)[rows]


def _push_answers(run, program):
    answers = push.run_cases(program, X[:, None], "float", **vars(run.options))
    return answers.filled(np.nan)[0]


def _push(**settings):
    return System(
        pushgp,
        lambda outputs: pushgp.Problem(X, outputs),
        _push_answers,
        1e12,
        "(in1 in1 float_mult)",
        "(in1 in1 float_mult 7.0 float_add in1 float_mult 5.0 float_add)",
        {"dialect": "clojush", "simplification_steps": 0, "max_size": 30, **settings},
    )


SYSTEMS = {
    "push": _push(),
    "plushy": _push(mutation="umad", crossover="alternation"),
    "cgp": System(
        cgp,
        lambda outputs: cgp.Problem(X, outputs, "x"),
        lambda run, tree: tree.predict(X),
        np.inf,
        "x*x",
        "(x*x + 7)*x + 5",
        {"initial_depth": (1, 3), "max_size": 40},
    ),
}
every_system = pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)


def finished(run):
    for _ in run:
        pass
    return run
