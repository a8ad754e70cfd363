"""A worker's task, which is to take one run forward for a while. Workers never touch the folder."""

import time
from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import version
from typing import Any, NamedTuple

from push.errors import PushError
from pushgp.core.loop import Loop
from pushgp.studies.folders.checkpoints import checkpoint_of, restore
from pushgp.studies.folders.plan import import_system
from pushgp.studies.folders.record import Record
from pushgp.studies.folders.storing import find_function, loads

TASK_SECONDS = 30.0


class TaskResult(NamedTuple):
    """A finished run's record and files, or else the checkpoint to go on from."""

    record: Record | None = None
    files: dict[str, str] | None = None
    checkpoint: bytes | None = None


def checkpoint_name(number: int | str) -> str:
    return f"checkpoint-{number}.npz"


def run_task(
    run: Loop,
    number: int,
    checkpoint: bytes | None,
    seconds: float,
    cut_short: Callable[[], bool] = lambda: False,
) -> TaskResult:
    """Go on from the checkpoint until the run ends, the time is up or `cut_short` says to stop."""
    start = time.monotonic()
    if checkpoint is not None:
        restore(run, checkpoint, checkpoint_name(number))
    # A run that takes seconds to restore gets tasks that are that many times as long.
    due = time.monotonic() + seconds * max(1, time.monotonic() - start)
    try:
        for _ in run:
            if time.monotonic() >= due or cut_short():
                return TaskResult(checkpoint=checkpoint_of(run))
    except PushError as error:
        raise PushError(f"{run.problem.name}, seed {run.settings.seed}: {error}") from error
    result = run.result()
    return TaskResult(Record.of(number, run, result), result.files())


def run_sent_task(
    cell: bytes, seed: int, number: int, checkpoint: bytes | None, seconds: float
) -> TaskResult:
    """Do `run_task` on a cluster's worker, which gets the row as a run folder would store it."""
    system, problem, settings = _received(cell)
    run = system(problem, **settings | {"seed": seed, "workers": 1})
    return run_task(run, number, checkpoint, seconds)


@lru_cache(maxsize=32)
def _received(cell: bytes) -> tuple[Any, Any, dict[str, Any]]:
    fields = loads(cell, "the work sent to the cluster")
    if (mine := version("pushgp")) != fields["version"]:
        raise PushError(f"a worker has pushgp {mine}, but the client has {fields['version']}")
    for reference in fields["instructions"]:
        find_function(reference)
    return import_system(fields["system"]), fields["problem"], fields["settings"]
