"""A PushGP run whose error is what is left after the best line through a program's answers."""

import math

from push.dialects import Dialect
from push.engine.layout import LANES, MARKS, NO_ANSWER
from push.language.options import Options
from push.language.tree import Nodes
from push.native import kernel, pointer
from push.plumbing.workers import Workers
from push.runtime.runner import Answers
from pushgp.evaluation.evaluator import CaseSet, Evaluator, Rows, Scores
from pushgp.evaluation.scoring import PENALTY, Errors, Scorer, Words
from pushgp.learn.linear import Floats, point_cost
from pushgp.problems.problem import Problem
from pushgp.representation import Run

_LEAST = 1e-24  # of a case's error, so that the shorter of two exact programs still wins


class ScaledRun(Run):
    """Its problem has one float output, of about unit variance."""

    def _new_evaluator(self) -> Evaluator:
        return _ScaledEvaluator(self.problem, self.dialect, self.options)


class _ScaledEvaluator(Evaluator):
    def __init__(self, problem: Problem, dialect: Dialect, options: Options) -> None:
        super().__init__(problem, dialect, options)
        self._scorers = [_ScaledScorer(problem, problem.targets[0])]

    def score(
        self,
        nodes: Nodes,
        roots: Rows,
        cases: CaseSet,
        seed: int,
        workers: Workers,
        by_case: bool = False,
    ) -> Scores:
        totals, errors, random = super().score(nodes, roots, cases, seed, workers, by_case)
        charges = 1 + point_cost(self.rows) * nodes["size"][roots]
        return Scores(totals * charges, errors * charges[: len(errors), None, None], random)


class _ScaledScorer(Scorer):
    def score(
        self, answers: Answers, wanted: Words, scratch: Words, totals: Errors, by_case: Errors
    ) -> None:
        found, marks = answers.words.view(float).reshape(-1), answers.marks.reshape(-1)
        _score(found, marks, wanted.view(float), totals, by_case)


@kernel
def _score(answers: Floats, marks: Words, wanted: Floats, totals: Errors, by_case: Errors) -> None:
    found, ys, count = pointer(answers), pointer(wanted), len(wanted)
    blocks, mean = (count - 1) // LANES + 1, 0.0
    for case in range(count):
        mean += ys[case] / count
    for program in range(len(totals)):
        start, missing, sx, sxx, sxy, total = program * count, 0, 0.0, 0.0, 0.0, 0.0
        for block in range(blocks):
            unused = max(0, (block + 1) * LANES - count)
            missing |= pointer(marks)[(program * blocks + block) * MARKS + NO_ANSWER] << unused
        first = found[start]  # measuring from it keeps the sums from cancelling
        for case in range(count):
            x = found[start + case] - first
            sx, sxx, sxy = sx + x, sxx + x * x, sxy + x * (ys[case] - mean)
        sxx -= sx * sx / count
        varies = math.isfinite(sxx) and sxx > 1e-18 * count * first * first
        slope = sxy / sxx if varies else 0.0
        centre = first + sx / count if varies else first
        for case in range(count):
            miss = ys[case] - mean - slope * (found[start + case] - centre)
            error = miss * miss + _LEAST if not missing and math.isfinite(miss) else PENALTY
            if len(by_case):
                by_case[program, case] = error
            total += error
        totals[program] += total
