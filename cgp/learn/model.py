"""A tree together with the columns that it was evolved for, and its saved text."""

import inspect
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cgp.trees.formula import parse
from cgp.trees.functions import BOOLEAN, NUMERIC
from cgp.trees.language import CONSTANT
from push.errors import PushError
from push.plumbing.importing import reference_to
from push.saving.header import read_fields
from pushgp.learn.loading import FORMULA, FORMULA_TITLE
from pushgp.learn.model import Answered, Model, saved_columns

VERSION = 1
TYPES = {"integer", "float", "boolean"}
_LARGEST_INTEGER = 2.0**63
_ROWS_AT_ONCE = 16_384  # so that their copies stay in the cache


@dataclass(frozen=True, repr=False)
class TreeModel(Model):
    """A number is rounded for an integer target, and is true above 0.5 for a Boolean one."""

    def compute(self, columns: Sequence[Any]) -> list[Answered]:
        parts = (
            np.array([column[first : first + _ROWS_AT_ONCE] for column in columns]).T
            for first in range(0, max(1, len(columns[0])), _ROWS_AT_ONCE)
        )
        found, (kind,) = np.concatenate([*map(self.program.predict, parts)]), self.targets.values()
        valid = abs(found) < _LARGEST_INTEGER if kind == "integer" else np.isfinite(found)
        found = np.where(valid, found, 0)
        if kind != "float":
            found = found > 0.5 if kind == "boolean" else np.floor(found + 0.5).astype(np.int64)
        return [np.ma.MaskedArray(found, ~valid)]

    def files(self) -> dict[str, str]:
        own = [f.reference for f in self.program.language.functions if ":" in f.reference]
        lines = [f"; {key}: {json.dumps(value)}" for key, value in self.header().items()]
        lines += [f"; needs: {json.dumps(own)}"] if own else []
        return {FORMULA: "\n".join([f"{FORMULA_TITLE} {VERSION}", *lines, f"{self.program}\n"])}


def labels_for(names: Iterable[str]) -> list[str]:
    """Columns' names as a tree spells them. One that a function has gets an underscore."""
    labels = list(names)
    for at, name in enumerate(labels):
        if name in (*NUMERIC, *BOOLEAN, CONSTANT):
            while name in labels:
                name += "_"
            labels[at] = name
    return labels


def loads(text: str) -> TreeModel:
    """The inverse of `TreeModel.files`. Nothing is imported: a user's function must be already."""
    title, _, rest = text.lstrip().partition("\n")
    fields = read_fields(rest) if title.lower().startswith(FORMULA_TITLE) else {}
    columns = saved_columns(fields)
    inputs, targets = columns["inputs"], columns["targets"]
    if (version := title[len(FORMULA_TITLE) :].strip()) != str(VERSION):
        raise PushError(f"its format is version {version:.20}, and this release reads {VERSION}")
    types = {*inputs.values(), *targets.values()}
    if len(targets) > 1 or not types <= TYPES:
        raise PushError("a formula has one target, and its columns are numbers or Booleans")
    needs = fields.get("needs", [])
    own = [_imported(str(name)) for name in (needs if isinstance(needs, list) else [needs])]
    formula = "\n".join("" if s.lstrip().startswith(";") else s for s in text.split("\n"))
    return TreeModel(parse(formula, labels_for(inputs), own, types == {"boolean"}), **columns)


def _imported(reference: str) -> Any:
    module, _, name = reference.rpartition(":")
    for loaded in list(sys.modules.values()):
        function = vars(loaded).get(name) if hasattr(loaded, "__dict__") else None
        if inspect.isfunction(function) and reference_to(function) == reference:
            return function
    raise PushError(
        f"it needs the function {name!r} from the module {module!r}. If you trust that module, "
        "give it to --import, or import it first"
    )
