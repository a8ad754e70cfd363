"""Making many runs at once, and keeping each in the folder as it finishes."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from pushgp.studies.folders.best_files import save_best
from pushgp.studies.folders.checkpoints import generation_of, restore
from pushgp.studies.folders.finished import RECORDS as RECORDS
from pushgp.studies.folders.finished import check_limit, final_records, stored_records
from pushgp.studies.folders.folder import Folder
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.folders.record import Record
from pushgp.studies.running.pools import Cluster, Threads
from pushgp.studies.running.tasks import TaskResult, checkpoint_name

_POLL_SECONDS = 0.25

# A watcher is given the records so far, and the number of runs that can go at once.
Watcher = Callable[[dict[int, Record], int], None]


class Batch:
    """A plan's runs, going on from whatever the folder holds."""

    def __init__(self, plan: StudyPlan, folder: Folder | None) -> None:
        self._plan = plan
        self._folder = folder
        stored = stored_records(plan, folder, mend=True) if folder else []
        self.records = final_records(plan, stored)
        # Records under other limits count here, so that the saved program never gets worse.
        self._best = min((record.rank for record in stored), default=None)
        self._earlier_programs = {record.summary["program"] for record in stored}
        self._end = plan.total  # No run from this number on is wanted.
        self._waiting = deque(n for n in range(self._end) if n not in self.records)
        for record in self.records.values():
            self._note_solution(record)
        self._checkpoints: dict[int, bytes | None] = {}
        self._running: dict[Future[TaskResult], int] = {}
        if folder:
            before = folder.manifest().plan
            check_limit(plan, before, stored)
            self._read_checkpoints(folder, before)
            folder.revise(plan)

    def run(self, pool: Threads | Cluster, watch: Watcher | None = None) -> list[Record]:
        """Make the missing runs, and return all the records in order."""
        try:
            while left := len(self._waiting) + sum(n < self._end for n in self._running.values()):
                at_once = pool.runs_at_once(left)
                if watch:
                    watch(self.records, at_once)
                # Each worker has a second task waiting, so that it is not idle while we write.
                while self._waiting and len(self._running) < 2 * at_once:
                    number = self._waiting.popleft()
                    self._running[pool.submit(number, self._checkpoints.pop(number, None))] = number
                if not self._running:
                    time.sleep(_POLL_SECONDS)  # The cluster has no workers yet.
                for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    self._keep(self._running[future], pool.result_of(future))
                    del self._running[future]
        except KeyboardInterrupt:
            for future, number in self._running.items():
                if future.done() and not future.cancelled() and not future.exception():
                    self._keep(number, future.result())
            raise
        if watch:
            watch(self.records, 1)
        return [self.records[number] for number in range(self._end)]

    def _keep(self, number: int, task: TaskResult) -> None:
        if number >= self._end or number in self.records:
            return
        record = task.record
        folder = self._folder
        if record is None:
            if folder and task.checkpoint:
                folder.write({checkpoint_name(number): task.checkpoint})
            self._checkpoints[number] = task.checkpoint
            self._waiting.appendleft(number)
            return
        if folder:
            if len(self._plan.cells) == 1 and (self._best is None or record.rank < self._best):
                save_best(folder, task.files or {}, self._earlier_programs)
                self._best = record.rank
            folder.append(RECORDS, record.line())
            folder.remove(checkpoint_name(number))
        self.records[number] = record
        self._note_solution(record)

    def _note_solution(self, record: Record) -> None:
        if self._plan.until_solved and record.summary["solved"]:
            self._end = min(self._end, record.number + 1)
            self._waiting = deque(number for number in self._waiting if number < self._end)

    def _read_checkpoints(self, folder: Folder, before: StudyPlan) -> None:
        """Read them all now, so that a damaged one is refused before anything is changed."""
        unwanted = []
        for path in folder.path.glob(checkpoint_name("[0-9]*")):
            digits = path.stem.partition("-")[2]
            if not digits.isdecimal():
                continue
            if (number := int(digits)) in self.records:
                unwanted.append(path.name)
                continue
            checkpoint = folder.read(path.name) or b""
            reached = generation_of(checkpoint, path)
            if self._plan.cell(number).limit < min(reached, before.cell(number).limit):
                unwanted.append(path.name)  # The run is past its new limit, so it starts again.
            elif number < self._plan.total:
                # Restoring it here checks any code that it names before a worker would import it.
                restore(self._plan.start(number, 1), checkpoint, path)
                self._checkpoints[number] = checkpoint
        for name in unwanted:
            folder.remove(name)
