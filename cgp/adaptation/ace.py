"""Automatic constraint extraction: iterate whole runs, learning weights from their best trees."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgp.adaptation.distribution import count_pairs, normalised, updated
from cgp.constraints.writing import interface_file
from cgp.learn.tasks import sampled_problem, usual_settings
from cgp.representation import Run
from cgp.restoring import checked_weights
from cgp.result import Result
from cgp.settings import AceSettings, Settings
from cgp.trees.formula import parse
from push.errors import PushError
from push.language.rng import subkey
from pushgp.core.timing import timed
from pushgp.learn.examples import Examples
from pushgp.studies.folders.plan import Cell, Plan
from pushgp.studies.folders.record import Record
from pushgp.studies.layout import mean
from pushgp.studies.outcome import carry_out


@dataclass(frozen=True)
class Iteration:
    iteration: int  # from 1
    runs: int
    successes: int
    best_hits: int  # of any run's best tree
    mean_generations: float | None  # to a solution, over the runs that found one
    weights: dict[str, dict[str, float]]  # those learnt from this iteration
    change: float  # the most that a slot's distribution moved, in total variation
    best_error: float | None  # among the trees kept
    mean_size: float  # of the trees kept
    individuals: int


class Trial(Run):
    """One of an iteration's runs. Its result also has the counts from its best trees."""

    def __init__(self, problem: Any, trees_per_run: int, **settings: Any) -> None:
        super().__init__(problem, **settings)
        self._taken = trees_per_run

    def result(self) -> Result:
        population = self.population
        best = np.argsort(population.errors, kind="stable")[: self._taken]
        trees = {
            "errors": population.errors[best].tolist(),
            "sizes": population.sizes[best].tolist(),
            "counts": [count_pairs(self.tables, population, one).tolist() for one in best[:, None]],
        }
        return dataclasses.replace(super().result(), extras=trees)


def kept_trees(
    errors: NDArray[np.float64], sizes: NDArray[np.int64], objective: str, share: float
) -> NDArray[np.intp]:
    """The trees to count. `mix` goes by the sum of a tree's ranks in quality and in size."""
    quality, brevity = (np.searchsorted(np.sort(values), values) for values in (errors, sizes))
    ranks = {"quality": quality, "size": brevity, "mix": quality + brevity}[objective]
    return np.argsort(ranks, kind="stable")[: max(1, round(share * len(ranks)))]


class Ace:
    """An experiment in progress. It is a `Run` to run folders and studies, in iterations."""

    def __init__(self, problem: Any, **settings: Any) -> None:
        if isinstance(problem, Examples):
            usual = usual_settings(problem.train, settings) | {"generations": Settings.generations}
            problem, settings = sampled_problem(problem), AceSettings.of(usual, settings).as_dict()
        given = AceSettings.of(settings)
        self._for_runs = {f.name: getattr(given, f.name) for f in dataclasses.fields(Settings)}
        first = Run(problem, **self._for_runs)
        self._given, self.problem, self.sets = problem, first.problem, first.sets
        self.settings = AceSettings.of(settings, first.settings.as_dict())
        self.seed, self.weights = first.seed, normalised(self.sets.weights)
        self.cluster: str | None = None  # a Dask scheduler, to make the runs
        self.history: list[Iteration] = []
        self._best: dict[str, Any] = {}  # a run's summary
        self.seconds = 0.0

    @property
    def finished(self) -> bool:
        settled = bool(self.history) and self.history[-1].change < self.settings.settled
        return settled or len(self.history) >= self.settings.iterations

    def __iter__(self) -> Iterator[Iteration]:
        while not self.finished:
            with timed(self):
                self.history.append(self._learn(self._make_runs()))
            yield self.history[-1]

    def result(self) -> Result:
        """The smallest tree of the lowest error in any run, and the latest weights."""
        if not self.history:
            raise PushError("the experiment has not finished an iteration yet")
        language = self.problem.language
        program = parse(
            self._best["program"], language.inputs, language.functions, language.boolean
        )
        totals: dict[str, Any] = {
            "seed": self.seed,
            "program": program,
            "train_error": _standing(self._best)[0],
            "individuals": sum(iteration.individuals for iteration in self.history),
            "seconds": self.seconds,
        }
        return Result(
            **self._best | totals,
            weights=self.sets.shares(self.weights),
            constraints=interface_file(self.sets, self.weights),
            history=list(self.history),
            extras={"cases": self.problem.cases * language.boolean},
        )

    def state(self) -> dict[str, Any]:
        history = [dataclasses.asdict(iteration) for iteration in self.history]
        return {
            "weights": self.weights,
            "history": history,
            "best": self._best,
            "seconds": self.seconds,
            "generations": self.settings.generations,
        }

    def restore(self, state: dict[str, Any]) -> None:
        if state["generations"] != self.settings.generations:
            return  # longer runs teach other weights, so it starts again from its seed
        self.weights = checked_weights(state["weights"], self.sets)
        self._best, self.seconds = dict(state["best"]), float(state["seconds"])
        self.history = [Iteration(**fields) for fields in state["history"]]

    def _make_runs(self) -> list[Record]:
        settings = self._for_runs | {"trees_per_run": self.settings.trees_per_run}
        if self.history:
            settings["constraints"] = interface_file(self.sets, self.weights)
        cells, seed = (
            [Cell({}, 0, settings, settings)],
            subkey(self.seed, len(self.history)) % 2**62,
        )
        plan = Plan("runs", "ace", [self._given], cells, seed, self.settings.runs, system=_TRIAL)
        return carry_out(plan, None, self.settings.workers, self.cluster).records

    def _learn(self, records: list[Record]) -> Iteration:
        settings, summaries = self.settings, [record.summary for record in records]
        # Each run's best comes first, then each run's second, so that ties favour no run.
        errors, sizes, counts = (
            np.concatenate(np.stack([record.extras[name] for record in records], axis=1))
            for name in ("errors", "sizes", "counts")
        )
        kept, before = kept_trees(errors, sizes, settings.objective, settings.keep), self.weights
        self.weights = updated(self.sets, before, counts[kept].sum(axis=0), settings.rate, settings)
        self._best = min([self._best] * bool(self._best) + summaries, key=_standing)
        return Iteration(
            iteration=len(self.history) + 1,
            runs=len(records),
            successes=sum(record.succeeded for record in records),
            best_hits=max(summary["hits"] for summary in summaries),
            mean_generations=mean(record.succeeded_at for record in records),
            weights=self.sets.shares(self.weights),
            change=float(abs(self.weights - before).sum(axis=1).max() / 2),
            best_error=least if math.isfinite(least := float(errors[kept].min())) else None,
            mean_size=float(sizes[kept].mean()),
            individuals=sum(summary["individuals"] for summary in summaries),
        )


_TRIAL = "cgp/ace-trial"


def _standing(summary: dict[str, Any]) -> tuple[float, int]:
    return math.inf if summary["train_error"] is None else summary["train_error"], summary["size"]
