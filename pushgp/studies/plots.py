"""A plot of a section's rows, as SVG."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from push.plumbing.extras import needs_extra
from pushgp.studies.layout import Plot, Row
from pushgp.studies.tables import label_names

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #000000 #888888".split()
_DASHES = (), (5, 2), (1, 1.5), (6, 2, 1, 2)
MOST_LINES = len(_COLOURS) * len(_DASHES)
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pushgp",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e8e8e8",
    "font.size": 9,
}


class Pen(NamedTuple):
    """How one row's line is drawn."""

    colour: str
    dashes: tuple[float, ...]


def pens(rows: Sequence[Row]) -> list[Pen]:
    """Where two things vary, the colour shows the first and the dashes the second."""
    axes = [[str(row.labels[name]) for row in rows] for name in label_names(rows)]
    places = [[list(dict.fromkeys(axis)).index(label) for label in axis] for axis in axes]
    if len(places) == 2 and max(places[0]) < len(_COLOURS) and max(places[1]) < len(_DASHES):
        return [
            Pen(_COLOURS[first], _DASHES[second]) for first, second in zip(*places, strict=True)
        ]
    return [Pen(colour, dashes) for dashes in _DASHES for colour in _COLOURS][: len(rows)]


def draw(plot: Plot, rows: Sequence[Row]) -> str | None:
    """Return the plot as SVG, or `None` if no row has anything to show."""
    with needs_extra("plot"):
        from matplotlib import rc_context, ticker
        from matplotlib.figure import Figure

    lines = [np.asarray(plot.line(row), float) for row in rows]
    lines = [np.where(np.abs(line) < 1e300, line, np.nan) for line in lines]
    values = np.concatenate(lines)
    if np.isnan(values).all():
        return None
    with rc_context(_STYLE):
        figure = Figure(figsize=(4.6, 3.1), layout="constrained")
        axes = figure.subplots()
        for line, pen in zip(lines, pens(rows), strict=True):
            known = np.pad(~np.isnan(line), 1)
            alone = known[1:-1] & ~known[:-2] & ~known[2:]  # A line would not show these points.
            style: Any = {"color": pen.colour, "dashes": pen.dashes, "lw": 1.4, "marker": "."}
            axes.plot(np.arange(len(line)) + plot.first, line, markevery=alone.tolist(), **style)
        positive = values[values > 0]
        if plot.log and len(positive) and positive.max() > 50 * positive.min():
            axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(positive.min())))
        if not np.nan_to_num(values).any():
            axes.set_ylim(-0.05, 1.05)
        axes.yaxis.set_major_formatter(ticker.FuncFormatter(_short))
        axes.xaxis.set_major_locator(ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlabel=plot.x, ylabel=plot.y)
        file = io.StringIO()
        figure.savefig(
            file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return file.getvalue()[file.getvalue().index("<svg") :]


def _short(value: float, _: object) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e9:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"
