"""Where tasks are run: on this machine's threads, or on a Dask cluster."""

import json
import logging
import os
import time
from collections.abc import Mapping
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from importlib.metadata import version
from pathlib import Path
from threading import Event
from typing import Any

from push.errors import PushError
from push.plumbing.extras import needs_extra
from push.plumbing.importing import import_name
from push.plumbing.workers import MAX_WORKERS, count_workers, interruption
from pushgp.core.setting_fields import whole
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.folders.storing import dumps
from pushgp.studies.running import tasks
from pushgp.studies.running.tasks import TaskResult

CONNECT_SECONDS = 30


class Threads:
    """Kernels release the GIL, so each core takes a run. Spare cores help within the runs."""

    def __init__(self, plan: StudyPlan, workers: int | None) -> None:
        self._plan = plan
        self._stop = Event()
        self._cores = count_workers(workers)
        self._at_once = 1 if plan.until_solved or _calls_python(plan) else self._cores
        self._executor = ThreadPoolExecutor(self._at_once)

    def runs_at_once(self, unfinished: int) -> int:
        """Say how many runs may go at once. The last few share the cores that the others left."""
        self._at_once = min(self._at_once, unfinished)
        return self._at_once

    def submit(self, number: int, checkpoint: bytes | None) -> Future[TaskResult]:
        def work() -> TaskResult:
            interruption.set(self._stop)
            share = self._cores // self._at_once
            run = self._plan.start(number, share)

            def cut_short() -> bool:
                return self._stop.is_set() or self._cores // self._at_once > share

            return tasks.run_task(run, number, checkpoint, tasks.TASK_SECONDS, cut_short)

        # The context says whether names may be imported, and a thread would not inherit it.
        return self._executor.submit(copy_context().run, work)

    def result_of(self, future: Future[TaskResult]) -> TaskResult:
        return future.result()

    def close(self) -> None:
        self._stop.set()
        self._executor.shutdown(wait=False, cancel_futures=True)


def _calls_python(plan: StudyPlan) -> bool:
    """Say whether runs call a user's function, which may not be safe to call from two threads."""
    parts: list[Any] = []
    for cell in plan.cells:
        for value in cell.resolved.values():
            parts += [value, *value] if isinstance(value, Mapping | list | tuple) else [value]
            parts += value.values() if isinstance(value, Mapping) else []
    for given in plan.problems:
        problem = import_name(given) if isinstance(given, str) and ":" in given else given
        parts += [problem, getattr(problem, "error", None)]
        parts += [target.error for target in getattr(problem, "targets", ())]
    return any(map(callable, parts))


class Cluster:
    """Dask does the scheduling, and gives a dead worker's tasks to the others."""

    def __init__(self, plan: StudyPlan, scheduler: str | os.PathLike[str]) -> None:
        with needs_extra("cluster"):
            from distributed import Client
        shared = {
            "system": plan.system,
            "version": version("pushgp"),
            "instructions": plan.instructions(),
        }
        self._cells = [
            dumps(shared | {"problem": plan.problems[cell.problem], "settings": cell.settings})
            for cell in plan.cells
        ]
        self._plan = plan
        self._address = address = _address_of(scheduler)
        self._threads = 0
        self._counted_at = 0.0
        # A client that fails to connect hangs Python's exit unless it is closed, so it is made
        # in two steps.
        self._client: Any = Client.__new__(Client)
        try:
            Client.__init__(self._client, address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            self.close()
            raise PushError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)

    def runs_at_once(self, unfinished: int) -> int:
        """Count the workers' threads. Workers come and go, as they do under SLURM."""
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() > self._counted_at + 1:
            try:
                self._threads = sum(self._client.nthreads().values())
            except OSError:
                raise self._lost() from None
            self._counted_at = time.monotonic()
        return self._threads

    def submit(self, number: int, checkpoint: bytes | None) -> Future[TaskResult]:
        cell = self._cells[number % len(self._cells)]
        seed = self._plan.settings(number)["seed"]
        arguments = cell, seed, number, checkpoint, tasks.TASK_SECONDS
        return self._executor.submit(tasks.run_sent_task, *arguments)

    def result_of(self, future: Future[TaskResult]) -> TaskResult:
        from distributed import KilledWorker

        try:
            return future.result()
        except PushError:
            raise
        except CancelledError:
            raise self._lost() from None
        except KilledWorker as error:
            raise PushError(
                f"{error.allowed_failures + 1} worker(s) of the cluster at {self._address} died, "
                f"each while it had the same run; the last was {error.last_worker.address}. Their "
                "logs should say why, such as a lack of memory or the end of a job's time"
            ) from error
        except Exception as error:
            # The scheduler reports a failed import as a failure to deserialise the task.
            missing = isinstance(error, ImportError) or "deserializ" in str(error).lower()
            advice = ", where the scheduler and every worker need pushgp installed" * missing
            raise PushError(
                f"a run failed on the cluster at {self._address}{advice}: "
                f"{type(error).__name__}: {error}"
            ) from error

    def close(self) -> None:
        log = logging.getLogger("distributed.client")
        before = log.disabled
        log.disabled = True  # Closing a client while it reconnects would log a traceback.
        try:
            self._client.close()
        finally:
            log.disabled = before

    def _lost(self) -> PushError:
        return PushError(f"lost the Dask scheduler at {self._address}")


def _address_of(scheduler: str | os.PathLike[str]) -> str:
    """Return an address as it is, or wait for a scheduler's file and read the address there."""
    if not isinstance(scheduler, str | os.PathLike) or not str(scheduler).strip():
        raise PushError(
            "cluster must be an address such as tcp://host:8786, or a scheduler's .json file, "
            f"not {scheduler!r}"
        )
    if isinstance(scheduler, str) and not scheduler.endswith(".json"):
        return scheduler
    deadline = time.monotonic() + CONNECT_SECONDS
    while time.monotonic() < deadline:  # Dask itself would wait for the file for ever.
        with suppress(OSError, ValueError, LookupError, TypeError):
            return json.loads(Path(scheduler).read_bytes())["address"]
        time.sleep(0.1)
    raise PushError(f"no Dask scheduler wrote its address to {scheduler} in {CONNECT_SECONDS} s")


def pool_for(plan: StudyPlan, workers: int | None, cluster: str | None) -> Threads | Cluster:
    workers = None if workers is None else whole(1, MAX_WORKERS)("workers", workers)
    return Threads(plan, workers) if cluster is None else Cluster(plan, cluster)
