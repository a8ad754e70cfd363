"""This module says what a regression term in Push is made of, and writes the model as a program.

The search uses strict arithmetic, so a term that overflows or is undefined for a training row
loses, and the model does not come to rely on Push's protected operations.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from push.dialects.parsing import parse
from push.errors import PushError
from push.language.program import Program
from push.runtime.running import run_cases
from pushgp.core.objective import ChargeForSize
from pushgp.learn.examples import Rows
from pushgp.learn.features import features_of
from pushgp.learn.linear import Floats, Line, point_cost, standardised
from pushgp.learn.push_model import PushModel
from pushgp.learn.regression import EVOLVED, MOST_ROWS, Bounds, Regression
from pushgp.problems.problem import Problem
from pushgp.run import Run
from pushgp.variation.deletions import without_code

SEARCH: dict[str, Any] = {
    "method": "lexicase",
    "operators": {"umad": 1, "fair-crossover": 1},
    "genome": "plushy",
    "umad_rate": 0.12,
    "max_size": 50,
    "initial_size": 12,
    "downsample_size": 64,
}
# Attempts take turns: lexicase does better on noise, and tournaments are precise and far quicker.
SELECTIONS: tuple[dict[str, Any], ...] = (
    {"selection": "epsilon-lexicase"},
    {"selection": "tournament", "tournament_size": 4, "downsample_size": 512},
)
_USUAL = {
    "population": 1000,
    "generations": 1000,
    "dialect": "clojush",
    "number_limit": 1e300,
    "simplification_steps": 0,
}
_INSTRUCTIONS = (
    *("float_add:3", "float_sub:3", "float_mult:4", "float_div:3", "float_square", "float_sqrt"),
    *("float_dup:0.5", "float_swap:0.3", "float_min:0.5", "float_max:0.5", "float_abs:0.3"),
    *("float_sin:0.5", "float_cos:0.5", "float_arctan:0.5", "float_log2:0.5"),
)
_INPUT_WEIGHT, _CONSTANT_WEIGHT = 12, 4
_CONSTANTS = (0.1, 0.2, 0.3, 0.5, 1.0, 1.0, 1.5, 2.0, 2.0, 3.0, 4.0, 5.0, 10.0)
_ENDINGS = {
    "float": [],
    "integer": ["0.5", "float_add", "float_floor", "integer_fromfloat"],
    "boolean": ["0.5", "float_gt"],
}
_LONGEST_CUT = 4
_LEAST_ERROR = 1e-24  # It is added to each case, so that the shorter of two exact terms wins.


class PushRegression(Regression):
    """The evolved term reads the features as its inputs, all of them floats."""

    def __init__(self, rows: Rows, settings: Mapping[str, Any]) -> None:
        rows = rows.sample(MOST_ROWS)
        features = features_of(rows.inputs)
        self._code = [feature.code for feature in features]
        values = np.array([feature.values for feature in features])
        super().__init__(rows, values, settings)
        if self.settings.push_inputs or self.settings.dialect != "clojush":
            raise PushError("regression needs the clojush dialect, without push_inputs")
        # A term from a checkpoint of format 1 may rely on protection, and must keep its values.
        arithmetic = "plain" if self.settings.arithmetic else None
        self._options = vars(self.run.options) | {"arithmetic": arithmetic}

    def new_run(self, settings: Mapping[str, Any]) -> Run:
        search = {} if "method" in settings else SEARCH
        if search and "selection" not in settings:
            search = search | SELECTIONS[(len(self.starts) - 1) % len(SELECTIONS)]
        defaults = _USUAL | search | {"atoms": _atoms(self.features)}
        if "number_limit" not in settings:  # Strict arithmetic would ignore the user's limit.
            defaults["arithmetic"] = "strict"
        problem = Problem(self.features.T, self.fitter.target, defaults=defaults)
        cost = point_cost(problem.rows)
        return Run(
            problem,
            objective=lambda plain: ChargeForSize(plain.scaled(), cost, _LEAST_ERROR),
            **settings,
        )

    def parsed(self, text: str) -> Program:
        return parse(text, "clojush")

    def values(self, terms: Sequence[Program], features: Floats) -> Floats:
        found = run_cases(terms, features.T, "float", workers=1, seed=0, **self._options)
        return found.filled(np.nan)

    def smaller(self, term: Program) -> list[Program]:
        if term.size < 3:
            return []
        rng, found = np.random.default_rng(0), []
        starts = np.cumsum([1, *(member.size for member in term.members)]).tolist()
        for at, start in enumerate(starts):
            for stop in starts[at + 1 : at + 1 + _LONGEST_CUT]:
                found.append(nodes := np.delete(term.nodes, slice(start, stop)))
                nodes["size"][0] = len(nodes)
        found += [without_code(term.nodes, rng) for _ in range(2 * term.size)]
        terms = list(dict.fromkeys(Program(nodes, self.run.dialect) for nodes in found))
        options = vars(self.run.options)
        answers = run_cases(terms, self.features.T, "float", workers=1, seed=0, **options)
        return [term for term, row in zip(terms, answers, strict=True) if not np.ma.is_masked(row)]

    def written(self, term: Program, line: Line, bounds: Bounds | None) -> PushModel:
        code: list[str] = []
        for number, slope in line.slopes.items():  # the evolved term first, on empty stacks
            part = self._spelt(term) if number == EVOLVED else self._code[number - 1]
            joint = [] if not code else ["float_add" if slope > 0 else "float_sub"]
            factor = abs(slope) if code else slope
            code += [*part, *([] if factor == 1 else [repr(factor), "float_mult"]), *joint]
        if not code:
            code = [repr(line.intercept)]
        elif line.intercept:
            code += [repr(abs(line.intercept)), "float_add" if line.intercept > 0 else "float_sub"]
        code += [repr(bounds[0]), "float_max", repr(bounds[1]), "float_min"] if bounds else []
        kind = self.target.type
        types = {column.name: column.type for column in self.rows.inputs}
        # `float_frominteger` leaves a float alone, so new rows need not hold whole numbers.
        inputs = {name: "float" if t == "integer" else t for name, t in types.items()}
        options = {name: self._options[name] for name in ("number_limit", "arithmetic")}
        program = self.parsed(f"({' '.join(code + _ENDINGS[kind])})")
        model = PushModel(program, inputs, {self.target.name: kind}, [kind], options)
        if self.solved and kind == "integer" and "float" not in types.values():
            exact = self._in_integers(code, replace(model, inputs=types))
            if exact is not None:
                return exact
        return model.trained_on([column.values for column in self.rows.inputs])

    def _spelt(self, term: Program) -> list[str]:
        """Return the term's code, with each feature computed from the table's own columns."""
        if term.is_list:
            parts = [(member.is_list, self._spelt(member)) for member in term.members]
            return [word for nested, p in parts for word in (["(", *p, ")"] if nested else p)]
        found = re.fullmatch("in([0-9]+)", text := str(term))
        return self._code[int(found[1]) - 1] if found else [text]

    def _in_integers(self, code: list[str], model: PushModel) -> PushModel | None:
        """Return the same formula in integer arithmetic, if that too is right for every row."""
        text = " ".join(word.removesuffix(".0") for word in code if word != "float_frominteger")
        text = text.replace("float_square", "float_dup float_mult").replace("float_", "integer_")
        with suppress(PushError):
            columns = [column.values for column in self.rows.inputs]
            model = replace(model, program=self.parsed(f"({text})")).trained_on(columns)
            (found,) = model.answers(columns)
            if (found == self.target.values).filled(False).all():
                return model
        return None


def _atoms(features: Floats) -> list[str]:
    """Return the weighted atoms. The constants are round numbers, means and spreads."""
    _, means, spreads = standardised(features)
    own = [float(f"{value:.2g}") for value in (*means[:50], *spreads[:50])]
    inputs = [f"in{number}" for number in range(1, len(features) + 1)]
    groups = (
        (inputs, _INPUT_WEIGHT),
        (_CONSTANTS, _CONSTANT_WEIGHT * 0.6),
        (own, _CONSTANT_WEIGHT * 0.4),
    )
    weighed = (f"{atom}:{weight / len(atoms):.3g}" for atoms, weight in groups for atom in atoms)
    return [*_INSTRUCTIONS, *weighed]
