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
from push.language.opcodes import FLOAT, INTEGER, SEQUENCES
from push.language.options import Options
from push.language.program import Program
from push.language.tree import Nodes
from push.plumbing.workers import Workers
from push.runtime.runner import Answers, Cancelled, borrowed
from pushgp.core.sharing import in_parts
from pushgp.evaluation.scaling import Outputs, scale_errors
from pushgp.evaluation.scoring import Errors, Scorer, Wanted
from pushgp.problems.problem import Problem

Rows = NDArray[np.int64]

_MOST_ANSWERS = 2**17  # in one batch, so that they are still in the cache when scored
_MOST_SCALED = 2**23  # answers that are held at once, to fit lines through them
_MOST_PAIRS = 2**29  # of items that a batch of sequences may compare; it bounds time and memory
_LEAST_SHARE = 10_000  # points times blocks of cases: less is done before a thread has started
_BATCHES_EACH = 4  # workers take batches as they come free, as some programs run far longer


@dataclass(frozen=True)
class CaseSet:
    """Cases ready to run: parts, each with the words wanted for each output."""

    parts: list[tuple[Cases, list[Wanted]]]

    def __len__(self) -> int:
        return sum(len(cases) for cases, _ in self.parts)


class Scores(NamedTuple):
    totals: Errors
    by_case: Errors  # [program, output, case]; it has no rows unless it was asked for
    used_random: bool


class Evaluator:
    """Scores programs on a problem's cases, in compiled code.

    With `scaled`, a case's error is the square of what the best line through the program's answers
    misses it by. The line is fitted to the cases being scored, and if it gets all of them right,
    their errors are 0. A program that lacks any answer gets the penalty on every case.
    """

    def __init__(
        self, problem: Problem, dialect: Dialect, options: Options, scaled: bool = False
    ) -> None:
        if scaled and [target.stack for target in problem.targets] not in ([FLOAT], [INTEGER]):
            raise PushError("linear scaling needs a problem with one output, which is a number")
        self._problem = problem
        self._dialect = dialect
        self._options = options
        self._scaled = scaled
        self._scorers = [Scorer(problem, target, scaled) for target in problem.targets]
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
        return CaseSet([(part, [s.wanted(found) for s in self._scorers]) for part, found in parts])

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
        score = self._score_scaled if self._scaled else self._score_parts
        return score(nodes, roots, cases, seed, workers, by_case)

    def _score_scaled(
        self, nodes: Nodes, roots: Rows, cases: CaseSet, seed: int, workers: Workers, by_case: bool
    ) -> Scores:
        """A line needs the answers for all the cases, so they are gathered first."""
        step = max(1, _MOST_SCALED // len(cases))
        if len(roots) > step and not by_case:
            batches = [
                self._score_scaled(nodes, roots[at : at + step], cases, seed, workers, False)
                for at in range(0, len(roots), step)
            ]
            totals, tables, draws = zip(*batches, strict=True)
            return Scores(np.concatenate(totals), tables[0], any(draws))
        scores = self._score_parts(nodes, roots, cases, seed, workers, by_case=True)
        answers = scores.by_case.reshape(len(roots), len(cases))
        words, tolerances = map(np.concatenate, zip(*(w for _, (w,) in cases.parts), strict=True))
        wanted = words.view(float) if self._problem.output_stack == FLOAT else words.astype(float)
        outputs = Outputs.of(wanted, tolerances)
        penalty = self._scorers[0].penalty

        def work(part: range) -> None:
            some = slice(part.start, part.stop)
            scale_errors(answers[some], wanted, tolerances, outputs, penalty, scores.totals[some])

        in_parts(workers, work, len(roots), 1 + len(cases) // 16)
        return scores if by_case else scores._replace(by_case=scores.by_case[:0].copy())

    def _score_parts(
        self, nodes: Nodes, roots: Rows, cases: CaseSet, seed: int, workers: Workers, by_case: bool
    ) -> Scores:
        totals = np.zeros(len(roots))
        used_random = False
        at = 0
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
        wanted: list[Wanted],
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
