"""Many runs at once. Each finished one is a line of the folder's `runs.jsonl`."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from pushgp.studies.folders.checkpoints import opened
from pushgp.studies.folders.folder import Folder
from pushgp.studies.folders.plan import Plan
from pushgp.studies.folders.record import Record
from pushgp.studies.running.pools import Cluster, Threads
from pushgp.studies.running.tasks import Turn, checkpoint_name

RECORDS = "runs.jsonl"
_POLL_SECONDS = 0.25

Watcher = Callable[[dict[int, Record], int], None]  # the records so far, and the pool's lanes


def finished_runs(plan: Plan, folder: Folder, mend: bool = False) -> dict[int, Record]:
    """The folder's records by number, without those that a higher limit would take further."""

    def read(fields: dict[str, Any]) -> Record:
        if not 0 <= (record := Record.from_dict(fields)).number < plan.total:
            raise ValueError(f"the plan has no run {record.number}")
        return record

    return {
        record.number: record
        for record in folder.lines(RECORDS, read, mend)
        if not record.summary["generation"] == record.limit < _limit(plan, record.number)
    }


def _limit(plan: Plan, number: int) -> int:
    return plan.cell(number).resolved["generations"]


class Batch:
    """A plan's runs, going on from what the folder holds."""

    def __init__(self, plan: Plan, folder: Folder | None) -> None:
        self._plan, self._folder = plan, folder
        self.records = finished_runs(plan, folder, mend=True) if folder else {}
        self._best = min((record.rank for record in self.records.values()), default=None)
        self._end = plan.total  # no run from this number on is wanted
        self._waiting = deque(n for n in range(self._end) if n not in self.records)
        for record in self.records.values():
            self._note_solution(record)
        self._checkpoints: dict[int, bytes | None] = {}
        self._running: dict[Future[Turn], int] = {}
        if folder:
            self._find_checkpoints(folder)
            folder.revise(plan)

    def perform(self, pool: Threads | Cluster, watch: Watcher | None = None) -> list[Record]:
        """Make the missing runs, and return all the records in order."""
        try:
            while left := len(self._waiting) + sum(n < self._end for n in self._running.values()):
                lanes = pool.lanes(left)
                if watch:
                    watch(self.records, lanes)
                # Two turns for each lane, so that none stands idle while we write.
                while self._waiting and len(self._running) < 2 * lanes:
                    number = self._waiting.popleft()
                    self._running[pool.submit(number, self._checkpoints.pop(number, None))] = number
                if not self._running:
                    time.sleep(_POLL_SECONDS)  # a cluster has no workers yet
                for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    self._take(self._running[future], pool.outcome(future))
                    del self._running[future]
        except KeyboardInterrupt:
            for future, number in self._running.items():
                if future.done() and not future.cancelled() and not future.exception():
                    self._take(number, future.result())
            raise
        if watch:
            watch(self.records, 1)
        return [self.records[number] for number in range(self._end)]

    def _take(self, number: int, turn: Turn) -> None:
        if number >= self._end or number in self.records:
            return
        record, folder = turn.record, self._folder
        if record is None:
            if folder and turn.checkpoint:
                folder.write({checkpoint_name(number): turn.checkpoint})
            self._checkpoints[number] = turn.checkpoint
            self._waiting.appendleft(number)
            return
        if folder:
            if len(self._plan.cells) == 1 and (self._best is None or record.rank < self._best):
                folder.write(turn.files or {})
                self._best = record.rank
            folder.append(RECORDS, record.line())
            folder.remove(checkpoint_name(number))
        self.records[number] = record
        self._note_solution(record)

    def _note_solution(self, record: Record) -> None:
        if self._plan.until_solved and record.summary["solved"]:
            self._end = min(self._end, record.number + 1)
            self._waiting = deque(number for number in self._waiting if number < self._end)

    def _find_checkpoints(self, folder: Folder) -> None:
        """Read them all now, so that a damaged one is refused before any work."""
        for path in folder.path.glob(checkpoint_name("[0-9]*")):
            digits = path.stem.partition("-")[2]
            if digits.isdecimal() and (number := int(digits)) in self.records:
                folder.remove(path.name)
            elif digits.isdecimal():
                self._checkpoints[number] = checkpoint = folder.read(path.name) or b""
                opened(checkpoint, path)
