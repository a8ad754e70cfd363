"""What a fairness check found."""

import math
from dataclasses import dataclass, fields
from typing import Any

from pushgp.testing.estimates import FAIR, INCONCLUSIVE, UNFAIR, Estimate


def joint_verdict(groups: tuple[Estimate, ...], tolerance: float) -> str:
    """Give "fair" if every group is fair, and "unfair" if any group is unfair."""
    verdicts = {group.verdict(tolerance) for group in groups}
    return UNFAIR if UNFAIR in verdicts else INCONCLUSIVE if INCONCLUSIVE in verdicts else FAIR


@dataclass(frozen=True, repr=False)
class Report:
    """What a fairness check found. Printing it shows its tables.

    A change is the child's size minus its first parent's.
    """

    operator: str
    parents: str  # which were drawn
    tolerance: float
    error_rate: float
    seed: int
    groups: tuple[Estimate, ...]  # what the verdict rests on: all calls, then two kinds of parent
    by_parent_size: tuple[Estimate, ...]
    by_subtree_size: tuple[Estimate, ...]  # empty for genomes

    @property
    def verdict(self) -> str:
        """`fair`, `unfair`, or `inconclusive` when the calls ran out first."""
        return joint_verdict(self.groups, self.tolerance)

    @property
    def fair(self) -> bool:
        """Whether the verdict is `fair`."""
        return self.verdict == FAIR

    @property
    def mean_change(self) -> float:
        """The mean of the child's size minus its first parent's, over all the calls."""
        return self.groups[0].mean_change

    @property
    def interval(self) -> tuple[float, float]:
        """The confidence interval of `mean_change`."""
        return self.groups[0].interval

    @property
    def calls(self) -> int:
        """The number of times that the operator was called."""
        return self.groups[0].calls

    def summary(self) -> dict[str, Any]:
        """Give the report as plain JSON values."""
        names = ["operator", "verdict", "fair", *(field.name for field in fields(self))]
        plain = {name: getattr(self, name) for name in names}
        for name in ("groups", "by_parent_size", "by_subtree_size"):
            plain[name] = [{"group": row.group, **_plain(row)} for row in plain[name]]
        return plain | _plain(self.groups[0])

    def __repr__(self) -> str:
        level = f"tolerance {self.tolerance:g} points a child, error rate {self.error_rate:g}"
        lines = [
            f"{self.operator}: {self.verdict} ({level}, seed {self.seed})",
            f"Parents: {self.parents}",
            f"  {'':28}{'calls':>10}{'mean change':>13}  interval",
            *(f"{_row(row.group, row):76}{row.verdict(self.tolerance)}" for row in self.groups),
            *(_row(f"parent size {row.group}", row) for row in self.by_parent_size),
            *(_row(f"subtree size {row.group}", row) for row in self.by_subtree_size),
        ]
        if self.verdict == INCONCLUSIVE:
            lines.append("To decide, allow more calls or a wider tolerance.")
        return "\n".join(lines)


def _plain(row: Estimate) -> dict[str, Any]:
    interval = list(row.interval) if math.isfinite(row.margin) else None
    return {"calls": row.calls, "mean_change": row.mean_change, "interval": interval}


def _row(label: str, row: Estimate) -> str:
    known = math.isfinite(row.margin)
    interval = "{:+.3f} to {:+.3f}".format(*row.interval) if known else "too few calls"
    return f"  {label:28}{row.calls:>10,}{row.mean_change:>+13.3f}  {interval}"
