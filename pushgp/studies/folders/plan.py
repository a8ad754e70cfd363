"""Which runs to make: all that a run folder must hold to make them again."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from push.errors import PushError, whole_number
from pushgp.core.configuration import plain_name
from pushgp.core.validation import blaming
from pushgp.studies.folders.storing import stored_name
from pushgp.studies.folders.system import PUSHGP, System, import_system

STANDARD = "pushgp/layout/standard"
MAX_RUNS = 1_000_000
MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Cell:
    """One problem with one choice of settings, to be run with many seeds: a row of a table."""

    labels: dict[str, Any]  # the problem's name, and what sets this row apart
    problem: int  # an index into the plan's problems
    settings: dict[str, Any]  # as they were given
    resolved: dict[str, Any]  # with every default filled in


@dataclass(frozen=True)
class Plan:
    """Run number n has the seed `seed + n // len(cells)`, so that all rows fill up together."""

    kind: str  # "run" for one alone, "runs" for one cell, or "study"
    name: str
    problems: list[Any]
    cells: list[Cell]
    seed: int
    runs: int = 1  # for each cell
    until_solved: bool = False
    system: str = PUSHGP
    layout: str = STANDARD  # how to show the results

    def __post_init__(self) -> None:
        lacking = self.problems and any(not 0 <= c.problem < len(self.problems) for c in self.cells)
        if lacking or not self.cells or self.kind not in ("run", "runs", "study"):
            raise ValueError("the plan's kind, rows and problems do not agree")
        runs = whole_number("runs", self.runs, 1, MAX_RUNS // len(self.cells))
        object.__setattr__(self, "runs", runs)
        whole_number("seed", self.seed, 0, MAX_SEED - runs + 1)

    @property
    def total(self) -> int:
        return self.runs * len(self.cells)

    @property
    def extent(self) -> str:
        last = self.seed + self.runs - 1
        seeds = f"seeds {self.seed} to {last}" if self.runs > 1 else f"seed {last}"
        return f"{self.total:,} run{'s' * (self.total > 1)}, {seeds}"

    def cell(self, number: int) -> Cell:
        return self.cells[number % len(self.cells)]

    def settings(self, number: int) -> dict[str, Any]:
        return self.cell(number).settings | {"seed": self.seed + number // len(self.cells)}

    def start(self, number: int, workers: int | None) -> System:
        with blaming("the stored plan"):  # a new plan's rows have each been started before
            problem, system = self.problems[self.cell(number).problem], import_system(self.system)
            return system(problem, **self.settings(number) | {"workers": workers})

    def extended(self, generations: int) -> "Plan":
        """The same runs with a higher limit on generations."""
        if "generations" in self.cells[0].labels:
            raise PushError("this study varies generations, so they cannot all be raised to one")
        generations, cells = whole_number("generations", generations, 0, 10**9), []
        for cell in self.cells:
            before = cell.resolved["generations"]
            if generations < before:
                raise PushError(f"generations is the new total, so it must be at least {before}")
            limit = {"generations": generations}
            cells.append(
                Cell(cell.labels, cell.problem, cell.settings | limit, cell.resolved | limit)
            )
        return dataclasses.replace(self, cells=cells)

    def instructions(self) -> list[str]:
        """The user's instructions that these runs use, as `module:name`."""
        from push.engine.declaration import Instruction
        from push.runtime.extending import users_instructions

        atoms = {str(a).lower() for cell in self.cells for a in cell.resolved.get("atoms", ())}
        atoms |= {atom.rpartition(":")[0] for atom in atoms}  # without their weights
        used = [own for name, own in users_instructions().items() if name.lower() in atoms]
        return sorted({stored_name(own.function, Instruction) for own in used})


def checked_cell(system: str, problems: list[Any], index: int, settings: Mapping[str, Any]) -> Cell:
    """A cell whose settings the system accepts, so that no run is refused halfway through."""
    return cell_of(import_system(system)(problems[index], **settings), index, settings)


def cell_of(run: System, problem: int, given: Mapping[str, Any]) -> Cell:
    free = "seed", "workers"  # the plan has the one, and the machine decides the other
    resolved = _without(free, run.settings.as_dict())
    return Cell({"problem": run.problem.name}, problem, _without(free, given), resolved)


def _without(names: Iterable[str], settings: Mapping[str, Any]) -> dict[str, Any]:
    plain = {plain_name(name): value for name, value in settings.items()}
    return {name: value for name, value in plain.items() if name not in names and value is not None}
