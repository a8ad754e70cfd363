"""The observers that keep one run in its folder, and that show its progress."""

import sys
import time
from dataclasses import replace
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from pushgp.core.loop import Loop, Observer
from pushgp.core.result import Result
from pushgp.studies.folders.best_files import save_result
from pushgp.studies.folders.checkpoints import checkpoint_of
from pushgp.studies.folders.folder import Folder
from pushgp.studies.folders.record import Record, json_line

LOG = "log.jsonl"
CHECKPOINT = "checkpoint.npz"
CHECKPOINT_SECONDS = 5.0
_WORK_PER_SAVE = 20  # A large run saves less often, so that saving takes at most 5% of its time.


class Log(Observer):
    """It keeps a line for each generation in the folder's log."""

    def __init__(self, run: Loop, folder: Folder) -> None:
        self._folder = folder
        folder.write({LOG: "".join(map(json_line, run.history))})

    def after_generation(self, run: Loop) -> None:
        self._folder.append(LOG, json_line(run.history[-1]))


class Checkpoints(Observer):
    """It saves a checkpoint and the result so far every few seconds."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._due = time.monotonic() + CHECKPOINT_SECONDS

    def after_generation(self, run: Loop) -> None:
        if run.finished:  # The result is saved later, once it has been simplified.
            self._folder.write({CHECKPOINT: checkpoint_of(run)})
        elif (now := time.monotonic()) >= self._due:
            self._folder.write({CHECKPOINT: checkpoint_of(run)})
            save_result_so_far(run, self._folder)
            self._due = now + max(CHECKPOINT_SECONDS, _WORK_PER_SAVE * (time.monotonic() - now))


class ProgressBar(Observer):
    """It shows how far a run has come, in a terminal or a notebook, for the length of a `with`
    block.
    """

    def __init__(self) -> None:
        # A notebook redraws a line as a terminal does, which needs no widgets to be installed.
        in_notebook = Console().is_jupyter
        console = Console(
            file=sys.stdout if in_notebook else sys.stderr,
            force_jupyter=False,
            force_terminal=in_notebook or None,
        )
        columns = BarColumn(30), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
        self._progress = Progress(
            *columns, console=console, redirect_stdout=False, redirect_stderr=False
        )
        self._task = self._progress.add_task("starting", total=1)

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *raised: object) -> None:
        self._progress.stop()

    def after_generation(self, run: Loop) -> None:
        settings, count = run.settings, len(run.history)
        done = count / getattr(settings, "iterations", settings.generations + 1)
        done = max(
            done, run.seconds / settings.max_seconds if settings.max_seconds else 0, run.finished
        )
        error = run.history[-1].best_error
        status = f"generation {count - 1:,}" + (
            "" if error is None else f", best error {error:.6g}"
        )
        self._progress.update(self._task, completed=min(done, 1), description=status)


def save_result_so_far(run: Loop, folder: Folder | None) -> Result:
    """Return the result so far, and write it to the folder.

    This is safe after Ctrl-C has cut a generation short, whereas a checkpoint is not.
    """
    result = run.result()
    if folder is not None:
        record = replace(Record.of(0, run, result), curves={})  # The log has the curves.
        save_result(folder, record, result.files())
    return result
