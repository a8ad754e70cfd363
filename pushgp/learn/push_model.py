"""A model that is a Push program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.engine.cases import DTYPES, lay_out_columns
from push.engine.layout import NO_ANSWER
from push.errors import PushError
from push.language.opcodes import output_stack
from push.language.outputs import output_named
from push.runtime.runner import Answers, borrowed
from push.saving import program_file
from pushgp.learn.model import Answered, Model, saved_columns
from pushgp.problems.problem import TYPES

BEST = "best.push"
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, repr=False)
class PushModel(Model):
    outputs: Sequence[str]  # where the program leaves each target: a stack or a register
    options: Mapping[str, Any]  # for `push.run`

    def compute(self, columns: Sequence[Any]) -> list[Answered]:
        dialect, count = dialect_named(self.program.dialect), len(columns[0])
        stacks, options = [TYPES[t] for t in self.inputs.values()], dialect.options(**self.options)
        kinds = (DTYPES.get(TYPES[kind], object) for kind in self.targets.values())
        found: list[Answered] = [np.ma.MaskedArray(np.zeros(count, k), True) for k in kinds]
        nodes, roots = self.program.nodes.copy(), np.zeros(1, np.int64)
        with borrowed() as runner:
            for first in range(0, count, _ROWS_AT_ONCE):
                rows = slice(first, min(first + _ROWS_AT_ONCE, count))
                numbers, some = np.arange(first, rows.stop), [column[rows] for column in columns]
                for cases in lay_out_columns(numbers, stacks, some):
                    parts = [Answers.empty(output_named(name), 1, cases) for name in self.outputs]
                    runner.load(cases, dialect, options, 0)
                    runner.answer(nodes, roots, range(cases.blocks), *parts)
                    for column, part in zip(found, parts, strict=True):
                        missing = part.marked(NO_ANSWER)[0]
                        column[cases.numbers] = np.ma.MaskedArray(part.values[0], missing)
        return found

    def files(self) -> dict[str, str]:
        columns = self.header() | {"outputs": list(self.outputs)}
        return {BEST: program_file.dumps(self.program, self.options, columns)}


def saved_push_model(saved: program_file.SavedProgram) -> PushModel:
    columns = saved_columns(saved.extras)
    outputs = saved.extras.get("outputs")
    stacks = [output_stack(output_named(o)) for o in outputs] if isinstance(outputs, list) else None
    if outputs is None or stacks != [TYPES[kind] for kind in columns["targets"].values()]:
        raise PushError("its `outputs` line must say where the program leaves each target")
    return PushModel(saved.program, **columns, outputs=outputs, options=saved.options)
