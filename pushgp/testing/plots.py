"""Fairness reports as a figure."""

import math
from collections.abc import Sequence
from typing import Any

from push.plumbing.extras import needs_extra
from pushgp.testing.estimates import Estimate
from pushgp.testing.report import Report

with needs_extra("plot"):
    from matplotlib.figure import Figure


def plot_fairness(*reports: Report) -> Figure:
    """Plot a row for each report: mean changes with their intervals, and the tolerance as a
    band.
    """
    figure = Figure(figsize=(12, 2.6 * len(reports)), layout="constrained")
    for report, axes in zip(reports, figure.subplots(len(reports), 3, squeeze=False), strict=True):
        _panel(axes[0], report.groups, "", report.tolerance)
        _panel(axes[1], report.by_parent_size, "parent size", report.tolerance)
        _panel(axes[2], report.by_subtree_size, "subtree size", report.tolerance)
        axes[0].set_ylabel("mean change (points)")
        title = f"{report.operator}: {report.verdict}"
        axes[0].set_title(title, loc="left", fontweight="bold", parse_math=False)
        axes[1].set_title(report.parents, loc="left", fontsize="small", parse_math=False)
    return figure


def _panel(axes: Any, rows: Sequence[Estimate], label: str, tolerance: float) -> None:
    rows = [row for row in rows if math.isfinite(row.margin)]
    if not rows:
        axes.set_axis_off()
        return
    axes.axhspan(-tolerance, tolerance, color="tab:green", alpha=0.25, linewidth=0)
    axes.axhline(0, color="gray", linewidth=0.5)
    means, margins = [row.mean_change for row in rows], [row.margin for row in rows]
    names = [row.group.replace(" ", "\n", 1) for row in rows]
    axes.errorbar(names, means, margins, fmt="o", capsize=4)
    axes.set(xlabel=label, xlim=(-0.5, len(rows) - 0.5))
