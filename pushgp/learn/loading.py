"""Opening a saved result."""

import os
from pathlib import Path
from typing import Any

from push.errors import PushError
from push.language.opcodes import output_stack
from push.language.outputs import output_named
from push.plumbing.files import read_text
from push.saving import program_file
from pushgp.learn.model import BEST, Model, PushModel
from pushgp.problems.problem import TYPES
from pushgp.stored_names import find_stored

FORMULA, FORMULA_TITLE = "best.txt", "; cgp formula"  # what `cgp` saves
_READ_FORMULA = "cgp/read-formula"


def load(path: str | os.PathLike[str]) -> Model:
    """The program that `evolve TABLE --out` saved, from its folder or its file, as a callable."""
    if (path := Path(path)).is_dir():
        saved = [path / name for name in (BEST, FORMULA) if (path / name).exists()]
        if not saved:
            raise PushError(f"{path} has no {BEST} or {FORMULA}; `evolve TABLE --out` saves one")
        path = saved[0]
    text = read_text(path)
    if not text.strip():
        raise PushError(f"{path} is empty")
    with program_file.naming(path):
        if path.name == FORMULA or text.lstrip().lower().startswith(FORMULA_TITLE):
            return find_stored(_READ_FORMULA)(text)
        return _push_model(program_file.loads(text))


def saved_columns(fields: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    """The inputs and the targets that a file's header gives."""
    if "inputs" not in fields:
        raise PushError("it names no columns; only `evolve TABLE --out` saves a program that does")
    for key in ("inputs", "targets"):
        types = fields.get(key)
        if not (isinstance(types, dict) and types and {*map(str, types.values())} <= TYPES.keys()):
            raise PushError(f"its `{key}` line must give each column's type, not {types!r:.60}")
    return fields["inputs"], fields["targets"]


def _push_model(saved: program_file.SavedProgram) -> PushModel:
    inputs, targets = saved_columns(saved.extras)
    outputs = saved.extras.get("outputs")
    stacks = [output_stack(output_named(o)) for o in outputs] if isinstance(outputs, list) else None
    if outputs is None or stacks != [TYPES[kind] for kind in targets.values()]:
        raise PushError("its `outputs` line must say where the program leaves each target")
    return PushModel(saved.program, inputs, targets, outputs, saved.options)
