"""A column and a plot for each of the metrics that a study's runs recorded."""

import glob
import math
from collections.abc import Sequence

from pushgp.studies.folders.record import METRICS
from pushgp.studies.layout import Column, Plot, Row, mean

_NOTE = "A metric's figure is its value in each run's last generation, as a mean over the runs."


def metric_curves(rows: Sequence[Row]) -> list[str]:
    """Return the names of the metrics' curves, in the order in which they were asked for."""
    names = (name for row in rows for record in row.records for name in record.curves)
    return [name for name in dict.fromkeys(names) if name.startswith(METRICS)]


def metric_column(curve: str) -> Column:
    def final_values(row: Row) -> list[float]:
        values = (value for record in row.records for value in record.curves.get(curve, ())[-1:])
        return [float(value) for value in values if not math.isnan(value)]

    def value(row: Row) -> float | None:
        return mean(final_values(row))

    heading = curve.removeprefix(METRICS)
    return Column(curve, heading, value, ".4g", group="details", sample=final_values, note=_NOTE)


def metric_plot(curve: str) -> Plot:
    name = curve.removeprefix(METRICS)
    return Plot(name, "value, over runs still going", lambda r: r.mean_curve(glob.escape(curve)))
