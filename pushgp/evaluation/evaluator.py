"""Running programs on cases and scoring their answers, on all the workers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.dialects import Dialect
from push.engine.cases import Cases
from push.errors import PushError
from push.language.opcodes import SEQUENCES
from push.language.options import Options
from push.language.program import Program
from push.language.tree import Nodes
from push.plumbing.workers import Workers
from push.runtime.runner import Answers, Cancelled, borrowed
from pushgp.evaluation.scoring import Errors, Scorer, Words
from pushgp.problems.problem import Problem

Rows = NDArray[np.int64]

_MOST_ANSWERS = 2**17  # in one batch, so that they are still in the cache when scored
_MOST_PAIRS = 2**29  # of items that a batch of sequences may compare; it bounds time and memory
_LEAST_SHARE = 10_000  # points times blocks of cases: less is done before a thread has started
_BATCHES_EACH = 4  # workers take batches as they come free, as some programs run far longer


@dataclass(frozen=True)
class CaseSet:
    """Cases ready to run: parts, each with the words wanted for each output."""

    parts: list[tuple[Cases, list[Words]]]

    def __len__(self) -> int:
        return sum(len(cases) for cases, _ in self.parts)


class Scores(NamedTuple):
    totals: Errors
    by_case: Errors  # [program, output, case]; it has no rows unless it was asked for
    used_random: bool


class Evaluator:
    """Scores programs on a problem's cases, in compiled code."""

    def __init__(self, problem: Problem, dialect: Dialect, options: Options) -> None:
        self._problem, self._dialect, self._options = problem, dialect, options
        self._scorers = [Scorer(problem, target) for target in problem.targets]
        self._long = any(target.stack in SEQUENCES for target in problem.targets)
        pairs = max(4096, options.length_limit) * max(64, problem.longest_output)
        self._most = max(1, _MOST_PAIRS // pairs) if self._long else _MOST_ANSWERS
        self.in_python = any(scorer.in_python for scorer in self._scorers)
        self.rows = problem.rows

    @cached_property
    def all_cases(self) -> CaseSet:
        return self.cases(np.arange(self.rows))

    def cases(self, rows: Rows) -> CaseSet:
        """Those rows of the problem. The cost does not depend on how many others there are."""
        step = self._most if self._long else len(rows)
        slabs = (rows[start : start + step] for start in range(0, len(rows), step))
        parts = (
            (part, slab[part.numbers]) for slab in slabs for part in self._problem.laid_out(slab)
        )
        return CaseSet([(part, [s.wanted[found] for s in self._scorers]) for part, found in parts])

    def score(
        self,
        nodes: Nodes,
        roots: Rows,
        cases: CaseSet,
        seed: int,
        workers: Workers,
        by_case: bool = False,
    ) -> Scores:
        """The errors of the programs at `roots`."""
        totals, at, used_random = np.zeros(len(roots)), 0, False
        table = np.empty((len(roots) * by_case, len(self._scorers), len(cases)))
        for part, wanted in cases.parts:
            errors = table[:, :, at : at + len(part)]
            used_random |= self._score(nodes, roots, part, wanted, seed, workers, totals, errors)
            at += len(part)
        return Scores(totals, table, used_random)

    def _score(
        self,
        nodes: Nodes,
        roots: Rows,
        cases: Cases,
        wanted: list[Words],
        seed: int,
        workers: Workers,
        totals: Errors,
        by_case: Errors,
    ) -> bool:
        threads = 1
        if workers.count > 1:
            load = int(nodes["size"][roots].sum()) * cases.blocks
            threads = max(1, min(workers.count, len(roots), load // _LEAST_SHARE))
        batch = self._most // len(cases)
        batch = max(
            1, min(batch, -(-len(roots) // (_BATCHES_EACH * threads if threads > 1 else 1)))
        )
        starts: Iterator[int] = iter(range(0, len(roots), batch))
        draws: list[bool] = []

        def work(_: range) -> None:
            answers = [Answers.empty(scorer.output, batch, cases) for scorer in self._scorers]
            jobs = list(zip(self._scorers, answers, wanted, strict=True))
            scratches = [scorer.scratch() for scorer in self._scorers]
            with borrowed(workers.stop) as runner:
                runner.load(cases, self._dialect, self._options, seed)
                for start in starts:
                    if workers.stop.is_set():
                        raise Cancelled
                    some = slice(start, start + batch)
                    count = len(totals[some])
                    runner.answer(nodes, roots[some], range(count * cases.blocks), *answers)
                    draws.append(bool(runner.m["used_random"]))
                    for index, (scorer, found, words) in enumerate(jobs):
                        errors = by_case[some, index]
                        scorer.score(found, words, scratches[index], totals[some], errors)

        workers.share(work, threads)
        return any(draws)


class FunctionEvaluator:
    """Scores programs with the user's function of a whole program, one at a time."""

    in_python, rows, all_cases = True, 0, CaseSet([])

    def __init__(self, problem: Problem, dialect: Dialect, options: Options) -> None:
        assert callable(problem.error)
        self._error, self._dialect = problem.error, dialect

    def score(
        self,
        nodes: Nodes,
        roots: Rows,
        cases: CaseSet,
        seed: int,
        workers: Workers,
        by_case: bool = False,
    ) -> Scores:
        """As `Evaluator.score`. The function may be noisy, so its errors are never reused."""
        trees = (nodes[root : root + nodes[root]["size"]].copy() for root in roots.tolist())
        found = [self._errors(Program(tree, self._dialect)) for tree in trees]
        if by_case and len(lengths := {len(errors) for errors in found}) > 1:
            raise PushError(
                f"the error function gave lists of {min(lengths)} and of {max(lengths)} errors; "
                "lexicase selection and simplification need one length"
            )
        table = np.array(found)[:, None] if by_case else np.empty((0, 1, 0))
        return Scores(np.array([errors.sum() for errors in found]), table, True)

    def _errors(self, program: Program) -> Errors:
        try:
            returned = self._error(program)
        except Exception as raised:
            cause = f"{type(raised).__name__}: {raised}"
            raise PushError(f"the error function failed on {program!s:.200}: {cause}") from raised
        errors = np.asarray(returned)
        if errors.dtype.kind == "O" and all(isinstance(e, int | float) for e in errors.flat):
            errors = errors.astype(float)
        if errors.dtype.kind not in "biuf" or not errors.size or (errors < 0).any():
            raise PushError(
                f"the error function gave {returned!r:.60} for {program}; "
                "it must give a number that is not negative, or a list of them"
            )
        return np.fmin(errors.astype(float).reshape(-1), math.inf)
