"""Where turns are taken: on this machine's threads, or on a Dask cluster."""

import logging
import time
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from importlib.metadata import version
from threading import Event
from typing import Any

from push.errors import PushError
from push.plumbing.extras import needs_extra
from push.plumbing.workers import MAX_WORKERS, count_workers, interruption
from pushgp.core.configuration import whole
from pushgp.studies.folders.plan import Plan
from pushgp.studies.folders.storing import dumps
from pushgp.studies.running import tasks
from pushgp.studies.running.tasks import Turn

CONNECT_SECONDS = 30


class Threads:
    """Kernels release the GIL, so each core takes a run. Spare cores help within the runs."""

    def __init__(self, plan: Plan, workers: int | None) -> None:
        self._plan, self._stop, self._cores = plan, Event(), count_workers(workers)
        self._lanes = 1 if plan.until_solved or _calls_python(plan) else self._cores
        self._executor = ThreadPoolExecutor(self._lanes)

    def lanes(self, unfinished: int) -> int:
        """How many runs go at once. The last few share the cores that the others have left."""
        self._lanes = min(self._lanes, unfinished)
        return self._lanes

    def submit(self, number: int, checkpoint: bytes | None) -> Future[Turn]:
        def work() -> Turn:
            interruption.set(self._stop)
            share = self._cores // self._lanes
            run = self._plan.start(number, share)

            def cut_short() -> bool:
                return self._stop.is_set() or self._cores // self._lanes > share

            return tasks.take_turn(run, number, checkpoint, tasks.TURN_SECONDS, cut_short)

        return self._executor.submit(work)

    def outcome(self, future: Future[Turn]) -> Turn:
        return future.result()

    def close(self) -> None:
        self._stop.set()
        self._executor.shutdown(wait=False, cancel_futures=True)


def _calls_python(plan: Plan) -> bool:
    """A user's operator or error function need not be safe to call from two runs at once."""
    parts = [name for cell in plan.cells for name in cell.resolved.get("operators", ())]
    for problem in plan.problems:
        parts += [problem, getattr(problem, "error", None)]
        parts += [target.error for target in getattr(problem, "targets", ())]
    return any(map(callable, parts))


class Cluster:
    """Dask does the scheduling, and gives a dead worker's turns to the others."""

    def __init__(self, plan: Plan, address: str) -> None:
        if not isinstance(address, str) or not address.strip():
            raise PushError(f"cluster must be an address such as tcp://host:8786, not {address!r}")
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
        self._plan, self._address, self._lanes, self._counted_at = plan, address, 0, 0.0
        # In two steps, so that one that fails can be closed: left open, it hangs Python's exit.
        self._client: Any = Client.__new__(Client)
        try:
            Client.__init__(self._client, address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            self.close()
            raise PushError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)

    def lanes(self, unfinished: int) -> int:
        """The workers' threads. They come and go, as under SLURM."""
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() > self._counted_at + 1:
            try:
                self._lanes = sum(self._client.nthreads().values())
            except OSError:
                raise self._lost() from None
            self._counted_at = time.monotonic()
        return self._lanes

    def submit(self, number: int, checkpoint: bytes | None) -> Future[Turn]:
        cell, seed = self._cells[number % len(self._cells)], self._plan.settings(number)["seed"]
        arguments = cell, seed, number, checkpoint, tasks.TURN_SECONDS
        return self._executor.submit(tasks.take_shipped_turn, *arguments)

    def outcome(self, future: Future[Turn]) -> Turn:
        try:
            return future.result()
        except PushError:
            raise
        except CancelledError:
            raise self._lost() from None
        except Exception as error:
            raise PushError(
                f"a run failed on the cluster at {self._address}, where the scheduler and every "
                f"worker need pushgp installed: {type(error).__name__}: {error}"
            ) from error

    def close(self) -> None:
        log = logging.getLogger("distributed.client")
        before, log.disabled = log.disabled, True  # closing while it reconnects logs a traceback
        try:
            self._client.close()
        finally:
            log.disabled = before

    def _lost(self) -> PushError:
        return PushError(f"lost the Dask scheduler at {self._address}")


def pool_for(plan: Plan, workers: int | None, cluster: str | None) -> Threads | Cluster:
    workers = None if workers is None else whole(1, MAX_WORKERS)("workers", workers)
    return Threads(plan, workers) if cluster is None else Cluster(plan, cluster)
