"""The columns and plots of a PushGP study, from which other layouts pick."""

import math
import statistics
from collections.abc import Callable

import numpy as np

from pushgp.studies.effort import individuals_needed
from pushgp.studies.folders.record import Curve
from pushgp.studies.layout import Column, Layout, Plot, Row, mean
from pushgp.studies.replay import replay_advice
from pushgp.studies.significance import fisher

_REPLICATIONS = "operators.*.replications"
_REPLICATIONS_NOTE = (
    "Replications are children over the size ceiling, averaged over the runs still going."
)
_SIZE_CHANGE_NOTE = (
    "Size change is in points or genes for each child, before the ceiling is applied."
)
_EFFORT_NOTE = (
    "Effort is Koza's: the fewest individuals that give a solution with 99% probability. Its "
    "interval is Wilson's, on the success rate at the best generation, without Koza's rounding up "
    "of runs, so the effort can lie above it. With few successes, effort tends to come out low."
)


def _operator_in_use(name: str) -> Column:
    """JSON and CSV name the crossover or mutation that is in use, even where it does not vary."""

    def value(row: Row) -> str | None:
        in_use = "operators" not in row.settings and row.settings[f"{name}_rate"]
        return row.settings[name] if in_use else None

    return Column(name, None, value)


def _met_the_ceiling(row: Row) -> bool:
    return row.total(_REPLICATIONS) > 0


def replications_at(generation: int) -> Column:
    def value(row: Row) -> float | None:
        curves = (record.curve(_REPLICATIONS) for record in row.records)
        return mean(float(curve[generation]) for curve in curves if len(curve) > generation)

    key = f"replications_{generation}"
    heading = f"replications, gen. {generation}"
    return Column(key, heading, value, ",.2f", applies=_met_the_ceiling, note=_REPLICATIONS_NOTE)


def _per_call(row: Row, count: str, *operators: str) -> float | None:
    """Return one of the counts of the operators that match these wildcards, for each call."""
    calls = sum(row.total(f"operators.{operator}.calls") for operator in operators)
    total = sum(row.total(f"operators.{operator}.{count}") for operator in operators)
    return total / calls if calls else None


def size_change(kind: str, *others: str) -> Column:
    """Return the column of the change in size that crossover or mutation makes to a child."""

    def value(row: Row) -> float | None:
        return _per_call(row, "size_change", f"*{kind}", *others)

    key = f"{kind}_size_change"
    heading = f"size change, {kind}"
    return Column(key, heading, value, "+z.2f", group="details", note=_SIZE_CHANGE_NOTE)


def _has_test_set(row: Row) -> bool:
    return any(record.summary.get("test_error") is not None for record in row.records)


def _solved_in_training(row: Row) -> int | None:
    return sum(record.summary["solved"] for record in row.records) if _has_test_set(row) else None


def final_errors(kind: str) -> Callable[[Row], list[float]]:
    """Return a function that gives each run's `train` or `test` error. It may be infinite."""

    def errors(row: Row) -> list[float]:
        if kind == "test" and not _has_test_set(row):
            return []
        stored = (record.summary[f"{kind}_error"] for record in row.records)
        return [math.inf if error is None else error for error in stored]

    return errors


def _median_final_error(kind: str, heading: str) -> Column:
    errors = final_errors(kind)

    def value(row: Row) -> float | None:
        median = statistics.median(errors(row) or [math.inf])
        return median if math.isfinite(median) else None

    return Column(f"median_{kind}_error", heading, value, ",.6g", sample=errors)


def _solution_sizes(row: Row) -> list[int]:
    return [record.summary["size"] for record in row.successes]


def _interval(row: Row) -> str:
    low = row.effort.low
    high = row.effort.high
    return f"{low:,.0f} to {high:,.0f}" if math.isfinite(high) else f"over {low:,.0f}"


def _rounded(value: float | None) -> int | None:
    return None if value is None or math.isinf(value) else round(value)


RUNS = Column("runs", None, lambda row: len(row.records))
SUCCESSES = Column(
    "successes",
    "successes",
    lambda row: len(row.successes),
    text=lambda row: f"{len(row.successes)}/{len(row.records)}",
    note="A success has no training error and, where there is a test set, no test error.",
    sample=lambda row: [record.succeeded for record in row.records],
    test=fisher,
)
TRAINED = Column("solved_in_training", "solved in training", _solved_in_training)
MEDIAN_ERRORS = (
    _median_final_error("train", "median error"),
    _median_final_error("test", "median test error"),
)
SOLUTION_SIZE = Column(
    "solution_size",
    "solution size",
    lambda row: mean(_solution_sizes(row)),
    ".2f",
    sample=_solution_sizes,
)
EFFORT = (
    Column("effort", "effort", lambda row: row.effort.koza),
    Column(
        "effort_generation", "effort, best gen.", lambda r: r.effort.generation, group="details"
    ),
    Column("effort_unrounded", None, lambda row: _rounded(row.effort.unrounded)),
    Column(
        "effort_low",
        "effort, 95% interval",
        lambda row: round(row.effort.low),
        text=_interval,
        group="details",
        note=_EFFORT_NOTE,
    ),
    Column("effort_high", None, lambda row: _rounded(row.effort.high)),
)
PUNT_RATE = Column(
    "punt_rate",
    "punt rate",
    lambda row: _per_call(row, "punts", "fair-crossover"),
    ".0%",
    group="details",
    note="A punt is a fair crossover that found no subtree in range.",
)


def success_by_generation(row: Row) -> Curve:
    """Return P(M, i), up to the last generation that any run reached."""
    generations = np.arange(max(len(record.curve("best_error")) for record in row.records))
    solved_at = np.sort([record.succeeded_at or 0 for record in row.successes])
    return solved_at.searchsorted(generations, "right") / len(row.records)


def _individuals(row: Row) -> Curve:
    shares = success_by_generation(row).tolist()
    population = row.settings["population"]
    return np.array([individuals_needed(population, i, p) for i, p in enumerate(shares)], float)


def _median_error(row: Row) -> Curve:
    """Use the median, since a single penalty of 10^12 would swamp a mean."""
    return np.median(np.nan_to_num(row.curves("best_error", carry=True), nan=np.inf), axis=0)


ERROR_PLOT = Plot("Best error", "error, median of all runs", _median_error, log=True)
SIZE_PLOT = Plot("Mean size", "points, over runs still going", lambda r: r.mean_curve("mean_size"))
REPLICATIONS_PLOT = Plot(
    "Size-limit replications",
    "children, over runs still going",
    lambda row: row.mean_curve(_REPLICATIONS),
    applies=_met_the_ceiling,
)
SUCCESS_PLOT = Plot(
    "Cumulative success, P(M, i)", "share of runs", success_by_generation, needs_several_runs=True
)
EFFORT_PLOT = Plot(
    "I(M, i, z), with z = 99%", "individuals", _individuals, log=True, needs_several_runs=True
)

LAYOUT = Layout(
    columns=(
        _operator_in_use("crossover"),
        _operator_in_use("mutation"),
        RUNS,
        SUCCESSES,
        TRAINED,
        *MEDIAN_ERRORS,
        SOLUTION_SIZE,
        replications_at(25),
        replications_at(49),
        *EFFORT,
        PUNT_RATE,
        size_change("crossover", "alternation"),
        size_change("mutation", "umad"),
    ),
    plots=(ERROR_PLOT, SIZE_PLOT, REPLICATIONS_PLOT, SUCCESS_PLOT, EFFORT_PLOT),
    progress={
        "generation": lambda generation: generation.number,
        "best error": lambda generation: f"{generation.best_error:.6g}",
        "best size": lambda generation: generation.best_size,
        "mean size": lambda generation: f"{generation.mean_size:.1f}",
        "replications": lambda generation: generation.replications,
        "punts": lambda generation: generation.punts,
    },
    advice=replay_advice,
)
