"""Making a generation. Each child has its own random stream, so any range can be bred alone."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.dialects import dialect_named
from push.dialects.atoms import Atoms
from push.dialects.parsing import as_program
from push.errors import PushError
from push.language import tree
from push.language.program import Program
from push.language.random_code import write_random_code
from push.language.rng import Stream, between, mix, new_stream, subkey
from push.native import copy, kernel, pointer
from push.plumbing.workers import Workers
from pushgp.core import mixing
from pushgp.core.population import Population
from pushgp.core.result import OperatorTally
from pushgp.core.selection.methods import SELECTIONS, Chosen, Errors
from pushgp.core.selection.tournaments import tournament
from pushgp.core.sharing import in_parts
from pushgp.operators import OPERATORS
from pushgp.settings import Settings
from pushgp.variation import plans
from pushgp.variation.plushy import write_random_genome

_USERS = 0, 2  # the table's row for a user's function, which Python applies afterwards
_SELECTING = 2**40  # a selection method's key, beside those of the children


class Breeder:
    """A run's operators and atoms."""

    def __init__(self, settings: Settings, atoms: Atoms) -> None:
        self._settings, self._atoms, self._plushy = settings, atoms, settings.genome == "plushy"
        weights = {operator: weight for operator, weight in settings.mix.items() if weight}
        self.operators, self._thresholds = list(weights), mixing.thresholds(weights.values())
        self._parents = [
            count_parents(op) if callable(op) else OPERATORS[op].parents for op in weights
        ]
        self.in_python = any(map(callable, weights))
        self.room = settings.max_size + self._plushy  # a genome's list is not one of its genes
        self._plan = plans.packed_plan(settings)

    def create(self, key: int, out: Population, workers: Workers) -> None:
        """Fill generation 0 with random code."""
        largest = self._settings.initial_size
        assert largest is not None

        def work(part: range) -> None:
            shape = self.room, largest, self._plushy
            _create(new_stream(), key, self._atoms.table, out, *shape, part.start, part.stop)

        in_parts(workers, work, len(out.roots), self.room)

    def breed(
        self,
        key: int,
        parents: Population,
        case_errors: Errors,
        children: Population,
        workers: Workers,
    ) -> dict[str, OperatorTally]:
        """Fill `children`, and say what each operator did."""
        settings, count, each = self._settings, len(children.roots), max(self._parents)
        chosen, tallies, table = np.zeros(0, np.int64), [], self._table
        if select := SELECTIONS.get(settings.selection):
            chosen = select(case_errors, count * each, subkey(key, _SELECTING), workers)

        def work(part: range) -> None:
            tally = mixing.new_tally(len(table))
            requests = np.zeros((len(part) * self.in_python, 3), np.int64)
            means = plans.fresh(self._plan), key, self._atoms.table, self.room
            choices = table, self._thresholds, chosen.reshape(-1, each)
            _breed(*means, *choices, parents, children, part.start, part.stop, tally, requests)
            for index, (row, *pair) in enumerate(requests.tolist(), part.start):
                if row:
                    rng = np.random.default_rng([key % 2**64, index])
                    child = self._users_child(row - 1, [parents.tree(i) for i in pair], rng, tally)
                    root = children.roots[index]
                    children.nodes[root : root + len(child)] = child
                    children.sizes[index], children.reusable[index] = len(child), False
            tallies.append(tally)

        in_parts(workers, work, count, self.room + settings.tournament_size)
        return mixing.summed((getattr(op, "__name__", str(op)) for op in self.operators), tallies)

    @cached_property
    def _table(self) -> NDArray[np.int64]:
        """For each operator, its address and the parents that tournaments pick for it."""
        found = [None if callable(op) else OPERATORS[op] for op in self.operators]
        return np.array([(each.address, each.parents) if each else _USERS for each in found])

    def _users_child(
        self, row: int, trees: list[tree.Nodes], rng: np.random.Generator, tally: mixing.Tally
    ) -> tree.Nodes:
        operator, dialect = self.operators[row], dialect_named(self._atoms.dialect)
        assert callable(operator)
        parents = [Program(nodes, dialect) for nodes in trees[: self._parents[row]]]
        try:
            child = as_program(operator(*parents, rng), dialect.name)
        except Exception as error:
            name = getattr(operator, "__name__", operator)
            given = " and ".join(f"{parent!s:.200}" for parent in parents)
            cause = f"{type(error).__name__}: {error}"
            raise PushError(f"operator {name} failed on {given}: {cause}") from error
        oversize = child.size > self.room
        mixing.count(tally, row, child.size - parents[0].size, oversize, False)
        return trees[0] if oversize else child.nodes


def count_parents(operator: Callable[..., Any]) -> int:
    """1 for a function of `(program, rng)`, and 2 for one of `(receiver, donor, rng)`."""
    parameters = inspect.signature(operator).parameters.values()
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    names = [parameter.name for parameter in positional]
    required = sum(parameter.default is parameter.empty for parameter in positional)
    count = names.index("rng") if "rng" in names else required - 1
    if count not in (1, 2):
        name = getattr(operator, "__name__", operator)
        raise PushError(f"operator {name} must take (program, rng) or (receiver, donor, rng)")
    return count


@kernel
def _create(
    stream: Stream,
    key: int,
    atoms: NDArray[np.void],
    out: Population,
    room: int,
    largest: int,
    plushy: bool,
    start: int,
    stop: int,
) -> None:
    at = start * room
    for index in range(start, stop):
        stream.random = mix(key, index)
        points = between(stream, 1, largest)
        if plushy:
            write_random_genome(stream, pointer(atoms), len(atoms), pointer(out.nodes), at, points)
            points += 1
        else:
            write_random_code(stream, pointer(atoms), len(atoms), pointer(out.nodes), at, points)
        out.roots[index], out.sizes[index], out.reusable[index] = at, points, False
        at += points


@kernel
def _breed(
    one_plan: NDArray[np.void],
    key: int,
    atoms: NDArray[np.void],
    room: int,
    operators: NDArray[np.int64],
    thresholds: mixing.Thresholds,
    chosen: Chosen,
    parents: Population,
    children: Population,
    start: int,
    stop: int,
    tally: mixing.Tally,
    requests: NDArray[np.int64],
) -> None:
    """Parents come from tournaments, unless `chosen` has a row of them for each child."""
    nodes, roots, out = pointer(parents.nodes), pointer(parents.roots), pointer(children.nodes)
    errors, count, at = pointer(parents.errors), len(parents.errors), start * room
    plan = one_plan[0]
    plans.prepare(plan, atoms, room)
    for index in range(start, stop):
        plan.random = mix(key, index)
        row = mixing.draw(plan, thresholds)
        crosses = operators[row, 1] == 2
        if len(chosen):
            parent, donor = chosen[index, 0], chosen[index, -1 if crosses else 0]
        else:
            parent = donor = tournament(plan, errors, count, plan.tournament_size)
            if crosses:
                donor = tournament(plan, errors, count, plan.tournament_size)
        children.roots[index] = at
        if not operators[row, 0]:
            request = requests[index - start]
            request[0], request[1], request[2] = row + 1, parent, donor
            at += room
            continue
        root, before = roots[parent], parents.sizes[parent]
        pair = plans.address(parents.nodes, root), plans.address(parents.nodes, roots[donor])
        points = plans.apply(plan, operators[row, 0], *pair, plans.address(children.nodes, at))
        mixing.count(tally, row, points - before, points > room, plan.punted)
        if points > room:
            copy(out, at, nodes, root, before)
            points = before
        children.sizes[index], children.errors[index] = points, errors[parent]
        children.reusable[index] = parents.reusable[parent] and tree.same(out, at, nodes, root)
        at += points
