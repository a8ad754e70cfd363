"""The errors of trees that act in a simulation, as the objective of a run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from cgp.problems import AgentTrees
from cgp.trees.acting import PROGRAM, STEP, Actor, living_address, run_episodes, total_error
from cgp.trees.agent_labels import label_table
from cgp.trees.formula import Tree
from cgp.trees.functions import Function
from cgp.trees.language import Language
from pushgp.core.user_functions import Errors, Indices
from pushgp.problems.agents.objective import AgentObjective
from pushgp.problems.agents.problem import AgentProblem
from pushgp.problems.agents.simulation import Simulation, Stage
from pushgp.trees.forest import Forest

_MOST_TIME_STEPS = 2**20  # that a tree takes between checks for Ctrl-C


class TreeEpisodes(AgentObjective):
    """It runs batches of trees in which a node whose `op` is i has the label `labels[i]`."""

    compiled_error = staticmethod(total_error)

    def __init__(self, agent: AgentProblem, language: Language, labels: Indices) -> None:
        super().__init__(agent)
        table, self._further = label_table(agent, language)
        self._labels = table[labels]

    def stage(self, programs: Forest, recording: bool) -> Stage:
        return Stage(self.simulation, int(programs.sizes.max()), self._further, recording)

    def run(
        self, stage: Stage, programs: Forest, cases: Indices, seed: int, errors: Errors
    ) -> bool:
        count = max(1, _MOST_TIME_STEPS // self.problem.time_steps)
        for start in range(0, len(cases), count):
            if stage.stop and stage.stop.is_set():
                break
            actor = self._actor(stage, int(programs.sizes.max()), cases[start : start + count])
            found = np.empty((len(programs), len(actor.cases)))
            run_episodes(actor, programs.nodes, programs.roots, found)
            errors[:, start : start + count] = found
        return False

    def evaluator(self, largest: int) -> Actor:
        """Give what `compiled_error` needs for trees of up to that size, until the next call."""
        self._lent = Stage(self.simulation, largest, self._further)
        return self._actor(self._lent, largest, self.numbers)

    def _actor(self, stage: Stage, largest: int, cases: Indices) -> Actor:
        living = _living(self.simulation) if stage.kernels else 0
        return Actor(
            stage.world.ctypes.data,
            living,
            self._labels,
            np.empty(largest + 1, STEP),
            np.empty(1, PROGRAM),
            cases,
        )


@lru_cache(maxsize=16)
def _living(simulation: Simulation) -> int:
    assert simulation.compiled
    tests = [each.is_test for each in simulation.problem.operations]
    return living_address(simulation.compiled, tests)


def episodes_of(trees: Sequence[Tree], problem: AgentTrees) -> tuple[TreeEpisodes, Forest]:
    """Give the objective and the batch that run any trees of an agent, just as they are printed."""
    items = [tree.printed_items for tree in trees]
    functions = dict.fromkeys(item for each in items for item in each if isinstance(item, Function))
    language = replace(problem.language, functions=tuple(functions), constants=(0, 0))
    forest = Forest.of([Tree.of(each, language).nodes for each in items])
    return TreeEpisodes(problem.agent, language, np.arange(len(language.labels))), forest
