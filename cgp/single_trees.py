"""A run's operators as Python functions of single trees, for experiments and the fairness check."""

from typing import Any

from cgp.constraints.sets import MutationSets
from cgp.problems import as_problem
from cgp.representation import ConstrainedTrees
from cgp.settings import Settings
from cgp.trees.formula import Tree
from push.errors import PushError
from push.language.tree import Nodes
from pushgp.core.keys import Rng, key_from


class Operators:
    """The operators that a `Run` with the same problem and settings would use.

    A child that would be over a limit is a copy of its parent.
    """

    def __init__(self, problem: Any, **settings: Any) -> None:
        problem = as_problem(problem)
        self.settings = Settings.of({"constraints": problem.constraints}, settings)
        assert self.settings.constraints is not None
        self.sets = MutationSets(self.settings.constraints, problem.language)
        self._trees = ConstrainedTrees(self.settings, self.sets)

    def random_tree(self, rng: Rng) -> Tree:
        """Grow a tree by ramped half-and-half."""
        return self._trees.program(self._trees.create(1, rng), 0)

    def mutation(self, tree: Tree, rng: Rng) -> Tree:
        """Apply the kind of mutation that the settings name."""
        return self._child(f"{self.settings.mutation}-mutation", [tree], rng)

    def crossover(self, receiver: Tree, donor: Tree, rng: Rng) -> Tree:
        """Apply the kind of crossover that the settings name."""
        return self._child(f"{self.settings.crossover}-crossover", [receiver, donor], rng)

    def _child(self, name: str, parents: list[Tree], rng: Rng) -> Tree:
        nodes = [*map(self._nodes, parents)]
        operator, limit = self.settings.operator_table()[name], self.settings.max_size
        child = operator.apply(*self._trees.tools(), key_from(rng), nodes[0], nodes[-1], limit)
        return Tree.grown(
            nodes[0] if isinstance(child, int) else child, self.sets.label, self.sets.language
        )

    def _nodes(self, tree: Tree) -> Nodes:
        """Give a parent's nodes, with instances in place of labels.

        Without types, those are the same.
        """
        nodes = self._trees.labelled(tree)
        if len(nodes) > self.settings.max_size:
            raise PushError(f"a parent of {len(nodes)} nodes is over max_size")
        if self.sets.types and self._trees.constrained(nodes) is None:
            raise PushError(f"the parent {tree!s:.100} does not obey the types")
        return nodes
