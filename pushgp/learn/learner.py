"""A run on a table: one search, or two side by side, and the best model that they find."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from push.errors import PushError
from push.runtime.running import seed_or_drawn
from pushgp.core.configuration import Configuration
from pushgp.core.result import Generation, summary_of
from pushgp.core.timing import timed
from pushgp.learn.examples import Examples
from pushgp.learn.judging import Judge, Score
from pushgp.learn.linear import point_cost
from pushgp.learn.model import Model
from pushgp.learn.search import Search

_PANEL = 1000  # the rows that each generation's line of progress is measured on


@dataclass(frozen=True)
class Learnt:
    """The result of a run on a table."""

    model: Model
    train: Score
    test: Score | None
    seed: int
    generation: int
    individuals: int
    seconds: float
    history: list[Generation] = field(repr=False)

    @property
    def program(self) -> Any:
        return self.model.program

    @property
    def size(self) -> int:
        return self.program.size

    @property
    def solved(self) -> bool:
        return not self.train.wrong

    @property
    def train_error(self) -> float:
        return self.train.error

    @property
    def test_error(self) -> float | None:
        return self.test.error if self.test else None

    def predict(self, table: Any, sheet: str | None = None, type: Any = None) -> Any:
        return self.model.predict(table, sheet, type)

    def summary(self) -> dict[str, Any]:
        return summary_of(self)

    def files(self) -> dict[str, str]:
        return self.model.files()


class Learner(ABC):
    """A `System` whose problem is `Examples`. Each generation advances all its searches."""

    settings_class: type[Configuration]

    def __init__(self, problem: Examples, /, **settings: Any) -> None:
        checked = self.settings_class.of(settings).as_dict()
        named = {name for name, value in settings.items() if value is not None}
        self.problem, self._judge = problem, Judge(problem.train)
        given = {name: value for name, value in checked.items() if name in named}
        self.searches = self._searches(given | {"seed": seed_or_drawn(given.get("seed"))})
        self.settings = self.searches[0].settings
        self.history: list[Generation] = []
        self.seconds = 0.0
        self._panel = problem.train.sample(_PANEL)
        self._standings: dict[Search, tuple[Any, float]] = {}
        self._final: tuple[Model, Score] | None = None

    @abstractmethod
    def _searches(self, settings: Mapping[str, Any]) -> list[Search]:
        """Those that suit the table, under the user's settings."""

    def describe(self) -> list[str]:
        methods = ", and beside it ".join(search.description for search in self.searches)
        return [*self.problem.describe(), f"Method: {methods}"]

    @property
    def finished(self) -> bool:
        solved = self.settings.stop_when_solved and any(
            search.solved and not self._standing(search)[0] for search in self.searches
        )
        return solved or self.searches[0].finished

    def __iter__(self) -> Iterator[Generation]:
        with ExitStack() as stack:
            steps: dict[Search, Any] = {search: iter(search) for search in self.searches}
            for step in steps.values():
                stack.callback(step.close)
            while not self.finished:
                with timed(self):
                    latest = {s: next(step) for s, step in steps.items() if not s.finished}
                    self.history.append(self._shown(latest))
                yield self.history[-1]

    def result(self) -> Learnt:
        """The outcome so far."""
        if not self.history:
            raise PushError("the run has not evaluated a generation yet")
        model, train = self._final or self._best()
        model = dataclasses.replace(model, labels=self.problem.labels)
        test = self.problem.test and self._judge.score(model, self.problem.test)
        model = dataclasses.replace(model, dates=self.problem.dates)  # scores are in days
        individuals = self.settings.population * len(self.history)
        spent = len(self.history) - 1, individuals, self.seconds
        return Learnt(model, train, test, self.settings.seed, *spent, list(self.history))

    def state(self) -> dict[str, Any]:
        return {
            "searches": [search.state() for search in self.searches],
            "history": [dataclasses.asdict(generation) for generation in self.history],
            "seconds": self.seconds,
        }

    def restore(self, state: dict[str, Any]) -> None:
        for search, own in zip(self.searches, state["searches"], strict=True):
            search.restore(own)
        self.history = [Generation.from_dict(fields) for fields in state["history"]]
        self.seconds, self._final = float(state["seconds"]), None

    def _shown(self, latest: Mapping[Search, Generation]) -> Generation:
        """The first search's generation, with the error and the size of the leading model."""
        error, size = min(map(self._standing, self.searches))
        first = next(iter(latest.values()))
        return dataclasses.replace(
            first, number=len(self.history), best_error=error, best_size=size
        )

    def _standing(self, search: Search) -> tuple[float, int]:
        model = search.model(polished=False)
        if self._standings.get(search, [None])[0] != model.program:
            self._standings[search] = model.program, self._judge.score(model, self._panel).error
        return self._standings[search][1], model.program.size

    def _best(self) -> tuple[Model, Score]:
        train, finished = self.problem.train, self.finished
        cost = point_cost(train.length) / 2  # as the error is no square
        with timed(self):
            models = [search.model(polished=finished) for search in self.searches]
            scored = [(model, self._judge.score(model, train)) for model in models]
        best = min(
            scored, key=lambda s: (s[1].error * (1 + cost * s[0].program.size), s[0].program.size)
        )
        self._final = best if finished else None
        return best
