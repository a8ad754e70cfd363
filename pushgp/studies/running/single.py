"""One run in this process, with a log line for each generation and a checkpoint now and then."""

import logging
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any

from push.errors import PushError
from pushgp.core.loop import Loop
from pushgp.core.result import Interrupted
from pushgp.studies.folders.best_files import RESULT
from pushgp.studies.folders.checkpoints import generation_of, restore
from pushgp.studies.folders.folder import FilePath, Folder
from pushgp.studies.folders.plan import StudyPlan, import_system, planned_row
from pushgp.studies.folders.record import Record
from pushgp.studies.running.observers import (
    CHECKPOINT,
    Checkpoints,
    Log,
    ProgressBar,
    save_result_so_far,
)

_log = logging.getLogger("pushgp")


def start_run(
    system: str, layout: str, problem: Any, given: Mapping[str, Any]
) -> tuple[Loop, StudyPlan]:
    """Return a new run, and the plan that repeats it."""
    run = import_system(system)(problem, **given)
    cell = planned_row(run, 0, given)
    name, seed = cell.labels["problem"], run.settings.seed
    return run, StudyPlan("run", name, [problem], [cell], seed, system=system, layout=layout)


def complete(
    system: str,
    layout: str,
    problem: Any,
    given: Mapping[str, Any],
    out: FilePath | None,
    progress: bool = False,
) -> Any:
    """Make a whole run and return its result. It is kept in the new folder `out`, if any.

    A callback that is given as a function, and not by name, belongs to this call and is not stored.
    """
    settings = dict(given)
    callback = settings.pop("callback") if callable(settings.get("callback")) else None
    run, plan = start_run(system, layout, problem, settings)
    folder = None if out is None else Folder(out)
    with folder.created(plan) if folder else nullcontext():
        return finish(run, folder, callback, progress)


def finish(
    run: Loop,
    folder: Folder | None,
    callback: Callable[[Any], object] | None = None,
    progress: bool = False,
) -> Any:
    """Finish a run and return its result. Ctrl-C raises `Interrupted`, with the result so far."""
    try:
        with ProgressBar() if progress else nullcontext() as bar:
            if callback:
                run.observe(callback)
            if bar:
                run.observe(bar)
            keep_in(folder, run)
            for _ in run:
                pass
    except KeyboardInterrupt:
        if run.history:
            raise Interrupted(save_result_so_far(run, folder)) from None
        raise
    return save_result_so_far(run, folder)


def restored(
    plan: StudyPlan,
    folder: Folder,
    workers: int | None,
    cluster: str | None = None,
    max_seconds: float | None = None,
) -> Loop:
    """Return the folder's run as of its checkpoint or, without one, from its seed."""
    if cluster is not None:
        raise PushError(f"{folder.path} holds one run, which goes on here; leave out the cluster")
    plan = _keeping_progress(plan, folder)
    run = plan.start(0, workers)
    if (checkpoint := folder.read(CHECKPOINT)) is not None:
        restore(run, checkpoint, folder.path / CHECKPOINT)
    if max_seconds is not None:
        run.update(max_seconds=max_seconds, generations=run.settings.generations)
    elif run.settings.max_seconds is not None and run.seconds >= run.settings.max_seconds:
        _log.warning("Note: the run has used up its time. To go on, give a higher --max-seconds.")
    folder.revise(plan)
    return run


def _keeping_progress(plan: StudyPlan, folder: Folder) -> StudyPlan:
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


def keep_in(folder: Folder | None, run: Loop) -> None:
    """Have the run write its log and its checkpoints to the folder from now on."""
    if folder is not None:
        run.observe(Log(run, folder))
        run.observe(Checkpoints(folder))
