"""The columns and plots of a PushGP study, from which other layouts pick."""

import math

import numpy as np

from pushgp.studies.effort import individuals_needed
from pushgp.studies.folders.record import Curve
from pushgp.studies.layout import Column, Layout, Plot, Row, mean
from pushgp.studies.replay import replay_advice


def _setting(name: str) -> Column:
    """JSON and CSV give an operator that is in use even where it does not vary."""

    def value(row: Row) -> str | None:
        in_use = "operators" not in row.settings and row.settings[f"{name}_rate"]
        return row.settings[name] if in_use else None

    return Column(name, None, value)


def replications_at(generation: int) -> Column:
    def value(row: Row) -> float | None:
        curves = (record.curve("*replications") for record in row.records)
        return mean(float(curve[generation]) for curve in curves if len(curve) > generation)

    return Column(f"replications_{generation}", f"replications, gen. {generation}", value, ",.2f")


def _per_call(row: Row, count: str, *operators: str) -> float | None:
    calls, total = (
        sum(row.total(f"*{op}.{name}") for op in operators) for name in ("calls", count)
    )
    return total / calls if calls else None


def size_change(kind: str, *others: str) -> Column:
    """Points for each child of such an operator, before the size ceiling is applied."""

    def value(row: Row) -> float | None:
        return _per_call(row, "size_change", kind, *others)

    return Column(f"{kind}_size_change", f"size change, {kind}", value, "+z.2f", wide=True)


def _trained(row: Row) -> int | None:
    tested = any(record.summary.get("test_error") is not None for record in row.records)
    return sum(record.summary["solved"] for record in row.records) if tested else None


def _interval(row: Row) -> str:
    low, high = row.effort.low, row.effort.high
    return f"{low:,.0f} to {high:,.0f}" if math.isfinite(high) else f"over {low:,.0f}"


def _rounded(value: float | None) -> int | None:
    return None if value is None or math.isinf(value) else round(value)


RUNS = Column("runs", None, lambda row: len(row.records))
SUCCESSES = Column(
    "successes",
    "successes",
    lambda row: len(row.successes),
    text=lambda row: f"{len(row.successes)}/{len(row.records)}",
)
TRAINED = Column("solved_in_training", "solved in training", _trained)
SOLUTION_SIZE = Column(
    "solution_size",
    "solution size",
    lambda row: mean(record.summary["size"] for record in row.successes),
    ".2f",
)
EFFORT = (
    Column("effort", "effort", lambda row: row.effort.koza),
    Column("effort_generation", "effort, best gen.", lambda row: row.effort.generation, wide=True),
    Column("effort_unrounded", None, lambda row: _rounded(row.effort.unrounded)),
    Column(
        "effort_low",
        "effort, 95% interval",
        lambda r: round(r.effort.low),
        text=_interval,
        wide=True,
    ),
    Column("effort_high", None, lambda row: _rounded(row.effort.high)),
)
PUNT_RATE = Column(
    "punt_rate", "punt rate", lambda r: _per_call(r, "punts", "fair-crossover"), ".0%", wide=True
)


def success_by_generation(row: Row) -> Curve:
    """P(M, i), up to the last generation that any run reached."""
    generations = np.arange(max(len(record.curve("best_error")) for record in row.records))
    solved_at = np.sort([record.succeeded_at or 0 for record in row.successes])
    return solved_at.searchsorted(generations, "right") / len(row.records)


def _individuals(row: Row) -> Curve:
    shares, population = success_by_generation(row).tolist(), row.settings["population"]
    return np.array([individuals_needed(population, i, p) for i, p in enumerate(shares)], float)


def _median_error(row: Row) -> Curve:
    """The median, since a single penalty of 10^12 would swamp a mean."""
    return np.median(np.nan_to_num(row.curves("best_error", carry=True), nan=np.inf), axis=0)


ERROR_PLOT = Plot("Best error", "error, median of all runs", _median_error, log=True)
SIZE_PLOT = Plot("Mean size", "points, over runs still going", lambda r: r.mean_curve("mean_size"))
REPLICATIONS_PLOT = Plot(
    "Size-limit replications",
    "children, over runs still going",
    lambda row: row.mean_curve("*replications"),
)
SUCCESS_PLOT = Plot(
    "Cumulative success, P(M, i)", "share of runs", success_by_generation, of_many=True
)
EFFORT_PLOT = Plot("I(M, i, z), with z = 99%", "individuals", _individuals, log=True, of_many=True)

EFFORT_NOTE = (
    "Effort is Koza's: the fewest individuals that give a solution with 99% probability. Its "
    "interval is Wilson's, on the success rate at the best generation, without Koza's rounding up "
    "of runs, so the effort can lie above it. With few successes, effort tends to come out low."
)


LAYOUT = Layout(
    columns=(
        *(_setting("crossover"), _setting("mutation"), RUNS, SUCCESSES, TRAINED, SOLUTION_SIZE),
        *(replications_at(25), replications_at(49), *EFFORT, PUNT_RATE),
        *(size_change("crossover"), size_change("mutation", "umad")),
    ),
    plots=(ERROR_PLOT, SIZE_PLOT, REPLICATIONS_PLOT, SUCCESS_PLOT, EFFORT_PLOT),
    notes=(
        "A success has no training error and, where there is a test set, no test error. "
        "Replications are children over the size ceiling, averaged over the runs still going. "
        "Size change is in points or genes for each child, before the ceiling is applied. "
        "A punt is a fair crossover that found no subtree in range.",
        EFFORT_NOTE,
    ),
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
