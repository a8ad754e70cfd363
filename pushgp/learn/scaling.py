"""A PushGP run whose error is what is left after the best line, with a charge for size."""

from push.language.tree import Nodes
from push.plumbing.workers import Workers
from pushgp.evaluation.evaluator import CaseSet, Evaluator, Rows, Scores
from pushgp.learn.linear import point_cost
from pushgp.representation import Run

_LEAST = 1e-24  # added to a case's error, so that the shorter of two exact programs still wins


class ScaledRun(Run):
    """Its problem has one float output, of about unit variance."""

    def _new_evaluator(self) -> Evaluator:
        return _ChargingEvaluator(self.problem, self.dialect, self.options, scaled=True)


class _ChargingEvaluator(Evaluator):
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
        totals = (totals + _LEAST * len(cases)) * charges
        return Scores(totals, (errors + _LEAST) * charges[: len(errors), None, None], random)
