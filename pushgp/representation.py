"""The generation loop."""

import copy
import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.dialects.atoms import Atoms
from push.dialects.parsing import parse
from push.errors import PushError
from push.language.program import Program
from push.language.rng import subkey
from push.plumbing.importing import import_name
from push.plumbing.workers import Workers
from push.saving.portable import from_portable, to_portable
from pushgp.core.population import Population
from pushgp.core.result import Generation, Result
from pushgp.core.timing import timed
from pushgp.core.validation import checked_array
from pushgp.evaluation import Evaluator, Examiner, FunctionEvaluator, Referee
from pushgp.presets import resolve
from pushgp.problems import problem_named
from pushgp.problems.atoms import check_outputs
from pushgp.problems.problem import Problem
from pushgp.variation.breeding import Breeder
from pushgp.variation.plushy import Translator
from pushgp.variation.simplification import simplify


class Run:
    """A run in progress. Iterating it breeds and evaluates one generation at a time.

    When the last generation is past, the best program is simplified.
    """

    def __init__(self, problem: Any, **settings: Any) -> None:
        problem = as_problem(problem)
        self.settings = given = resolve(problem, settings)
        assert given.dialect and given.atoms is not None and given.seed is not None
        self.seed = given.seed
        self.problem = problem = problem.for_seed(self.seed)
        self.dialect, plushy = dialect_named(given.dialect), given.genome == "plushy"
        atoms = Atoms(given.atoms, given.dialect)
        check_outputs(problem, atoms, given.push_inputs)
        self.options = given.options(atoms.instructions)
        self._breeder = Breeder(given, atoms.with_close() if plushy else atoms)
        self._translator = Translator() if plushy else None
        evaluator = self._new_evaluator()
        self._rows = evaluator.rows
        self._examiner, self._referee = Examiner(evaluator, given), Referee(evaluator, self.seed)
        # A user's Python function holds the GIL, and need not be safe to call from two threads.
        in_python = evaluator.in_python or self._breeder.in_python
        self._threads = 1 if in_python else given.workers
        self.population = Population.empty(given.population, self._breeder.room)  # or genomes
        self._spare = Population.empty(given.population, self._breeder.room)
        self.history: list[Generation] = []
        self.best: tuple[Program, float] | None = None  # the first to reach the lowest error
        self.best_genome: Program | None = None  # for a tree, the program itself
        self._simplified: Program | None = None
        self.seconds = 0.0

    @property
    def finished(self) -> bool:
        solved = self.best is not None and self.best[1] == 0
        return len(self.history) > self.settings.generations or (
            solved and self.settings.stop_when_solved
        )

    def __iter__(self) -> Iterator[Generation]:
        with Workers(self._threads) as workers:
            while not self.finished:
                with timed(self):
                    generation = self._advance(workers)
                yield generation
        self._simplify()

    def programs(self) -> list[Program]:
        """The latest generation."""
        if not self.history:
            return []
        programs, count = self._expressed(self.population), self.settings.population
        return [Program(programs.tree(index), self.dialect) for index in range(count)]

    def result(self) -> Result:
        """The outcome so far."""
        if self.best is None:
            raise PushError("the run has not evaluated a generation yet")
        if self.finished:
            self._simplify()
        program, error = self._simplified or self.best[0], self.best[1]
        if self.settings.downsample != "none" and not self._referee.sees_all and error:
            error = self._total(self._referee, program)
        test_error = None
        if self.problem.test:
            tester = Referee(Evaluator(self.problem.test, self.dialect, self.options), self.seed)
            test_error = self._total(tester, program)
        return Result(
            seed=self.seed,
            solved=error == 0,
            generation=len(self.history) - 1,
            program=program,
            size=program.size,
            train_error=error,
            test_error=test_error,
            individuals=self.settings.population * len(self.history),
            seconds=self.seconds,
            options=dict(vars(self.options)),
            history=list(self.history),
        )

    def state(self) -> dict[str, Any]:
        """All that `restore` needs after a generation. Each value is JSON or a NumPy array."""
        assert self.best is not None
        atoms, nodes = to_portable(self.population.packed(), self.dialect)
        return self._examiner.kept | {
            "atoms": atoms,
            "nodes": nodes,
            "errors": self.population.errors.copy(),
            "reusable": self.population.reusable.copy(),
            "counterexamples": self._referee.counterexamples,
            "history": [dataclasses.asdict(generation) for generation in self.history],
            "best": str(self.best[0]),
            "best_genome": str(self.best_genome),
            "best_error": self.best[1],
            "seconds": self.seconds,
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from the `state` of a run that had the same problem and settings."""
        self.population.unpack(from_portable(state["atoms"], state["nodes"], self.dialect))
        each, last_row = (self.settings.population,), self._rows - 1
        self.population.errors[:] = checked_array(state["errors"], float, each, np.inf)
        self.population.reusable[:] = checked_array(state["reusable"], bool, each, 1)
        self._examiner.restore(state)
        failed = checked_array(state["counterexamples"], np.int64, (None,), last_row)
        self._referee.counterexamples = failed
        self.history = [Generation.from_dict(fields) for fields in state["history"]]
        self.best = parse(state["best"], self.dialect.name), float(state["best_error"])
        self.best_genome, self._simplified = parse(state["best_genome"], self.dialect.name), None
        self.seconds = float(state["seconds"])

    def _new_evaluator(self) -> Evaluator | FunctionEvaluator:
        scoring = Evaluator if self.problem.has_cases else FunctionEvaluator
        return scoring(self.problem, self.dialect, self.options)

    def _advance(self, workers: Workers) -> Generation:
        number, children = len(self.history), self._spare
        key, operators = subkey(self.seed, number), {}
        if number:
            errors = self._examiner.case_errors
            operators = self._breeder.breed(key, self.population, errors, children, workers)
        else:
            self._breeder.create(key, children, workers)
        programs = self._expressed(children)
        kept = self._examiner.examine(programs, number, key, workers)
        best = int(programs.errors.argmin())
        error, record, genome = float(programs.errors[best]), self.best, self.best_genome
        if self.settings.downsample != "none":
            best, error, held = self._referee.judge(programs, record and record[0].nodes, workers)
            if record and held and not self._referee.sees_all:  # the panel may have grown
                record = record[0], held
        if record is None or error < record[1]:
            record = Program(programs.tree(best), self.dialect), error
            genome = Program(children.tree(best), self.dialect)
        generation = Generation.of(number, error, best, programs.sizes, operators)
        self.best, self.best_genome, self._examiner.kept = record, genome, kept
        self.population, self._spare = children, self.population
        self.history.append(generation)
        return generation

    def _expressed(self, individuals: Population) -> Population:
        return self._translator.programs(individuals) if self._translator else individuals

    def _simplify(self) -> None:
        """Only once. After Ctrl-C, what it had reached stands."""
        steps = self.settings.simplification_steps
        if self._simplified is not None or not steps:
            return
        assert self.best is not None and self.best_genome is not None
        self._simplified, rng = self.best[0], np.random.default_rng([self.seed, 1])
        express = self._translator.program if self._translator else None
        genome, referee = self.best_genome.nodes, copy.copy(self._referee)
        with timed(self), Workers(1) as alone:
            for nodes in simplify(genome, express, referee, steps, rng, alone):
                self._simplified = Program(nodes.copy(), self.dialect)

    def _total(self, referee: Referee, program: Program) -> float:
        with Workers(1) as alone:
            return float(referee.errors(program.nodes, None, alone).sum())


def as_problem(problem: Any, error: Any = None) -> Problem:
    """Whatever `evolve` accepts, as a `Problem`."""
    if isinstance(problem, str):
        problem = import_name(problem) if ":" in problem else problem_named(problem)
    if isinstance(problem, Problem):
        return problem if error is None else dataclasses.replace(problem, error=error)
    if isinstance(problem, Iterable):
        return Problem.from_cases(problem, error=error)
    if (problem is None) == (error is None):
        raise PushError("give a problem's name, a list of cases, or one error function of programs")
    return Problem(error=problem or error)
