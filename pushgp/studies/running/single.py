"""One run in this process, with a log line for each generation and a checkpoint now and then."""

import time
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from push.errors import PushError
from push.saving import program_file
from pushgp.core.result import Interrupted, Result
from pushgp.studies.folders.checkpoints import checkpoint_of, restore
from pushgp.studies.folders.folder import Folder, Place
from pushgp.studies.folders.plan import Plan, cell_of
from pushgp.studies.folders.record import Record, json_line
from pushgp.studies.folders.system import System, import_system

LOG, CHECKPOINT, RESULT = "log.jsonl", "checkpoint.npz", "result.json"
CHECKPOINT_SECONDS = 5.0
_WORK_PER_SAVE = 20  # a large run saves less often, so that saving takes 5% of its time at most


def begin(system: str, layout: str, problem: Any, given: Mapping[str, Any]) -> tuple[System, Plan]:
    """A new run, and the plan that repeats it."""
    run = import_system(system)(problem, **given)
    cell = cell_of(run, 0, given)
    name, seed = cell.labels["problem"], run.settings.seed
    return run, Plan("run", name, [problem], [cell], seed, system=system, layout=layout)


def complete(
    system: str, layout: str, problem: Any, given: Mapping[str, Any], out: Place | None
) -> Any:
    """The result of a whole run, which is kept in the new folder `out` if that is given."""
    run, plan = begin(system, layout, problem, given)
    folder = None if out is None else Folder(out)
    with folder.created(plan) if folder else nullcontext():
        return finish(run, folder)


def finish(run: System, folder: Folder | None) -> Any:
    """The result, once the run is over. Ctrl-C raises `Interrupted`, which has it so far."""
    try:
        for _ in kept(run, folder):
            pass
    except KeyboardInterrupt:
        if run.history:
            raise Interrupted(conclude(run, folder)) from None
        raise
    return conclude(run, folder)


def restored(plan: Plan, folder: Folder, workers: int | None, cluster: str | None = None) -> System:
    """The folder's run as of its checkpoint or, without one, from its seed."""
    if cluster is not None:
        raise PushError(f"{folder.path} holds one run, which goes on here; leave out the cluster")
    run = plan.start(0, workers)
    if (checkpoint := folder.read(CHECKPOINT)) is not None:
        restore(run, checkpoint, folder.path / CHECKPOINT)
    folder.revise(plan)
    return run


def kept(run: System, folder: Folder | None) -> Iterator[Any]:
    """The run's generations, each written to the folder first."""
    if folder is None:
        yield from run
        return
    folder.write({LOG: "".join(map(json_line, run.history))})
    due = time.monotonic() + CHECKPOINT_SECONDS
    for generation in run:
        folder.append(LOG, json_line(generation))
        if (now := time.monotonic()) >= due:
            folder.write({CHECKPOINT: checkpoint_of(run)})
            conclude(run, folder)
            due = now + max(CHECKPOINT_SECONDS, _WORK_PER_SAVE * (time.monotonic() - now))
        yield generation
    folder.write({CHECKPOINT: checkpoint_of(run)})


def conclude(run: System, folder: Folder | None) -> Any:
    """The result so far, which is written to the folder. Safe after Ctrl-C, as `state` is not."""
    result = run.result()
    if folder is not None:
        record = replace(Record.of(0, run, result), curves={})  # the log has them
        folder.write(result_files(result) | {RESULT: record.line()})
    return result


def result_files(result: Any) -> dict[str, str]:
    """The best program as text, and whatever else the system saves beside it."""
    if hasattr(result, "files"):
        return result.files()
    if not isinstance(result, Result):
        return {"best.txt": result.summary()["program"] + "\n"}
    return {"best.push": program_file.dumps(result.program, result.options)}
