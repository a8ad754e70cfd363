"""A representation whose genomes are flat trees, varied by a weighted mix of operators."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numba
import numpy as np

from push.errors import PushError
from push.language.tree import NODE, Nodes
from push.native.compiler import job_for
from push.native.parallel import Job
from push.plumbing.workers import in_parts
from pushgp.core.keys import Rng, key_from
from pushgp.core.representation import Item, Offspring, Representation
from pushgp.core.result import OperatorTally
from pushgp.core.user_functions import Indices, call, name_of
from pushgp.trees.breeding import Children, Mix, Tally, breed, count_child
from pushgp.trees.forest import Buffers, Forest
from pushgp.trees.operators import CompiledCall, OperatorTable, Plans
from pushgp.trees.settings import TreeSettings


class TreeRepresentation(Representation):
    """What PushGP and `cgp` share. `room` is the most nodes that a genome may have."""

    def __init__(self, settings: TreeSettings, room: int) -> None:
        self.room = room
        self._weights = settings.mix
        self._table_maker = type(settings).operator_table
        self._table = settings.operator_table()
        self._parent_counts = [
            count_parents(operator) if callable(operator) else self._table[operator].parents
            for operator in self._weights
        ]
        self.parent_count = max(self._parent_counts)
        self._buffers = Buffers()

    @abstractmethod
    def tools(self) -> tuple[Plans, Any]:
        """Give a plan and a workspace for operators, which only the calling thread may use."""

    @abstractmethod
    def read_child(self, child: Item) -> Nodes | None:
        """Give the nodes of a child from a user's operator, or `None` if the rules forbid it."""

    def parent(self, genomes: Forest, index: int) -> Item:
        """Give a genome as a user's operator takes it."""
        return self.genome(genomes, index)

    def new_forest(self, count: int) -> Forest:
        """Give a forest with room for `count` genomes."""
        return self._buffers.forest(count, count * self.room)

    def jobs(self) -> Iterator[Job]:
        """List what breeding will need compiled, so that other cores can do it meanwhile."""
        plans, workspace = self.tools()
        argument = numba.typeof((plans[0], workspace))
        for operator in self._weights:
            if not callable(operator):
                yield Job(_compile_operator, (self._table_maker, operator, argument))
        nodes = np.empty(0, NODE)
        numbers = np.empty(0, np.int64)
        table = np.empty((0, 0), np.int64)
        means = plans, workspace, 0, None, Mix(numbers, numbers, np.empty(0)), 0
        children = Children(nodes, numbers, numbers, numbers, np.empty(0, bool))
        yield job_for(breed, *means, nodes, numbers, table, children, 0, 0, table)

    def vary(self, genomes: Forest, parents: Indices, rng: Rng) -> Offspring:
        return self.breed(genomes, parents, rng)

    def breed(
        self,
        genomes: Forest,
        parents: Indices,
        rng: Rng,
        hook: CompiledCall | None = None,
        hook_workspace: Any = None,
    ) -> Offspring:
        """Do what `vary` does, and call any `hook` after each child that a built-in operator
        makes.
        """
        count, key, operators = len(parents), key_from(rng), self._mix
        forest = self.new_forest(count)
        children = Children(
            forest.nodes,
            forest.roots,
            forest.sizes,
            np.empty(count, np.int64),
            np.zeros(count, bool),
        )
        tallies = []

        def work(part: range) -> None:
            plans, workspace = self.tools()
            after = hook.address(plans, hook_workspace) if hook else 0
            tally = np.zeros((len(self._weights), 4), np.int64)
            means = plans, workspace, after, hook_workspace, operators, key
            breed(
                *means,
                genomes.nodes,
                genomes.roots,
                parents,
                children,
                part.start,
                part.stop,
                tally,
            )
            tallies.append(tally)

        in_parts(work, count, 8 + int(genomes.sizes[:64].max()))
        tally = sum(tallies[1:], tallies[0])
        if not operators.addresses.all():
            self._apply_users_operators(genomes, parents, children, tally, rng)
        named = dict(zip(self._names, (OperatorTally(*row) for row in tally.tolist()), strict=True))
        return Offspring(forest, named, children.made_by, children.unchanged)

    def spelt(self, genomes: Forest) -> tuple[str, ...]:
        return tuple(str(self.genome(genomes, index)) for index in range(len(genomes)))

    def join(self, batches: Sequence[Forest]) -> Forest:
        return Forest.joined(batches)

    def sizes(self, programs: Forest) -> Indices:
        return programs.sizes

    def first_equals(self, programs: Forest) -> Indices:
        return programs.first_equals()

    def take_over(self, previous: Self, held: Sequence[Forest]) -> None:
        if any(genomes.sizes.max() > self.room for genomes in held):
            raise PushError("max_size cannot go below the size of an individual in the population")
        self._buffers = previous._buffers

    @cached_property
    def _mix(self) -> Mix:
        addresses = [
            0 if callable(operator) else self._table[operator].address(*self.tools())
            for operator in self._weights
        ]
        shares = np.cumsum([*self._weights.values()])
        return Mix(np.array(addresses), np.array(self._parent_counts), shares[:-1] / shares[-1])

    @cached_property
    def _names(self) -> list[str]:
        """The operators' names. Two functions of the same name, such as lambdas, are numbered."""
        names = [*map(name_of, self._weights)]
        return [
            f"{name}-{at + 1}" if names.count(name) > 1 else name for at, name in enumerate(names)
        ]

    def _apply_users_operators(
        self, genomes: Forest, parents: Indices, children: Children, tally: Tally, rng: Rng
    ) -> None:
        operators = [*self._weights]
        for index in np.flatnonzero(self._mix.addresses[children.made_by] == 0).tolist():
            row, (first, second) = int(children.made_by[index]), parents[index].tolist()
            given = [self.parent(genomes, at) for at in (first, second) if at >= 0]
            nodes = self._users_child(operators[row], given, rng)
            size = genomes.sizes[first] if nodes is None else len(nodes)
            count_child(tally, row, size - genomes.sizes[first], size > self.room, nodes is None)
            if nodes is None or size > self.room:
                nodes, children.unchanged[index] = genomes.tree(first), True
            children.sizes[index] = len(nodes)
            children.nodes[children.roots[index] :][: len(nodes)] = nodes

    def _users_child(self, operator: Any, parents: list[Item], rng: Rng) -> Nodes | None:
        def make(*arguments: Any) -> Nodes | None:
            return self.read_child(operator(*arguments))

        make.__name__ = name_of(operator)
        return call("operator", make, *parents, rng, shown=len(parents))


def _compile_operator(table: Callable[[], OperatorTable], name: str, argument: Any) -> None:
    table()[name].address_for(argument)


def count_parents(operator: Callable[..., Any]) -> int:
    """Give 1 for a function of `(program, rng)`, and 2 for one of `(receiver, donor, rng)`."""
    parameters = inspect.signature(operator).parameters.values()
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    names = [parameter.name for parameter in positional]
    required = sum(parameter.default is parameter.empty for parameter in positional)
    count = names.index("rng") if "rng" in names else required - 1
    if count not in (1, 2):
        raise PushError(
            f"operator {name_of(operator)} must take (program, rng) or (receiver, donor, rng)"
        )
    return count
