"""Noisy regression, for Push programs and for trees alike.

Evolution looks for one term, scored after linear scaling (Keijzer 2003) and charged for its size.
The model is a least-squares line through that term and those inputs that still add something.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from pushgp.learn.accuracy import row_tolerances
from pushgp.learn.examples import Rows
from pushgp.learn.linear import Fitter, Floats, Line, standardised
from pushgp.learn.model import Model
from pushgp.learn.search import Search

MOST_ROWS = 10_000  # more would hardly change a coefficient
EVOLVED = 0  # the evolved term's number in a line; feature i is term i + 1
_MOST_LINEAR = 40
_PRUNING_ROWS, _PROBES = 1000, 10_000

Bounds = tuple[float, float]


class Regression(Search):
    """`features` has a row of numbers for each input."""

    description, patience, least_gain = "noisy regression", 15.0, 0.02

    def __init__(self, rows: Rows, features: Floats, settings: Mapping[str, Any]) -> None:
        self.rows, self.features, (self.target,) = rows, features, rows.targets
        self.wanted = self.target.values.astype(float)
        self.fitter = Fitter(self.wanted, row_tolerances(self.target))
        strengths = abs(standardised(features)[0] @ self.fitter.target)
        count = min(_MOST_LINEAR, max(0, rows.length - 3) // 2)  # or a line could fit anything
        self.linear = np.sort(np.argsort(-strengths, kind="stable")[:count])
        self._best: tuple[Any, Line] | None = None
        self._best_attempt = 0
        self._seen: Any = None
        self._rough: Model | None = None
        super().__init__(settings)

    @abstractmethod
    def parsed(self, text: str) -> Any: ...

    @abstractmethod
    def values(self, terms: Sequence[Any], features: Floats) -> Floats:
        """Give the terms' values by [term, row], with NaN where there is no answer."""

    @abstractmethod
    def smaller(self, term: Any) -> list[Any]:
        """Give the terms that lack some part of this one."""

    @abstractmethod
    def written(self, term: Any, line: Line, bounds: Bounds | None) -> Model:
        """Give a model that computes the whole prediction by itself, kept within the bounds."""

    @property
    def solved(self) -> bool:
        exact = self._best is not None and self._best[1].exact
        return exact and self.target.type != "boolean"  # logic makes a plainer program

    def review(self, over: bool) -> None:
        if (term := self.run.best.program) != self._seen:
            self._seen, line = term, self._line(term)
            if self._best is None or line.merit < self._best[1].merit:
                self._best, self._rough = (term, line), None
                self._best_attempt = len(self.starts) - 1

    def best_attempt(self) -> int:
        return self._best_attempt

    def model(self, polished: bool) -> Model:
        assert self._best is not None
        if polished:
            return self._model(*self._pruned(*self._best))
        self._rough = self._rough or self._model(*self._best)
        return self._rough

    def state(self) -> dict[str, Any]:
        assert self._best is not None
        return super().state() | {"term": str(self._best[0]), "best_attempt": self._best_attempt}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._best_attempt = range(len(self.starts))[state["best_attempt"]]
        term = self.parsed(state["term"])
        self._best, self._rough = (term, self._line(term)), None

    def _terms(self, term: Any, features: Floats) -> Floats:
        return np.vstack([self.values([term], features), features])

    def _line(self, term: Any) -> Line:
        numbers = [EVOLVED, *(self.linear + 1).tolist()]
        points = [term.size] + [1] * len(self.linear)
        terms = self._terms(term, self.features)[numbers]
        line = self.fitter.fit(terms, [size + 3 for size in points])  # a slope, times and plus
        return line._replace(slopes={numbers[at]: slope for at, slope in line.slopes.items()})

    def _pruned(self, term: Any, line: Line) -> tuple[Any, Line]:
        """Remove the parts that do not pay for their size. A few rows pick which to try."""
        step = 1 + self.rows.length // _PRUNING_ROWS
        features, fitter = self.features[:, ::step], Fitter(self.wanted[::step], 0.0)
        fitter.cost, fitter.floor = self.fitter.cost, self.fitter.floor
        while EVOLVED in line.slopes and (candidates := self.smaller(term)):
            fixed = features[[number - 1 for number in line.slopes if number != EVOLVED]]
            errors = fitter.errors_with(fixed, self.values(candidates, features))
            merits = fitter.merit(errors, np.array([other.size for other in candidates]))
            tried = [(candidates[i], self._line(candidates[i])) for i in np.argsort(merits)[:2]]
            best = min(tried, key=lambda pair: pair[1].merit)
            if best[1].merit > line.merit:
                break
            term, line = best
        return term, line

    def _model(self, term: Any, line: Line) -> Model:
        """Give the model of a line. It is clamped if it is noisy and would otherwise run wild."""
        line = self.fitter.rounded(line, self._terms(term, self.features))
        bounds = None
        if self.target.type != "boolean" and not line.exact and self._has_pole(term, line):
            bounds = float(self.wanted.min()), float(self.wanted.max())
        model = self.written(term, line, bounds)
        if line.exact and self.target.type == "integer" and "float" in model.inputs.values():
            # The law needed no rounding, so the targets were whole only by the choice of rows.
            unrounded = copy(self)
            unrounded.target = replace(self.target, type="float", values=self.wanted)
            return unrounded.written(term, line, bounds)
        return model

    def _has_pole(self, term: Any, line: Line) -> bool:
        """Tell whether the predictions run wild somewhere between the training rows."""
        if EVOLVED not in line.slopes:
            return False
        rng, low, high = np.random.default_rng(0), self.wanted.min(), self.wanted.max()
        picks = rng.integers(self.rows.length, size=(2, min(_PROBES, 50 * self.rows.length)))
        first, second = (self.features[:, some] for some in picks)
        shares = rng.random(first.shape)
        flags = ((self.features == 0) | (self.features == 1)).all(axis=1)
        shares[flags] = shares[flags].round()
        with np.errstate(all="ignore"):
            terms = self._terms(term, first + shares * (second - first))
            found = line.intercept + sum(slope * terms[n] for n, slope in line.slopes.items())
            return not np.all(abs(found - (low + high) / 2) <= high - low)
