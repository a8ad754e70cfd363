"""Scoring a generation: on which cases, and what is kept for selecting from it."""

import math
from typing import Any

import numpy as np

from push.language.rng import subkey
from push.plumbing.workers import Workers
from pushgp.core.population import Population
from pushgp.core.sampling import POOL, informed_sample, random_sample
from pushgp.core.validation import checked_array
from pushgp.evaluation.evaluator import Evaluator, FunctionEvaluator, Rows
from pushgp.evaluation.scoring import Errors
from pushgp.settings import Settings

_SAMPLE, _POOL, _TEACHERS = range(2**41, 2**41 + 3)  # keys, beside those of the children


class Examiner:
    """`examine` leaves `kept` alone, so that an interrupted generation leaves no trace."""

    def __init__(self, evaluator: Evaluator | FunctionEvaluator, settings: Settings) -> None:
        self._evaluator, self._settings = evaluator, settings
        self.kept: dict[str, Any] = {
            "case_errors": np.zeros((0, 0)),  # [individual, case], for lexicase
            "pool": np.zeros(0, np.int64),  # the rows that informed samples are picked from
            "pool_solved": np.zeros((0, 0), bool),  # and which of them some programs solved
        }

    def examine(
        self, programs: Population, number: int, key: int, workers: Workers
    ) -> dict[str, Any]:
        """Fill in the programs' errors. Returns what `kept` should become."""
        evaluator, settings = self._evaluator, self._settings
        by_case, kept = settings.selection != "tournament", dict(self.kept)
        if not by_case and settings.downsample == "none":
            chosen = np.flatnonzero(~programs.reusable)
            roots, cases = programs.roots[chosen], evaluator.all_cases
            scores = evaluator.score(programs.nodes, roots, cases, key, workers)
            programs.errors[chosen] = scores.totals
            programs.reusable[chosen] = not scores.used_random
            return kept
        firsts = programs.firsts() if evaluator.rows else np.arange(settings.population)
        distinct, places = np.unique(firsts, return_inverse=True)
        if isinstance(evaluator, FunctionEvaluator) or settings.downsample == "none":
            cases = evaluator.all_cases
        else:
            if settings.downsample == "informed" and number % settings.informed_interval == 0:
                kept |= self._lesson(evaluator, programs, key, workers)
            cases = evaluator.cases(self._sample(kept, subkey(key, _SAMPLE)))
        roots = programs.roots[distinct]
        scores = evaluator.score(programs.nodes, roots, cases, key, workers, by_case)
        programs.errors[:] = scores.totals[places]
        if by_case:
            kept["case_errors"] = scores.by_case.reshape(len(distinct), -1)[places]
        return kept

    def restore(self, state: dict[str, Any]) -> None:
        """Take back what was `kept` after a generation."""
        settings, last_row = self._settings, self._evaluator.rows - 1
        shape = (0, 0) if settings.selection == "tournament" else (settings.population, None)
        errors = checked_array(state["case_errors"], float, shape, math.inf)
        pool = checked_array(state["pool"], np.int64, (None,), last_row)
        solved = checked_array(state["pool_solved"], bool, (None, len(pool)), 1)
        informed = settings.downsample == "informed" and isinstance(self._evaluator, Evaluator)
        if (len(errors) and not errors.size) or (informed and not solved.size):
            raise ValueError("it lacks the errors on each case")
        self.kept = {"case_errors": errors, "pool": pool, "pool_solved": solved}

    @property
    def case_errors(self) -> Errors:
        return self.kept["case_errors"]

    def _sample(self, kept: dict[str, Any], key: int) -> Rows:
        size = self._settings.downsample_size
        assert size is not None
        if self._settings.downsample == "random":
            return random_sample(key, self._evaluator.rows, size)
        return kept["pool"][informed_sample(key, kept["pool_solved"], size)]

    def _lesson(
        self, evaluator: Evaluator, programs: Population, key: int, workers: Workers
    ) -> dict[str, Any]:
        """Run a few programs on many cases, to learn which cases are alike."""
        settings, count = self._settings, self._settings.population
        size = max(POOL, settings.downsample_size or 0)
        pool = random_sample(subkey(key, _POOL), evaluator.rows, size)
        chosen = random_sample(
            subkey(key, _TEACHERS), count, math.ceil(settings.informed_rate * count)
        )
        roots, cases = programs.roots[chosen], evaluator.cases(pool)
        errors = evaluator.score(programs.nodes, roots, cases, key, workers, True).by_case
        return {"pool": pool, "pool_solved": (errors == 0).reshape(-1, len(pool))}
