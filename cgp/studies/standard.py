"""The columns and plots of any study of CGP runs."""

import math

import numpy as np

from pushgp.studies import standard
from pushgp.studies.effort import wilson
from pushgp.studies.folders.record import Curve
from pushgp.studies.layout import Column, Layout, Plot, Row, mean


def _hits(row: Row) -> list[int]:
    return [record.summary["hits"] for record in row.records]


def _margin(row: Row) -> float | None:
    """Return half of Student's 95% interval on the mean of the best hits."""
    if (count := len(row.records)) < 2:
        return None
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 0.975) * np.std(_hits(row), ddof=1) / math.sqrt(count))


def _success_range(row: Row) -> tuple[float, float]:
    return wilson(len(row.successes), len(row.records))


def setting(name: str) -> Column:
    """Return a column that gives a setting, in JSON and CSV only."""
    return Column(name, None, lambda row: row.settings[name])


def hits_by_generation(row: Row) -> Curve:
    """Return the best tree's hits, as a mean over the runs.

    The curve is empty for a numeric problem, whose error says nothing about its hits.
    """
    cases = row.records[0].extras["cases"]
    return cases - row.mean_curve("best_error", carry=True) if cases else np.zeros(0)


BEST_HITS = Column("best_hits", "best hits", lambda row: mean(_hits(row)), ",.1f")
SUCCESS_RATE = (
    Column(
        "success_low",
        "95% interval",
        lambda row: _success_range(row)[0],
        text=lambda row: "{:.0%} to {:.0%}".format(*_success_range(row)),
        note="The interval on successes is Wilson's.",
    ),
    Column("success_high", None, lambda row: _success_range(row)[1]),
)
HITS_PLOT = Plot("Best hits", "mean over all runs", hits_by_generation)

LAYOUT = Layout(
    columns=(
        *(standard.RUNS, standard.SUCCESSES, *SUCCESS_RATE, BEST_HITS),
        Column("best_hits_margin", "±", _margin, ",.1f"),
        *(*standard.MEDIAN_ERRORS, standard.SOLUTION_SIZE, *standard.EFFORT),
    ),
    plots=(HITS_PLOT, standard.ERROR_PLOT, standard.SUCCESS_PLOT, standard.SIZE_PLOT),
    notes=(
        "Best hits are the cases that a run's best tree gets right, as a mean over the runs, with "
        "half of its 95% interval.",
    ),
    progress=standard.LAYOUT.progress,
)
