"""This module reads a folder's programs back, with their problems, so that they can be exported.

Nothing is imported, so a run that used a user's code can be exported only once that is loaded.
"""

import dataclasses
from functools import partial
from typing import Any

from push.errors import PushError
from push.plumbing.files import read_text
from push.plumbing.importing import importing_nothing
from push.saving.program_file import naming
from pushgp.core.exporting import Exported, exported_for
from pushgp.core.stored_data import blaming
from pushgp.learn.examples import Examples
from pushgp.learn.loading import FORMULA, load
from pushgp.learn.model import Model
from pushgp.learn.push_model import BEST
from pushgp.studies.folders.folder import Folder
from pushgp.studies.folders.manifest import PROBLEMS
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.folders.record import Record
from pushgp.studies.folders.storing import find_function, loads


def best_in(folder: Folder) -> Exported:
    """Return the program that the folder has saved as its best."""
    problem = _problems(folder)[0]
    names = [name for name in (BEST, FORMULA) if folder.read(name) is not None]
    if not names:
        raise PushError(
            f"{folder.path} has no {BEST} or {FORMULA}; a folder saves one once a run has a "
            "result, unless it is a study of several rows"
        )
    path = folder.path / names[0]
    if isinstance(problem, Examples):
        return _exported_model(load(path), problem)
    run = _started(folder, plan_of(folder), 0)
    with naming(path):
        return exported_for(run.problem, read_text(path), run)


def program_of(record: Record, folder: Folder, plan: StudyPlan) -> Exported:
    """Return the program of one of a study's runs, given the result of `plan_of`."""
    if isinstance(plan.problems[plan.cell(record.number).problem], Examples):
        if len(plan.cells) > 1 or record.summary["program"] != str(
            (best := best_in(folder)).program
        ):
            raise PushError("of the runs on a table, only the best one's model is saved")
        return best
    run = _started(folder, plan, record.number)
    return exported_for(run.problem, record.summary["program"], run)


def plan_of(folder: Folder) -> StudyPlan:
    """Return the folder's plan with its problems. This takes no lock, so runs may be going on."""
    manifest = folder.manifest(find_function)
    folder._check_instructions(manifest.instructions)
    with blaming(folder.path):
        return dataclasses.replace(manifest.plan, problems=_problems(folder))


def _problems(folder: Folder) -> list[Any]:
    manifest = folder.manifest()
    with importing_nothing(folder.path), blaming(path := folder.path / PROBLEMS):
        if manifest.problems:
            return folder.manifest(find_function).problems or []
        return [*loads(folder.read(PROBLEMS) or b"", path)]


def _started(folder: Folder, plan: StudyPlan, number: int) -> Any:
    with importing_nothing(folder.path):
        return plan.start(number, 1)


def _exported_model(model: Model, examples: Examples) -> Exported:
    columns = [column.values for column in examples.train.inputs]
    if [*model.inputs] != [column.name for column in examples.train.inputs]:
        raise PushError("the saved program's inputs are not the columns that the run learnt from")
    translation = partial(model.translation, columns)
    options = dict(getattr(model, "options", {}))
    rows = partial(model.program_inputs, columns)
    return Exported(model.program, translation, examples.train.length, rows, options)
