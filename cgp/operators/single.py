"""A run's operators as Python functions of single trees, for experiments and the fairness check."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgp.constraints.normal_form import ROOT
from cgp.constraints.sets import MutationSets
from cgp.operators.declaration import Plan, new_plan
from cgp.operators.growth import Scratch, grow, new_scratch
from cgp.operators.tables import Tables, new_tables
from cgp.operators.variation import NUMBERS, vary
from cgp.problems import as_problem
from cgp.settings import Settings
from cgp.trees.formula import Tree
from cgp.trees.language import Language
from push.errors import PushError
from push.language.tree import NODE, Nodes
from push.native import kernel, pointer


@kernel
def _grow(plan: Plan, tables: Tables, scratch: Scratch, height: int, full: bool) -> int:
    return grow(plan, tables, scratch, ROOT, 0, height, full, tables.max_size)


@kernel
def _vary(
    plan: Plan,
    operator: int,
    tables: Tables,
    scratch: Scratch,
    nodes: Nodes,
    donor: int,
    out: Nodes,
) -> None:
    vary(plan, operator, tables, scratch, pointer(nodes), 0, donor, pointer(out), 0)


class Operators:
    """Takes what `Run` takes. A child over a limit is a copy of its parent. Not for two threads."""

    def __init__(self, problem: Any, **settings: Any) -> None:
        problem = as_problem(problem)
        self.settings = given = Settings.of({"constraints": problem.constraints}, settings)
        assert given.constraints is not None
        self.sets = sets = MutationSets(given.constraints, problem.language)
        self._tables = new_tables(sets, sets.weights, given)
        self._plan, self._scratch = new_plan(given), new_scratch(self._tables)
        self._out = np.empty(given.max_size, NODE)

    def random_tree(self, rng: np.random.Generator) -> Tree:
        """A tree by ramped half-and-half."""
        height = int(rng.integers(*self.settings.initial_depth, endpoint=True))
        size = _grow(self._seeded(rng), self._tables, self._scratch, height, rng.random() < 0.5)
        return Tree.grown(self._scratch.subtree[:size], self.sets.label, self.sets.language)

    def mutation(self, tree: Tree, rng: np.random.Generator) -> Tree:
        return self._child(f"{self.settings.mutation}-mutation", [tree], rng)

    def crossover(self, receiver: Tree, donor: Tree, rng: np.random.Generator) -> Tree:
        return self._child(f"{self.settings.crossover}-crossover", [receiver, donor], rng)

    def _seeded(self, rng: np.random.Generator) -> Plan:
        self._plan["random"] = rng.bit_generator.random_raw() >> 1
        return self._plan

    def _child(self, name: str, parents: list[Tree], rng: np.random.Generator) -> Tree:
        nodes = np.frombuffer(bytearray().join(map(self._grown, parents)), NODE)
        means = self._seeded(rng), NUMBERS[name], self._tables, self._scratch
        _vary(*means, nodes, len(nodes) - parents[-1].size, self._out)
        return Tree.grown(self._out[: self._out[0]["size"]], self.sets.label, self.sets.language)

    def _grown(self, tree: Tree) -> bytes:
        """The tree's nodes, with instances in place of labels."""
        if tree.size > self.settings.max_size:
            raise PushError(f"a parent of {tree.size} nodes is over max_size")
        nodes = tree.nodes.copy()
        if tree.language is not self.sets.language:
            nodes["op"] = self._relabelled(tree)
        if self.sets.types:
            known = tree.instances is not None and tree.instances.max() < len(self.sets.label)
            if not known or (self.sets.label[tree.instances] != nodes["op"]).any():
                raise PushError("with types, a parent must have been grown under the same types")
            nodes["op"] = tree.instances
        return nodes.tobytes()

    def _relabelled(self, tree: Tree) -> NDArray[np.int64]:
        """The number that each node's label has in this problem."""
        ours, theirs = self.sets.language, tree.language
        numbers = {label: number for number, label in enumerate(_signatures(ours))}
        ops = np.array([numbers.get(label, -1) for label in _signatures(theirs)])[tree.nodes["op"]]
        if ops.min() >= 0:
            return ops
        if (strange := tree.nodes["op"][ops.argmin()]) == theirs.constant:
            raise PushError("the problem has no constants")
        raise PushError(f"the problem has no label {theirs.labels[strange]!r} of that kind")


def _signatures(language: Language) -> list[tuple[str, int, bool]]:
    """What must agree for a label to stand for another: name, arity, and being the constants'."""
    pairs = enumerate(zip(language.labels, language.arities, strict=True))
    return [(name, arity, number == language.constant) for number, (name, arity) in pairs]
