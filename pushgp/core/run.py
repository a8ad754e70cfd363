"""A run: select, vary and score, one generation after another."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from push.errors import PushError
from push.plumbing.workers import Workers
from pushgp.core import snapshots
from pushgp.core.best import BestTracker, Individual
from pushgp.core.deferred_errors import DeferredErrors
from pushgp.core.keys import Generators, Rng
from pushgp.core.lineage import Lineage
from pushgp.core.loop import Loop, Observer
from pushgp.core.metrics import measure
from pushgp.core.next_generation import bred_generation, random_generation
from pushgp.core.objective import Batch, Cases, Objective, Scores
from pushgp.core.population import Items, Population
from pushgp.core.representation import Item, Offspring, Representation
from pushgp.core.result import Generation, Result
from pushgp.core.sampling import sampler_for
from pushgp.core.scoring import score_all, score_children, score_migrants
from pushgp.core.user_functions import (
    Indices,
    call,
    checked_errors,
    checked_indices,
    name_of,
)
from pushgp.core.validation_cases import ValidationCases

# Each use of random numbers in a generation has a generator of its own.
_BREEDING, _RESAMPLING = range(2)


class Parts(NamedTuple):
    """What a run is made of. `Run.assemble` makes them from a problem and the settings."""

    problem: Any
    settings: Any  # with every default decided
    representation: Representation
    objective: Objective
    observers: Sequence[Observer] = ()


class Run(Loop):
    """Evolve any representation toward any objective.

    Iterate the run, or drive it yourself with `ask`, `score` and `tell`. The keywords are those of
    `Settings`. `pushgp.Run` and `cgp.Run` are this class, with parts of their own.
    """

    def __init__(
        self, representation: Representation, objective: Objective | None = None, **settings: Any
    ) -> None:
        self._given_representation = representation
        self._start(objective or Objective(), settings)

    def assemble(self, problem: Any, given: Mapping[str, Any], before: Parts | None) -> Parts:
        """Make the run's parts from a problem and the settings that the user named.

        It is called again by `update`, with the parts `before`. If it gives the same objective as
        before, nothing is scored again.
        """
        if not isinstance(problem, Objective):
            raise PushError(f"expected an Objective, not {problem!r:.60}")
        settings = self.settings_class.of(given).decided(
            given, problem.case_count, problem.outputs_per_case
        )
        return Parts(problem, settings, self._given_representation, problem)

    def _start(
        self,
        problem: Any,
        settings: Mapping[str, Any],
        wrap: Callable[[Any], Objective] | None = None,
    ) -> None:
        Loop.__init__(self)
        self._wrap = wrap
        self._given = self.settings_class.named(settings)
        self._parts = self.assemble(problem, self._given, None)
        self._given["seed"] = self.settings.seed
        self._objective = self._wrapped(self._parts.objective)
        self._sampler = sampler_for(self.settings.downsample)
        self._generators = Generators(self.seed)
        self._workers = Workers(self.settings.workers)
        self._tracker = BestTracker(ValidationCases(self._objective, self.seed))
        self._lineage = Lineage() if self.settings.lineage else None
        self._initial: Batch | None = None
        if self.settings.initial:
            self._initial = self.representation.read_genomes(self.settings.initial)
            self._given["initial"] = plain = self.representation.spelt(self._initial)
            self._parts = self._parts._replace(
                settings=dataclasses.replace(self.settings, initial=plain)
            )
        self._population: Population | None = None
        self._asked: Population | None = None
        self._offspring: Offspring | None = None  # how the asked generation was bred
        self._scored: tuple[Scores, Any] | None = None  # its scores, and the errors handed out
        self._individuals = 0  # the number scored so far
        self._restarting = False
        self._simplified: Batch | None = None

    @property
    def problem(self) -> Any:
        """What is being solved."""
        return self._parts.problem

    @property
    def settings(self) -> Any:
        """The settings, with every default decided. `update` changes them."""
        return self._parts.settings

    @property
    def representation(self) -> Representation:
        """The plug-in that makes and varies the individuals."""
        return self._parts.representation

    @property
    def objective(self) -> Objective:
        """The plug-in that gives the errors."""
        return self._objective

    @property
    def case_count(self) -> int:
        """The number of training cases."""
        return self._objective.case_count

    @property
    def population(self) -> Population | None:
        """The latest generation that has been scored, or `None` before the first."""
        return self._population

    @property
    def asked(self) -> Population | None:
        """The generation that `ask` has made, until `tell` gives it its errors."""
        return self._asked

    @property
    def best(self) -> Individual | None:
        """The first individual to reach the lowest training error, or `None` before there is
        one.
        """
        return self._tracker.best and self._tracker.best.shown(self.representation)

    def programs(self) -> list[Item]:
        """Give the programs of the latest generation, as a list."""
        return list(self._population.programs) if self._population else []

    def step(self) -> Generation:
        """Make and score one more generation, and give its record."""
        self.ask()
        with self._stopwatch, self._workers:
            scores = self._score_asked(self.settings.selects_by_case)
        return self._accept(scores, told=False)

    def ask(self) -> Items:
        """Select and vary, and give the programs of the next generation, not yet scored.

        Until `tell` is called, asking again gives the same programs.
        """
        if self._asked is None:
            self._begin_generation()
            with self._stopwatch, self._workers:
                rng = self._rng(_BREEDING)
                asked, self._offspring = self._next_generation(rng)
                self._asked, self._scored = self._with_sample(asked, rng), None
            self._restarting = False
        return self._asked.programs

    def score(self, programs: Iterable[Item], cases: Sequence[int] | Indices | None = None) -> Any:
        """Give the errors of some programs by [individual, case], under the run's limits.

        They meet the cases of the generation that was last asked for, unless `cases` gives other
        row numbers. The programs may be the run's own, or any programs, genomes or text.
        """
        with self._stopwatch, self._workers:
            now, batch = self._asked or self._population, self._program_batch(programs)
            rows = now.sample if now else None
            if cases is not None:
                rows = checked_indices(cases, self.case_count, "score was given, as cases,")
            elif self._asked and batch is self._asked.program_batch:
                return self._hand_out_errors(self._asked)
            if not len(batch):
                return np.zeros((0, self._columns(rows)))
            return self._objective.score(batch, rows, now.seed if now else self.seed, True).by_case

    def tell(self, errors: Any) -> Generation:
        """Give the asked generation its errors, and get its record.

        The errors are by [individual, case], or one for each individual. They may come from
        `score`, or from anywhere else. Lower is better, and 0 means solved.
        """
        if self._asked is None:
            raise PushError("there is no generation to tell errors to; call ask() first")
        with self._stopwatch:
            told = not self._is_handed_out(errors)
            if told:
                table = checked_errors(errors, len(self._asked), "tell was given")
                scores = Scores(table.sum(axis=1), table)
            else:
                assert self._scored is not None
                scores = self._scored[0]
        return self._accept(scores, told)

    def replace(
        self, indices: Sequence[int] | Indices, migrants: Iterable[Item], errors: Any = None
    ) -> None:
        """Put migrants in place of some members of the latest generation, and score them.

        Migrants may be programs, genomes or text. If the generation was told errors that are not
        the problem's own, give the migrants' `errors` too.
        """
        self._require_history()
        if self._asked is not None:
            raise PushError("the next generation has already been bred; call replace after tell")
        assert self._population is not None
        before, items = self._population, self._listed(migrants)
        if not items and not len(indices):
            return
        places = checked_indices(indices, len(before), "replace was given", len(items))
        with self._stopwatch, self._workers:
            after = before.with_replaced(places, self.representation.read_genomes(items), "migrant")
            after = dataclasses.replace(after, scores=score_migrants(before, after, places, errors))
            self._adopt(after, self._tracker.after(after)[0])

    def restart(self) -> None:
        """Make the next generation a random one. The history and the best so far are kept."""
        self._restarting = True

    def result(self) -> Result:
        """Give the outcome so far. Once the run has finished, the program is simplified."""
        self._require_history()
        if self.finished:
            self._conclude()
        best, validation = self._tracker.best, self._tracker.validation
        assert best is not None
        program = (
            self.representation.express(best.genome)
            if self._simplified is None
            else self._simplified
        )
        error, test = best.error, self._objective.test
        estimated = self._sampler is not None and not validation.complete and error > 0
        with self._workers:
            if estimated or (self._objective.may_change and not best.told):
                error = float(validation.totals(program, None)[0])
            test_error = (
                float(test.score(program, None, self.seed, False).totals[0]) if test else None
            )
        return Result(
            seed=self.seed,
            solved=error == 0,
            generation=len(self._history) - 1,
            program=self.representation.program(program, 0),
            size=int(self.representation.sizes(program)[0]),
            train_error=error,
            test_error=test_error,
            individuals=self._individuals,
            seconds=self.seconds,
            history=list(self._history),
            extras=dict(self._extras) or None,
            lineage=self._lineage.of(best, self.representation) if self._lineage else None,
        )

    def state(self) -> dict[str, Any]:
        assert self._population is not None
        sampler: Any = self._sampler
        return super().state() | {
            "individuals": self._individuals,
            "restarting": self._restarting,
            "representation": self.representation.state(),
            "population": snapshots.population_state(self._population),
            "best": snapshots.tracker_state(self._tracker, self.representation),
            "sampler": sampler.state() if hasattr(sampler, "state") else None,
            "lineage": self._lineage and self._lineage.state(self.representation),
        }

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        representation, number = self.representation, len(self._history) - 1
        representation.restore(state["representation"])
        self._individuals, self._restarting = int(state["individuals"]), bool(state["restarting"])
        sampler: Any = self._sampler
        if hasattr(sampler, "restore") and state["sampler"] is not None:
            sampler.restore(state["sampler"], self.case_count)
        if self._lineage:
            self._lineage.restore(state["lineage"], representation)
        population = snapshots.restored_population(
            state["population"], number, representation, self._objective
        )
        tracker = snapshots.restored_tracker(
            state["best"], self._tracker.validation, representation
        )
        self._asked = None
        with self._workers:
            if population.scores is None:  # it is from a release whose errors may differ
                population, again = self._rescored(population), tracker.rescored(representation)
                tracker = again if again.best and again.best.error < np.inf else tracker
            self._adopt(population, tracker)

    def _is_complete(self) -> bool:
        solved = self._tracker.best is not None and self._tracker.best.error == 0
        return len(self._history) > self.settings.generations or (
            solved and self.settings.stop_when_solved
        )

    def _conclude(self) -> None:
        """Simplify the best individual, once. After Ctrl-C, what it had reached stands."""
        best, steps = self._tracker.best, self.settings.simplification_steps
        if best is None or best.told or not steps or self._simplified is not None:
            return
        self._simplified = self.representation.express(best.genome)
        cases, rng = (
            self._tracker.validation.copy(),
            np.random.default_rng([self.seed, 1]),
        )
        with self._stopwatch:
            for smaller in self.representation.simplify(best.genome, cases, steps, rng):
                self._simplified = smaller

    def _all_observers(self) -> list[Observer]:
        return [*filter(None, [self._lineage]), *self._parts.observers, *super()._all_observers()]

    def _wrapped(self, objective: Objective) -> Objective:
        return self._wrap(objective) if self._wrap else objective

    def _rng(self, use: int) -> Rng:
        """Give a generator that depends on the seed and the generation alone, so that runs
        resume.
        """
        return self._generators.at(2 * len(self._history) + use)

    def _next_generation(self, rng: Rng) -> tuple[Population, Offspring | None]:
        representation, settings, number = self.representation, self.settings, len(self._history)
        if self._population is None or self._restarting:
            initial = None if number else self._initial
            return random_generation(
                number, representation, self._objective, settings, initial, rng
            ), None
        children, offspring = bred_generation(self._population, representation, settings, rng)
        if self._wrap:  # any errors that breeding found are those of the plain objective
            offspring.errors = None
        return children, offspring

    def _with_sample(self, population: Population, rng: Rng) -> Population:
        """Pick the cases that a generation will meet. The sampler sees it as `asked`."""
        if self._sampler is None:
            return (
                population
                if population.sample is None
                else dataclasses.replace(population, sample=None)
            )
        asked, self._asked = self._asked, population
        try:
            rows = call("downsample", self._sampler, self, self.settings.downsample_size, rng)
        finally:
            self._asked = asked
        rows = checked_indices(rows, self.case_count, f"downsample {name_of(self._sampler)} gave")
        return dataclasses.replace(population, sample=rows)

    def _score_asked(self, by_case: bool) -> Scores:
        assert self._asked is not None
        if self._offspring and self._population:
            return score_children(self._asked, self._offspring, self._population, by_case)
        return score_all(self._asked, by_case)

    def _hand_out_errors(self, asked: Population) -> Any:
        """Score the asked generation, and note the answer so that `tell` can recognise it."""
        scores = self._score_asked(self.settings.selects_by_case or not self._objective.packs_cases)
        if scores.by_case is None:
            shape = len(asked), self._columns(asked.sample)
            errors: Any = DeferredErrors(shape, lambda: np.asarray(score_all(asked, True).by_case))
        else:
            errors = scores.by_case.copy()
        self._scored = scores, errors
        return errors

    def _is_handed_out(self, errors: Any) -> bool:
        """Tell whether the errors are those that `score` gave for the asked generation,
        unchanged.
        """
        if self._scored is None or errors is not self._scored[1]:
            return False
        if isinstance(errors, DeferredErrors):
            return errors.untouched
        return np.array_equal(errors, np.asarray(self._scored[0].by_case))

    def _accept(self, scores: Scores, told: bool) -> Generation:
        """Make the asked generation the latest. If anything fails, the run stays as it was."""
        assert self._asked is not None
        with self._stopwatch, self._workers:
            population = dataclasses.replace(self._asked, scores=scores, told=told)
            tracker, best, error = self._tracker.after(population)
            sizes = self.representation.sizes(population.program_batch)
            record = Generation(
                number=population.number,
                best_error=error,
                best_size=int(sizes[best]),
                mean_size=int(sizes.sum()) / len(sizes),
                largest_size=int(sizes.max()),
                operators=dict(self._offspring.tallies) if self._offspring else {},
                metrics=measure(self.settings.metrics or {}, population),
            )
        self._adopt(population, tracker)
        self._asked = self._offspring = self._scored = None
        self._individuals += len(population)
        return self._end_generation(record)

    def _adopt(self, population: Population, tracker: BestTracker) -> None:
        if tracker is not self._tracker:
            self._simplified = None
        self._population, self._tracker = population, tracker

    def _change(self, problem: Any, changes: dict[str, Any]) -> None:
        """Make new parts and move the run over to them. If that fails, the run stays as it was."""
        undo, before = dict(vars(self)), self._parts
        try:
            self._given = self.settings_class.overlaid(self._given, changes)
            self._parts = self.assemble(
                before.problem if problem is None else problem, self._given, before
            )
            if self.settings.workers != before.settings.workers:
                self._workers = Workers(self.settings.workers)
            new_errors = problem is not None or self._parts.objective is not before.objective
            if new_errors or self.settings.downsample != before.settings.downsample:
                self._sampler = sampler_for(self.settings.downsample)
            if new_errors:
                self._objective = self._wrapped(self._parts.objective)
                tracker = BestTracker(
                    ValidationCases(self._objective, self.seed), self._tracker.best
                )
                self._tracker = tracker
            with self._workers:
                self._carry_over(before.representation, new_errors)
        except BaseException:
            vars(self).update(undo)
            raise

    def _carry_over(self, previous: Representation, new_errors: bool) -> None:
        """Hand the individuals to the new representation, and score them again if need be."""
        held = [each.genome_batch for each in (self._population, self._asked) if each]
        if self.representation is not previous:
            self.representation.take_over(previous, held)
        if not new_errors:
            return
        if self._population:
            population = self._rescored(self._population)
            self._adopt(
                population, self._tracker.rescored(self.representation).after(population)[0]
            )
        if self._asked:
            self._asked, self._scored = self._moved(self._asked), None
            self._offspring = self._offspring and Offspring(
                self._asked.genome_batch, self._offspring.tallies
            )

    def _moved(self, population: Population) -> Population:
        """Give the same individuals under the present objective, with new cases and no scores."""
        parts = {"representation": self.representation, "objective": self._objective}
        moved = dataclasses.replace(population, **parts, sample=None, scores=None, told=False)  # type: ignore[arg-type]
        return self._with_sample(moved, self._rng(_RESAMPLING))

    def _rescored(self, population: Population) -> Population:
        moved = self._moved(population)
        return dataclasses.replace(moved, scores=score_all(moved, self.settings.selects_by_case))

    def _program_batch(self, programs: Iterable[Item]) -> Batch:
        if isinstance(programs, Items) and programs.item == self.representation.program:
            return programs.batch
        items = self._listed(programs)
        return self.representation.read_programs(items) if items else []

    def _listed(self, items: Any) -> list[Item]:
        return (
            list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]
        )

    def _columns(self, cases: Cases) -> int:
        return self._objective.outputs_per_case * (self.case_count if cases is None else len(cases))
