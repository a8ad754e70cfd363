"""The generation loop."""

import dataclasses
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from cgp import breeding
from cgp.adaptation.ams import RELATIVE, fitness, new_ams
from cgp.adaptation.distribution import acgp_sample, count_pairs, normalised, updated
from cgp.constraints.sets import MutationSets, Weights
from cgp.constraints.writing import interface_file
from cgp.operators.declaration import new_plan
from cgp.operators.growth import new_scratch
from cgp.operators.tables import Tables, new_tables
from cgp.operators.variation import NUMBERS
from cgp.problems import Problem, as_problem
from cgp.restoring import checked_trees, checked_weights
from cgp.result import Result
from cgp.selection import wheel_for
from cgp.settings import Settings
from cgp.trees.evaluation import score
from cgp.trees.formula import Tree
from push.errors import PushError
from push.language.rng import subkey
from push.language.tree import Nodes
from push.plumbing.workers import Workers
from push.runtime.running import seed_or_drawn
from pushgp.core.mixing import new_tally, summed, thresholds
from pushgp.core.population import Population
from pushgp.core.result import Generation, OperatorTally
from pushgp.core.sharing import in_parts
from pushgp.core.timing import timed
from pushgp.core.validation import checked_array

_WORDS_A_POINT = 16  # evaluating a node on so many words costs about as much as breeding a point


class _Workspace(threading.local):
    """What kernels write to as they work. Each thread that looks gets its own."""

    def __init__(
        self, problem: Problem, sets: MutationSets, tables: Tables, settings: Settings
    ) -> None:
        self.plan, self.scratch = new_plan(settings), new_scratch(tables)
        self.evaluator = problem.evaluator(sets.label, settings.max_size, settings.max_depth)


class Run:
    """A run in progress. Iterating it breeds and evaluates one generation at a time."""

    def __init__(self, problem: Any, **settings: Any) -> None:
        self.problem = as_problem(problem)
        given = Settings.of({"constraints": self.problem.constraints}, settings)
        self.seed = seed_or_drawn(given.seed)
        if given.seed is None:
            given = dataclasses.replace(given, seed=self.seed)
        self.settings = given
        assert given.constraints is not None
        self.sets = MutationSets(given.constraints, self.problem.language)
        boolean_cases = self.problem.cases * self.problem.language.boolean
        self._ams = new_ams(given, len(self.sets.slots), boolean_cases)
        weights = self.sets.weights
        self._reweigh(normalised(weights) if self._ams.rule == RELATIVE else weights.copy())
        self._picks = breeding.Mix(
            np.array([NUMBERS[name] for name in given.mix]),
            thresholds(given.mix.values()),
            np.empty(0),
            given.tournament_size,
        )
        self._own = _Workspace(self.problem, self.sets, self.tables, given)
        self.population = Population.empty(given.population, given.max_size)
        self._spare = Population.empty(given.population, given.max_size)
        self.history: list[Generation] = []
        self._best: tuple[Nodes, float] | None = None
        self.seconds = 0.0

    @property
    def weights(self) -> Weights:
        return self.tables.weights

    @property
    def finished(self) -> bool:
        solved = self._best is not None and self._best[1] == 0 and self.settings.stop_when_solved
        return solved or len(self.history) > self.settings.generations

    def __iter__(self) -> Iterator[Generation]:
        # AMS changes the weights after each child, so it breeds in sequence.
        with Workers(1 if self.settings.uses_ams else self.settings.workers) as workers:
            while not self.finished:
                with timed(self):
                    generation = self._advance(workers)
                yield generation

    def programs(self) -> list[Tree]:
        """The latest generation."""
        count = self.settings.population if self.history else 0
        return [self._tree(self.population.tree(index)) for index in range(count)]

    def result(self) -> Result:
        """The outcome so far."""
        if self._best is None:
            raise PushError("the run has not evaluated a generation yet")
        program, error = self.problem.fitted(self._tree(self._best[0])), self._best[1]
        return Result(
            *(self.seed, error == 0, len(self.history) - 1, program, program.size, error, None),
            individuals=self.settings.population * len(self.history),
            seconds=self.seconds,
            hits=self.problem.hits(program),
            weights=self.sets.shares(self.weights),
            constraints=interface_file(self.sets, self.weights),
            history=list(self.history),
            extras={"cases": self._ams.cases},
        )

    def state(self) -> dict[str, Any]:
        """All that `restore` needs after a generation. Each value is JSON or a NumPy array."""
        return {
            "nodes": self.population.packed(),
            "errors": self.population.errors.copy(),
            "weights": self.weights.copy(),
            "success_rates": self._ams.success_rates.copy(),
            "history": [dataclasses.asdict(generation) for generation in self.history],
            "best": self._best,
            "seconds": self.seconds,
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from the `state` of a run that had the same problem and settings."""
        count, limits = self.settings.population, (self.sets, self.settings)
        self.population.unpack(checked_trees(state["nodes"], count, *limits))
        self.population.errors[:] = checked_array(state["errors"], float, (count,), np.inf)
        self._reweigh(checked_weights(state["weights"], self.sets))
        rates = self._ams.success_rates
        rates[:] = checked_array(state["success_rates"], float, rates.shape, 1)
        self.history = [Generation.from_dict(fields) for fields in state["history"]]
        nodes, error = state["best"]
        error = float(checked_array(np.array(error), float, (), np.inf))
        self._best, self.seconds = (
            (checked_trees(nodes, 1, *limits), error),
            float(state["seconds"]),
        )

    def _reweigh(self, weights: Weights) -> None:
        self.tables = new_tables(self.sets, weights, self.settings)

    def _tree(self, nodes: Nodes) -> Tree:
        return Tree.grown(nodes, self.sets.label, self.problem.language)

    def _advance(self, workers: Workers) -> Generation:
        number, settings = len(self.history), self.settings
        key = subkey(self.seed, number)
        learning = settings.adapt == "acgp" and number and number % settings.acgp_interval == 0
        if learning:
            scores = fitness(self.population.errors, self._ams.cases)  # type: ignore[arg-type]
            sample = acgp_sample(np.asarray(scores), self.population.sizes, settings)
            counts = count_pairs(self.tables, self.population, sample)
            self._reweigh(updated(self.sets, self.weights, counts, settings.acgp_rate, settings))
        if not number or (learning and settings.regrow):
            self._create(key)
            self._score(workers)
            return self._record({})
        operators = self._breed(key, workers)
        if settings.uses_ams and settings.exact_sizes:
            self._reweigh(self.weights)
        return self._record(operators)

    def _create(self, key: int) -> None:
        settings, seen = self.settings, np.zeros(2 * self.settings.population + 1, np.int64)
        means = self._own.plan, key, self.tables, self._own.scratch, settings.initial_depth, seen

        def work(part: range) -> None:
            breeding.create(*means, self._spare, part.start, part.stop)

        with Workers(1) as alone:  # each tree must differ from those before it
            in_parts(alone, work, settings.population, settings.max_size)

    def _score(self, workers: Workers) -> None:
        def work(part: range) -> None:
            out, some = self._spare, slice(part.start, part.stop)
            score(self._own.evaluator, out.nodes, out.roots[some], out.errors[some])

        in_parts(workers, work, self.settings.population, self._cost(self._spare.sizes.mean()))

    def _breed(self, key: int, workers: Workers) -> dict[str, OperatorTally]:
        picks = self._picks._replace(wheel=wheel_for(self.settings, self.population.errors))
        tallies = []

        def work(part: range) -> None:
            own, tally = self._own, new_tally(len(picks.operators))
            means = own.plan, key, self.tables, own.scratch, own.evaluator, self._ams, picks
            breeding.breed(*means, self.population, self._spare, part.start, part.stop, tally)
            tallies.append(tally)

        in_parts(workers, work, self.settings.population, self._cost(self.history[-1].mean_size))
        return summed(self.settings.mix, tallies)

    def _cost(self, size: float) -> int:
        """That of one tree, as `in_parts` counts."""
        words = self.problem.columns.shape[1]
        return int(size * words / _WORDS_A_POINT) + self.settings.tournament_size

    def _record(self, operators: dict[str, OperatorTally]) -> Generation:
        children, sizes = self._spare, self._spare.sizes
        error = float(children.errors.min())
        tied = np.flatnonzero(children.errors == error)
        best = int(tied[sizes[tied].argmin()])
        generation = Generation.of(len(self.history), error, best, sizes, operators)
        if self._best is None or error < self._best[1]:
            self._best = children.tree(best), error
        self.population, self._spare = children, self.population
        self.history.append(generation)
        return generation
