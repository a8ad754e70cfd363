"""What the objectives of an agent share, whether its programs are Push or trees."""

import copy
from functools import cached_property
from typing import Any

import numpy as np

from push.errors import whole_number
from push.plumbing.workers import Workers, current_workers, in_parts
from pushgp.core.objective import Batch, Objective, Scores
from pushgp.core.result import PICTURE
from pushgp.core.user_functions import Errors, Indices
from pushgp.problems.agents.episode import Episode
from pushgp.problems.agents.problem import AgentProblem
from pushgp.problems.agents.simulation import Simulation, Stage


class AgentObjective(Objective):
    """The errors of programs in their episodes. A subclass knows how to run one kind of program."""

    may_change = False

    def __init__(self, problem: AgentProblem) -> None:
        super().__init__(case_count=problem.cases)
        self.problem = problem
        self.simulation = Simulation.of(problem)
        self.numbers = problem.case_numbers()

    def stage(self, programs: Batch, recording: bool) -> Stage:
        """Make a world for this thread, in which those programs can run."""
        return Stage(self.simulation, recording=recording)

    def run(self, stage: Stage, programs: Batch, cases: Indices, seed: int, errors: Errors) -> bool:
        """Fill in `errors[program, case]`, and return whether any program drew a random number."""
        raise NotImplementedError

    @cached_property
    def test(self) -> "AgentObjective | None":  # type: ignore[override]
        """The same objective on the cases that are held out."""
        if not self.problem.test_cases:
            return None
        test = copy.copy(self)
        numbers = self.problem.case_numbers(held_out=True)
        vars(test).update(numbers=numbers, case_count=len(numbers), test=None)
        return test

    def score(self, programs: Batch, cases: Indices | None, seed: int, by_case: bool) -> Scores:
        numbers = self.numbers if cases is None else self.numbers[cases]
        firsts = programs.first_equals()  # Copies are common, and each is run only once.
        is_first = firsts == np.arange(len(firsts))
        programs = programs[is_first]
        errors = np.empty((len(programs), len(numbers)))
        drew = []
        # A simulation in Python holds the GIL, and need not be safe to call from two threads.
        workers = current_workers() if self.simulation.compiled else Workers(1)

        def work(part: range) -> None:
            some = slice(part.start, part.stop)
            stage = self.stage(programs[some], False)
            stage.stop = workers.stop
            drew.append(self.run(stage, programs[some], numbers, seed, errors[some]))

        with workers:
            if errors.size:
                in_parts(work, len(programs), len(numbers) * self.problem.time_steps)
        errors = errors[(is_first.cumsum() - 1)[firsts]]
        return Scores(errors.sum(axis=1), errors, not any(drew))

    def replay(self, program: Batch, case: int, seed: int) -> Episode:
        """Run a batch of one program in one case, in Python, and keep all that happens."""
        case = whole_number("case", case, 0, len(self.simulation.starts) - 1)
        stage = self.stage(program, True)
        errors = np.empty((1, 1))
        self.run(stage, program, np.array([case]), seed, errors)
        return stage.episode(float(errors[0, 0]))

    def extras(self, program: Batch, seed: int) -> dict[str, Any]:
        """Give what a result keeps for reports: a drawing of its program in the first case."""
        return {PICTURE: self.replay(program, 0, seed).to_svg()} if self.problem.draw else {}
