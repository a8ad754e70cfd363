"""Running Push programs as agents, and scoring the states that they leave."""

from contextlib import suppress

from push.dialects import Dialect
from push.language.options import Options
from push.runtime.agents import AgentMachine, uses_of
from push.runtime.runner import Cancelled, borrowed
from pushgp.core.user_functions import Errors, Indices
from pushgp.problems.agents.objective import AgentObjective
from pushgp.problems.agents.operations import KINDS
from pushgp.problems.agents.problem import AgentProblem
from pushgp.problems.agents.simulation import Stage
from pushgp.trees.forest import Forest


class PushEpisodes(AgentObjective):
    """The objective of an agent in Push. Each time step starts with empty stacks."""

    def __init__(self, problem: AgentProblem, dialect: Dialect, options: Options) -> None:
        super().__init__(problem)
        output = KINDS.index(problem.output) if problem.output else None
        self._machine = AgentMachine(dialect, options, uses_of(problem.words, dialect), output)

    def run(
        self, stage: Stage, programs: Forest, cases: Indices, seed: int, errors: Errors
    ) -> bool:
        # The workers raise in their turn, once all of them have stopped.
        with suppress(Cancelled), borrowed(stage.stop) as runner:
            batch = programs.nodes, programs.roots
            return self._machine.run(runner, stage.world, batch, cases, seed, errors)
        return False
