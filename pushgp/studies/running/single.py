"""One run in this process, with a log line for each generation and a checkpoint now and then."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from push.errors import PushError
from push.saving import program_file
from pushgp.core.result import Interrupted, Result
from pushgp.studies.folders.best_files import RESULT, save_result
from pushgp.studies.folders.checkpoints import checkpoint_of, generation_of, restore
from pushgp.studies.folders.folder import Folder, Place
from pushgp.studies.folders.plan import Plan, cell_of
from pushgp.studies.folders.record import Record, json_line
from pushgp.studies.folders.system import System, import_system

LOG = "log.jsonl"
CHECKPOINT = "checkpoint.npz"
CHECKPOINT_SECONDS = 5.0
_WORK_PER_SAVE = 20  # A large run saves less often, so that saving takes at most 5% of its time.

_log = logging.getLogger("pushgp")


def begin(system: str, layout: str, problem: Any, given: Mapping[str, Any]) -> tuple[System, Plan]:
    """Return a new run, and the plan that repeats it."""
    run = import_system(system)(problem, **given)
    cell = cell_of(run, 0, given)
    name, seed = cell.labels["problem"], run.settings.seed
    return run, Plan("run", name, [problem], [cell], seed, system=system, layout=layout)


def complete(
    system: str, layout: str, problem: Any, given: Mapping[str, Any], out: Place | None
) -> Any:
    """Make a whole run and return its result. It is kept in the new folder `out`, if any."""
    run, plan = begin(system, layout, problem, given)
    folder = None if out is None else Folder(out)
    with folder.created(plan) if folder else nullcontext():
        return finish(run, folder)


def finish(run: System, folder: Folder | None) -> Any:
    """Finish a run and return its result. Ctrl-C raises `Interrupted`, with the result so far."""
    try:
        for _ in kept(run, folder):
            pass
    except KeyboardInterrupt:
        if run.history:
            raise Interrupted(conclude(run, folder)) from None
        raise
    return conclude(run, folder)


def restored(plan: Plan, folder: Folder, workers: int | None, cluster: str | None = None) -> System:
    """Return the folder's run as of its checkpoint or, without one, from its seed."""
    if cluster is not None:
        raise PushError(f"{folder.path} holds one run, which goes on here; leave out the cluster")
    plan = _keeping_progress(plan, folder)
    run = plan.start(0, workers)
    if (checkpoint := folder.read(CHECKPOINT)) is not None:
        restore(run, checkpoint, folder.path / CHECKPOINT)
    folder.revise(plan)
    return run


def _keeping_progress(plan: Plan, folder: Folder) -> Plan:
    """Let an unfinished run's limit be lowered, but never below the generation that it reached."""
    limit = plan.cells[0].limit
    before = folder.manifest().plan.cells[0].limit
    if limit >= before:
        return plan
    reached = [record.summary["generation"] for record in folder.lines(RESULT, Record.from_dict)]
    if (checkpoint := folder.read(CHECKPOINT)) is not None:
        reached.append(generation_of(checkpoint, folder.path / CHECKPOINT))
    if (last := min(before, max(reached, default=0))) <= limit:
        return plan
    if last == before:
        raise PushError(f"generations is the new total, so it must be at least {last}")
    _log.warning(f"Note: the run has already reached generation {last:,}, so it ends there.")
    return plan.with_limit(last)


def kept(run: System, folder: Folder | None) -> Iterator[Any]:
    """Yield the run's generations, writing each to the folder first."""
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
    """Return the result so far, and write it to the folder.

    This is safe after Ctrl-C has cut a generation short, whereas a checkpoint is not.
    """
    result = run.result()
    if folder is not None:
        record = replace(Record.of(0, run, result), curves={})  # The log has the curves.
        save_result(folder, record, result_files(result))
    return result


def result_files(result: Any) -> dict[str, str]:
    """Return the best program as text, and whatever else the system saves beside it."""
    if hasattr(result, "files"):
        return result.files()
    if not isinstance(result, Result):
        return {"best.txt": result.summary()["program"] + "\n"}
    return {"best.push": program_file.dumps(result.program, result.options)}
