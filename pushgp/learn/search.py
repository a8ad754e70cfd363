"""A search for a model, in attempts that each start from a new population.

A run that is going to find the rule mostly does so early, so one that stops improving is left.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from push.language.rng import subkey
from pushgp.core.result import Generation
from pushgp.core.validation import require, require_numbers
from pushgp.learn.model import Model

_ATTEMPTS = 2**43  # their keys follow those of the generations


class Search(ABC):
    """`run` is the latest attempt: a run of PushGP or of CGP. The generations count them all."""

    description: str
    patience: float = math.inf  # generations without progress that end the first attempt
    least_gain = 0.0  # the share by which the error must fall, to count as progress

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.given, self.starts = settings, [0]  # each attempt's first generation
        self.run = self.new_run({**settings, "stop_when_solved": False})
        stop = settings.get("stop_when_solved", True)
        self.settings = replace(self.run.settings, stop_when_solved=stop)

    @abstractmethod
    def new_run(self, settings: Mapping[str, Any]) -> Any: ...

    @abstractmethod
    def review(self, over: bool) -> None:
        """Take note of the latest generation, which may be its attempt's last."""

    @property
    @abstractmethod
    def solved(self) -> bool:
        """Whether there is no need to look further."""

    @abstractmethod
    def model(self, polished: bool) -> Model:
        """The best so far. Polishing makes it shorter, and takes longer."""

    @property
    def generations(self) -> int:
        return self.starts[-1] + len(self.run.history)

    @property
    def finished(self) -> bool:
        return self.generations > self.settings.generations

    def __iter__(self) -> Iterator[Generation]:
        while not self.finished:
            for generation in self.run:
                self.review(over := self._is_over())
                if over:
                    self.starts.append(self.generations)
                    self._begin()
                yield generation
                if over:
                    break

    def state(self) -> dict[str, Any]:
        return {"starts": self.starts, "run": self.run.state() if self.run.history else None}

    def restore(self, state: dict[str, Any]) -> None:
        require(state["starts"], [int], "starts")
        self.starts = list(state["starts"])
        if (
            self.starts != sorted({0, *self.starts})
            or self.starts[0]
            or not (state["run"] or self.starts[1:])
        ):
            raise ValueError("its attempts are out of order")
        self._begin()
        if state["run"]:
            self.run.restore(state["run"])
            require_numbers(self.run.history)

    def _is_over(self) -> bool:
        """Later attempts are given longer, as the task has proved hard."""
        if self.patience == math.inf:
            return False
        errors = [generation.best_error for generation in self.run.history]
        earlier = errors[: -int(self.patience + self.starts[-1] / 10)]
        stalled = bool(earlier) and min(errors) >= (1 - self.least_gain) * min(earlier)
        return stalled or errors[-1] == 0

    def _begin(self) -> None:
        number, seed = len(self.starts) - 1, self.settings.seed
        own = {
            "seed": subkey(seed, _ATTEMPTS + number) % 2**63 if number else seed,
            "generations": max(0, self.settings.generations - self.starts[-1]),
            "stop_when_solved": False,
        }
        self.run = self.new_run({**self.given, **own})
