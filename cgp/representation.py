"""Constrained trees as a representation.

Every tree that it makes or takes obeys the constraints.
"""

import threading
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from cgp.constraints.sets import MutationSets, Weights
from cgp.operators.checking import checked_trees, checked_weights, depths, instances_for
from cgp.operators.growth import new_scratch
from cgp.operators.initialisation import create
from cgp.operators.settings import GrowthSettings
from cgp.operators.splicing import PLAN, Workspace
from cgp.operators.tables import new_tables
from cgp.trees.formula import Tree, parse
from push.errors import PushError
from push.language.rng import new_stream
from push.language.tree import Nodes
from push.plumbing.workers import Workers, in_parts
from pushgp.core.keys import Rng, key_from
from pushgp.core.validation_cases import ValidationCases
from pushgp.trees.forest import Forest
from pushgp.trees.operators import Plans
from pushgp.trees.representation import TreeRepresentation
from pushgp.trees.simplification import Stage, simplify, without_nodes


class ConstrainedTrees(TreeRepresentation):
    """Trees under some mutation sets. In a batch, each node's `op` is an instance of its label."""

    ties_go_to_smaller = True

    def __init__(self, settings: GrowthSettings, sets: MutationSets) -> None:
        super().__init__(settings, settings.max_size)
        self.sets = sets
        self._settings = settings
        shallowest, deepest = settings.mutation_depth
        self._plan = PLAN.packed(
            vars(settings) | {"shallowest": shallowest, "deepest": deepest}, self.room
        )
        self._thread = threading.local()
        self.reweigh(sets.weights.copy())

    @property
    def weights(self) -> Weights:
        """The weight of each label in each slot, by [slot, label]."""
        return self.tables.weights

    def reweigh(self, weights: Weights) -> None:
        """Use other weights from now on."""
        self.tables = new_tables(self.sets, weights, self._settings)

    def create(self, count: int, rng: Rng) -> Forest:
        out, key = self.new_forest(count), key_from(rng)
        seen = np.zeros(2 * count + 1, np.int64)

        def work(part: range) -> None:
            means = new_stream(), key, *self.tools()[1], self._settings.initial_depth, seen
            create(*means, out.nodes, out.roots, out.sizes, part.start, part.stop)

        with Workers(1):  # each tree must differ from those before it
            in_parts(work, count, 100)
        return out

    def tools(self) -> tuple[Plans, Workspace]:
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = new_scratch(self.tables)
        return PLAN.fresh(self._plan), Workspace(self.tables, self._thread.scratch)

    def program(self, programs: Forest, index: int) -> Tree:
        return Tree.grown(programs.tree(index), self.sets.label, self.sets.language)

    def read_child(self, child: Tree | str) -> Nodes | None:
        nodes = self.labelled(child)
        return self.constrained(nodes) if depths(nodes).max() <= self._settings.max_depth else None

    def read_genomes(self, items: Sequence[Tree | str]) -> Forest:
        genomes = []
        for item in items:
            nodes = self.labelled(item)
            self._check_limits(nodes, f"{item!s:.100}")
            if (genome := self.constrained(nodes)) is None:
                raise PushError(f"{item!s:.100} does not obey the constraints")
            genomes.append(genome)
        return Forest.of(genomes)

    def read_programs(self, items: Sequence[Tree | str]) -> Forest:
        """Read trees that are only to be scored, and so need not obey the constraints or the
        limits.
        """
        forest = Forest.of([self.labelled(item) for item in items])
        forest.nodes["op"] = np.searchsorted(self.sets.label, forest.nodes["op"])
        return forest

    def labelled(self, item: Tree | str) -> Nodes:
        """Copy a tree's nodes, with the numbers that its labels have in this problem."""
        language = self.sets.language
        if isinstance(item, str):
            item = parse(item, language.inputs, language.functions, language.boolean)
        if not isinstance(item, Tree):
            raise PushError(f"a tree is text or a cgp.Tree, not {item!r:.60}")
        return (item if item.language is language else item.in_language(language)).nodes.copy()

    def constrained(self, labelled: Nodes) -> Nodes | None:
        """Put instances in place of the nodes' labels, or give `None` if the constraints forbid the
        tree.
        """
        if (instances := instances_for(labelled, self.sets)) is None:
            return None
        labelled["op"] = instances
        return labelled

    def simplify(
        self, genome: Forest, cases: ValidationCases, steps: int, rng: Rng
    ) -> Iterator[Forest]:
        return simplify(genome, [Stage(self._hoisted)], cases, steps, rng)

    def take_over(self, previous: Self, held: Sequence[Forest]) -> None:
        for genomes in held:
            self._check_limits(Forest.joined([genomes]).nodes, "a tree in the population")
        super().take_over(previous, held)
        self.restore(previous.state())

    def store(self, genomes: Forest) -> Nodes:
        return Forest.joined([genomes]).nodes

    def load(self, stored: Any) -> Forest:
        return checked_trees(stored, self.sets, self._settings)

    def state(self) -> dict[str, Any]:
        return {"weights": self.weights.copy()}

    def restore(self, state: dict[str, Any]) -> None:
        self.reweigh(checked_weights(state["weights"], self.sets))

    def _check_limits(self, nodes: Nodes, what: str) -> None:
        for name, value in ("size", nodes["size"].max()), ("depth", depths(nodes).max()):
            if value > getattr(self._settings, f"max_{name}"):
                raise PushError(f"{what} has {name} {value:,}; give a max_{name} of at least that")

    def _hoisted(self, nodes: Nodes, rng: Rng) -> Nodes:
        """Replace a random internal node by one below it, if the constraints allow that."""
        point = rng.choice(np.flatnonzero(nodes["size"] > 1))
        part = point + rng.integers(1, nodes["size"][point])
        size = nodes["size"][part]
        smaller = without_nodes(nodes, point, nodes["size"][point] - size)
        smaller[point : point + size] = nodes[part : part + size]
        smaller["op"] = self.sets.label[smaller["op"]]
        return nodes if self.constrained(smaller) is None else smaller
