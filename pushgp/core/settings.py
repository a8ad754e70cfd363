"""The settings that every run has, whatever it evolves."""

import dataclasses
import math
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any, Self

from push.errors import PushError
from push.language.options import split_entries
from push.plumbing.files import read_text
from push.plumbing.workers import MAX_WORKERS
from pushgp.core.setting_fields import Configuration, name_or_function, real, setting, switch, whole
from pushgp.core.user_functions import name_of

PlugIn = str | Callable[..., Any]  # the name of a built-in one, or the user's own function

MAX_GENERATIONS = 10**9
MAX_CASE_ERRORS = 2**25  # that a selection method is given at once
DOWNSAMPLE_RATE = 0.25
SMALLEST_SAMPLE, LARGEST_SAMPLE = 20, 1000
_SAMPLE_SIZES = ("downsample_rate", "downsample_size")

# The plug-ins are imported only when a value is read, so that `--help` need not wait for Numba.


def _selection(name: str, value: Any) -> PlugIn:
    from pushgp.core.selection import SELECTIONS

    return name_or_function(name, value, SELECTIONS)


def _sampler(name: str, value: Any) -> PlugIn:
    from pushgp.core.sampling import SAMPLERS

    return name_or_function(name, value, SAMPLERS)


def _metrics(name: str, value: Any) -> dict[str, PlugIn]:
    """Read names and functions, or a mapping that gives each of them a name of the user's."""
    from pushgp.core.metrics import METRICS

    if isinstance(value, Mapping):
        return {str(key): name_or_function("metric", item, METRICS) for key, item in value.items()}
    entries: list[Any] = []
    for item in _listed(name, value):
        entries += split_entries(item) if isinstance(item, str) else [item]
    metrics = [name_or_function("metric", entry, METRICS) for entry in entries]
    named = {name_of(metric): metric for metric in metrics}
    if len(named) < len(set(metrics)):
        raise PushError("two metrics have the same name; give a dict of names and functions")
    return named


def _listed(name: str, value: Any) -> tuple[Any, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(value) if several else (value,)


def _programs(name: str, value: Any) -> tuple[Any, ...]:
    return tuple(
        program_text(item) if isinstance(item, PathLike) else item for item in _listed(name, value)
    )


def program_text(path: str | PathLike[str]) -> str:
    """Read the text of a saved program or formula, without the comments above it."""
    return "\n".join(
        line for line in read_text(path).splitlines() if not line.lstrip().startswith(";")
    )


def _function(name: str, value: Any) -> PlugIn:
    return name_or_function(name, value, {})


@dataclass(frozen=True, kw_only=True)
class LoopSettings(Configuration):
    """How long a run goes on, and what it records."""

    heading = "The run"

    population: int = setting(
        1000, whole(1, 10_000_000), "The number of individuals in each generation."
    )
    generations: int = setting(
        50, whole(0, MAX_GENERATIONS), "How many generations are bred after generation 0."
    )
    max_seconds: float | None = setting(
        None,
        real(0, 1e9),
        "Stop after the generation that uses up this time, not counting compiling. "
        "Generations are then unlimited, unless they are given too.",
    )
    executions: int | None = setting(
        None,
        whole(1, 10**18),
        "A budget of individuals times cases. It decides the generations, unless they are given.",
    )
    stop_when_solved: bool = setting(True, switch, "Stop at the first individual with no error.")
    seed: int | None = setting(
        None,
        whole(0, 2**63 - 1),
        "The same seed gives the same run. By default one is drawn.",
        fixed=True,
    )
    workers: int | None = setting(
        None, whole(1, MAX_WORKERS), "How many cores to use. By default all are used."
    )
    initial: tuple[Any, ...] | None = setting(
        None,
        _programs,
        "A program, or the file of one, to start with in generation 0. Random ones fill the "
        "rest of it. It may be repeated.",
        fixed=True,
        many=True,
    )
    simplification_steps: int = setting(
        0,
        whole(0, 10**9),
        "How many deletions to try on the final program. Each is kept if it changes no error.",
    )
    metrics: Mapping[str, PlugIn] | None = setting(
        None,
        _metrics,
        "Further figures to record for each generation: error-diversity, program-diversity, "
        "median-error, or your own functions of the population as module:name.",
        many=True,
    )
    lineage: bool = setting(False, switch, "Keep the ancestors of the result.", fixed=True)
    callback: Callable[..., Any] | None = setting(
        None,
        _function,
        "Your own function of the run, as module:name, to call after each generation.",
    )


@dataclass(frozen=True, kw_only=True)
class Settings(LoopSettings):
    """The settings of the core. A setting that is `None` is decided when a run starts."""

    heading = "Selection and cases"

    selection: PlugIn = setting(
        "tournament",
        _selection,
        "How parents are chosen: tournament, lexicase, epsilon-lexicase, proportionate, "
        "over-selection, or your own function as module:name.",
    )
    tournament_size: int = setting(
        7, whole(1, 10_000), "How many individuals a tournament compares to pick one parent."
    )
    epsilon: float | None = setting(
        None,
        real(0, 1e300),
        "A fixed epsilon for epsilon-lexicase. By default each case's errors decide its own.",
    )
    elitism: int = setting(
        0, whole(0, 10_000_000), "How many of the best individuals are copied unchanged."
    )
    downsample: PlugIn = setting(
        "none",
        _sampler,
        "How each generation's cases are picked: none (all are used), random, informed, "
        "or your own function as module:name.",
    )
    downsample_rate: float | None = setting(
        None,
        real(1e-9, 1),
        "The share of the cases in a sample. By default it is a quarter, but 20 to 1,000 cases.",
    )
    downsample_size: int | None = setting(
        None, whole(1, 10**9), "The number of cases in a sample, in place of the rate."
    )
    informed_rate: float = setting(
        0.01, real(1e-9, 1), "The share of the population that an informed sample learns from."
    )
    informed_interval: int = setting(
        10, whole(1, 10**9), "How many generations pass between updates of the informed sample."
    )

    @classmethod
    def overlaid(cls, defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        kept = dict(defaults)
        if given.keys() & _SAMPLE_SIZES:
            kept = {name: value for name, value in kept.items() if name not in _SAMPLE_SIZES}
            if kept.get("downsample", "none") == "none":
                kept["downsample"] = "random"
        if given.keys() & {"generations", "executions"}:
            kept.pop("executions", None)
        if "executions" in given:
            kept.pop("generations", None)
        return super().overlaid(kept, given)

    @property
    def select(self) -> Callable[..., Any]:
        """The selection method, as a function."""
        from pushgp.core.selection import SELECTIONS

        return SELECTIONS[self.selection] if isinstance(self.selection, str) else self.selection

    @property
    def selects_by_case(self) -> bool:
        """Whether the selection method needs the errors by case, and not only their totals."""
        return not getattr(self.select, "by_total", False)

    def decided(self, given: Mapping[str, Any], cases: int, outputs: int = 1, **more: Any) -> Self:
        """Decide whatever is still open, so that the settings alone repeat the run.

        `given` holds the settings that the user named. The problem has `cases` cases, each with
        `outputs` outputs. `more` holds a subclass's own decisions.
        """
        self._check(given, cases)
        sample = self._sample_size(cases)
        if self.selects_by_case and self.population * (sample or cases) * outputs > MAX_CASE_ERRORS:
            raise PushError(
                f"{name_of(self.selection)} would hold {(sample or cases) * outputs:,} errors "
                f"for each of "
                f"{self.population:,} programs, and the limit is {MAX_CASE_ERRORS:,} in all; "
                "give a smaller downsample_size"
            )
        generations = self.generations
        if self.max_seconds is not None and not given.keys() & {"generations", "executions"}:
            generations = MAX_GENERATIONS
        elif self.executions and "generations" not in given:
            generations = self._affordable_generations(cases, sample)
        return dataclasses.replace(
            self,
            generations=generations,
            executions=None,
            seed=secrets.randbits(32) if self.seed is None else self.seed,
            downsample=self.downsample if sample else "none",
            downsample_rate=None,
            downsample_size=sample,
            **more,
        )

    def _check(self, given: Mapping[str, Any], cases: int) -> None:
        if self.downsample_rate and self.downsample_size:
            raise PushError("downsample_size replaces downsample_rate; give only one of them")
        for name in ("executions", "downsample", *_SAMPLE_SIZES):
            if not cases and name in given and getattr(self, name) != "none":
                raise PushError(f"{name} needs cases, and this problem is a function of programs")
        if self.elitism >= self.population:
            raise PushError(
                f"elitism ({self.elitism}) must be below the population ({self.population})"
            )
        if len(self.initial or ()) > self.population:
            count = len(self.initial or ())
            raise PushError(
                f"initial has {count:,} programs, for a population of {self.population:,}"
            )
        if "epsilon" in given and "epsilon" not in keyword_names(self.select):
            raise PushError(
                f"epsilon goes with epsilon-lexicase, and the selection is "
                f"{name_of(self.selection)}"
            )

    def _sample_size(self, cases: int) -> int | None:
        """Give the number of cases in a sample, or `None` if each generation meets them all."""
        size = min(max(round(DOWNSAMPLE_RATE * cases), SMALLEST_SAMPLE), LARGEST_SAMPLE)
        if self.downsample_rate:
            size = max(1, round(self.downsample_rate * cases))
        size = self.downsample_size or size
        if callable(self.downsample):
            return min(size, cases) or None
        return None if self.downsample == "none" or size >= cases else size

    def _affordable_generations(self, cases: int, sample: int | None) -> int:
        """Give the number of generations after generation 0 that the budget pays for."""
        from pushgp.core.sampling import POOL

        assert self.executions is not None
        each: float = self.population * (sample or cases)
        if sample and self.downsample == "informed":
            informants = math.ceil(self.informed_rate * self.population)
            each += informants * min(cases, max(POOL, sample)) / self.informed_interval
        if self.executions < each:
            raise PushError(f"executions must be at least {math.ceil(each):,}, for generation 0")
        return min(int(self.executions // each) - 1, MAX_GENERATIONS)


def keyword_names(function: Callable[..., Any]) -> tuple[str, ...]:
    """Give the names of a function's keyword-only parameters."""
    code = getattr(function, "__code__", None)
    return code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount] if code else ()
