"""Studies on the multiplexer: constraints given in advance, AMS, and ACGP."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from cgp.constraints.rules import Constraints
from cgp.problems import as_problem
from cgp.studies import STANDARD
from cgp.studies.standard import HITS_PLOT, LAYOUT, hits_by_generation, setting
from cgp.studies.study import Study
from push.errors import PushError
from pushgp.studies.layout import Plot


def _study(name: str, layout: str = STANDARD, **fields: Any) -> Study:
    return Study(["11-multiplexer"], name=name, runs=100, layout=layout, **fields)


def _constraint_sets(problem: str) -> dict[str, dict[str, Constraints]]:
    """Return Janikow's three sets of 1996 as variants, for a multiplexer of any width."""
    addresses = [name for name in as_problem(problem).language.inputs if name.startswith("a")]
    others = {"root": "and or not", "if[*]": "and or not"}
    tested = Constraints(
        allow={"root": "if", "if[0]": addresses}, deny=others | {"if[1 2]": addresses}
    )
    sets = {"none": Constraints(), "if only": Constraints(deny=others), "if with addresses": tested}
    return {name: {"constraints": constraints} for name, constraints in sets.items()}


class _ConstraintsStudy(Study):
    """Its constraints name the address bits, so they are made again for another multiplexer."""

    def changed(
        self, problems: Sequence[Any] | None = None, runs: int | None = None, **settings: Any
    ) -> Self:
        study = self
        if problems:
            if len(problems) > 1 or not str(problems[0]).lower().endswith("-multiplexer"):
                raise PushError("the constraints study takes one problem, a multiplexer")
            study = dataclasses.replace(self, variants=_constraint_sets(problems[0]))
        return Study.changed(study, problems, runs, **settings)


CONSTRAINTS = _ConstraintsStudy(
    ["11-multiplexer"], variants=_constraint_sets("11-multiplexer"), runs=100, name="constraints"
)

_E1 = {"adapt": "none", "crossover_rate": 0.85, "mutation_rate": 0.05}
_E2 = {"adapt": "ams", "crossover_rate": 0.9, "mutation_rate": 0}
_E3 = {"adapt": "ams", "crossover_rate": 0, "mutation_rate": 0.9}
_E4 = _E1 | {"adapt": "ams"}
_TABLE_1 = {"E1": _E1, "E2": _E2, "E3": _E3, "E4": _E4}
_CROSSOVER_STEPS = {f"E2, step {step}": _E2 | {"ams_crossover_step": step} for step in (0.001, 0.1)}
_MUTATION_STEPS = {
    f"E3, step {step}": _E3 | {"ams_mutation_step": step} for step in (0.0001, 0.001)
}


def _figure(title: str, *variants: str) -> Plot:
    return Plot(
        title,
        f"best hits, {HITS_PLOT.y}",
        lambda row: hits_by_generation(row) if row.labels["variant"] in variants else np.zeros(0),
    )


AMS_LAYOUT = dataclasses.replace(
    LAYOUT,
    columns=(*map(setting, [*_E1, "ams_crossover_step", "ams_mutation_step"]), *LAYOUT.columns),
    plots=(
        _figure("Figure 1: AMS with each mix of operators", *_TABLE_1),
        _figure("Figure 2a: the step for crossover", "E1", "E2", *_CROSSOVER_STEPS),
        _figure("Figure 2b: the step for mutation", "E1", "E3", *_MUTATION_STEPS),
        *LAYOUT.plots[2:],
    ),
    notes=(
        "E1 is plain CGP, with crossover, reproduction and mutation at 85/10/5%. E2 is AMS at "
        "90/10/0, E3 at 0/10/90 and E4 at 85/10/5. Steps are 0.01 for crossover and 0.0005 for "
        "mutation unless given. The paper reports that E2 and E4 do very significantly better than "
        "E1, that E3 does not, and that only the step for mutation matters.",
        *LAYOUT.notes,
    ),
)
AMS = _study("ams", "cgp/layout/ams", variants=_TABLE_1 | _CROSSOVER_STEPS | _MUTATION_STEPS)

# The paper gives neither the population nor the selection method.
AMS_READINGS = _study(
    "ams-readings",
    variants={
        "population 250": {"population": 250},
        "population 1,000": {},
        "population 4,000": {"population": 4000},
        "tournament of 2": {"tournament_size": 2},
        "proportionate": {"selection": "proportionate"},
        "over-selection": {"selection": "over-selection"},
    },
    vary={"adapt": ["none", "ams", "ams-relative"]},
)

ACGP = _study("acgp", vary={"adapt": ["none", "acgp"]}, settings={"generations": 100})
