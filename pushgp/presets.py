"""The presets, and deciding every setting that the user left open.

The user's settings win over the problem's defaults, and those over the method's.
"""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from push.dialects import DIALECTS, dialect_named
from push.errors import PushError
from push.language.opcodes import BOOLEAN, FLOAT, INTEGER, STACK_NAMES
from push.language.options import LIMIT_RANGES
from push.runtime.running import seed_or_drawn
from pushgp.core.configuration import choice, plain_name
from pushgp.core.sampling import POOL
from pushgp.problems.atoms import default_atoms
from pushgp.problems.problem import Problem
from pushgp.settings import Settings

METHODS: dict[str, dict[str, Any]] = {
    "size-fair": {"initial_size": 25},
    "lexicase": {  # as Helmuth and Kelly (2021) ran PSB2, with down-sampling
        "population": 1000,
        "generations": 300,
        "selection": "lexicase",
        "downsample": "random",
        "mutation": "umad",
        "mutation_rate": 1,
        "crossover_rate": 0,
        "max_size": 500,
        "initial_size": 250,
        "simplification_steps": 5000,
        "step_limit": 2000,
        "point_limit": 2000,
    },
}
DOWNSAMPLE_RATE, SMALLEST_SAMPLE, LARGEST_SAMPLE = 0.25, 20, 1000
MAX_POPULATION_POINTS = 10**9
MAX_CASE_ERRORS = 2**25  # that lexicase holds at once

_LONGEST = LIMIT_RANGES["length_limit"][1]
_MIX = ("crossover", "mutation", "crossover_rate", "mutation_rate")
_SAMPLE_SIZES = ("downsample_rate", "downsample_size")


def resolve(problem: Problem, given: Mapping[str, Any]) -> Settings:
    """The settings with nothing left to decide, so that they alone repeat the run."""
    suited, given = _plain(problem.defaults), _plain(given)
    asked = suited | given
    method = choice(*METHODS)("method", asked.get("method", Settings.method))
    usual = "push3" if _is_numeric(problem) else "clojush"
    dialect = choice(*DIALECTS)("dialect", asked.get("dialect", usual))
    start = dialect_named(dialect).options()
    defaults = {
        "dialect": dialect,
        "number_limit": max(Settings.number_limit, 1000 * problem.largest_output),
        "length_limit": min(max(Settings.length_limit, 2 * problem.longest_output), _LONGEST),
        "push_inputs": start.push_inputs,
        "push_code": start.push_code,
        "downsample": "none",
    }
    defaults |= _overridden(METHODS[method], suited)
    settings = Settings.of(_overridden(defaults, given))
    _check(settings, problem, given)
    size = _sample_size(settings, problem.rows)
    varying = {operator for operator, weight in settings.mix.items() if weight} - {"reproduction"}
    atoms = default_atoms(dialect, problem) if settings.atoms is None else settings.atoms
    _check_memory(settings, (size or problem.rows) * len(problem.targets))
    budgeted = settings.executions and "generations" not in given
    return dataclasses.replace(
        settings,
        generations=_affordable(settings, problem.rows, size) if budgeted else settings.generations,
        executions=None,
        seed=seed_or_drawn(settings.seed),
        downsample=settings.downsample if size else "none",
        downsample_rate=None,
        downsample_size=size,
        genome=settings.genome or ("plushy" if varying == {"umad"} else "tree"),
        initial_size=min(settings.initial_size or 1, settings.max_size),
        atoms=atoms + (settings.extra_atoms or ()),
        extra_atoms=None,
    )


def _plain(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {plain_name(name): value for name, value in settings.items() if value is not None}


def _is_numeric(problem: Problem) -> bool:
    return problem.stacks <= {INTEGER, FLOAT, BOOLEAN} and len(problem.targets) <= 1


def _overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """`defaults | given`, without the defaults that a given setting stands in for."""
    dropped, implied = set(), {}
    if "operators" in given:
        dropped |= {*_MIX}
    if {"crossover", "crossover_rate"} & given.keys():
        dropped |= {"crossover_rate", "mutation_rate"}
    if {*_MIX} & given.keys():
        dropped |= {"operators"}
    if {*_SAMPLE_SIZES} & given.keys():
        dropped |= {*_SAMPLE_SIZES}
        if defaults.get("downsample") != "informed":
            implied = {"downsample": "random"}
    if "dialect" in given and defaults.get("dialect") != str(given["dialect"]).lower():
        dropped |= {"atoms"}
    kept = {name: value for name, value in defaults.items() if name not in dropped}
    return kept | implied | dict(given)


def _check(settings: Settings, problem: Problem, given: Mapping[str, Any]) -> None:
    if settings.crossover_rate + settings.mutation_rate > 1 + 1e-9:
        rates = f"{settings.crossover_rate} and {settings.mutation_rate}"
        raise PushError(f"crossover_rate and mutation_rate ({rates}) add up to more than 1")
    if "initial_size" in given and (settings.initial_size or 0) > settings.max_size:
        sizes = f"({settings.initial_size}) is above max_size ({settings.max_size})"
        raise PushError(f"initial_size {sizes}")
    for name in _MIX:
        if settings.operators is not None and getattr(settings, name) != getattr(Settings, name):
            raise PushError(f"operators replaces {name}; give only one of them")
    if settings.downsample_rate and settings.downsample_size:
        raise PushError("downsample_size replaces downsample_rate; give only one of them")
    for name in ("executions", "downsample", *_SAMPLE_SIZES):
        if not problem.has_cases and name in given and getattr(settings, name) != "none":
            raise PushError(f"{name} needs cases, and this problem is a function of programs")
    if settings.dialect != "clojush" and not _is_numeric(problem):
        others = [STACK_NAMES[s] for s in sorted(problem.stacks - {INTEGER, FLOAT, BOOLEAN})]
        lacking = f"{others[0]} values" if others else "several outputs"
        raise PushError(f"no instruction of {settings.dialect} handles {lacking}; use clojush")


def _sample_size(settings: Settings, rows: int) -> int | None:
    """None if every generation meets every case."""
    size = min(max(round(DOWNSAMPLE_RATE * rows), SMALLEST_SAMPLE), LARGEST_SAMPLE)
    if settings.downsample_rate:
        size = max(1, round(settings.downsample_rate * rows))
    size = settings.downsample_size or size
    return None if settings.downsample == "none" or size >= rows else size


def _check_memory(settings: Settings, errors: int) -> None:
    if settings.population * settings.max_size > MAX_POPULATION_POINTS:
        raise PushError(f"population times max_size must be at most {MAX_POPULATION_POINTS:,}")
    if settings.selection != "tournament" and settings.population * errors > MAX_CASE_ERRORS:
        raise PushError(
            f"lexicase would hold {errors:,} errors for each of {settings.population:,} programs, "
            f"and the limit is {MAX_CASE_ERRORS:,} in all; give a smaller downsample_size"
        )


def _affordable(settings: Settings, rows: int, sample: int | None) -> int:
    """The generations after generation 0 that the budget pays for."""
    assert settings.executions is not None
    each: float = settings.population * (sample or rows)
    if sample and settings.downsample == "informed":
        teachers = math.ceil(settings.informed_rate * settings.population)
        pool = min(rows, max(POOL, sample))
        each += teachers * pool / settings.informed_interval
    if settings.executions < each:
        raise PushError(f"executions must be at least {math.ceil(each):,}, for generation 0")
    return min(int(settings.executions // each) - 1, 10**9)
