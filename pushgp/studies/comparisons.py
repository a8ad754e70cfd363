"""The columns that compare each row of a study with the baseline row of its problem."""

from collections.abc import Mapping, Sequence

from pushgp.studies.labels import Labels
from pushgp.studies.layout import MISSING, Column, Row
from pushgp.studies.significance import holm

LEAST_RUNS = 2  # A row with fewer values than this is not tested.

_NOTE = (
    "Each p-value compares a row with the baseline row of its problem, and is two-sided. Successes "
    "are compared by Fisher's exact test, and other figures by the Mann-Whitney U test. Each "
    "figure's p-values are corrected by Holm's method, for all its comparisons in the study."
)


def comparison_columns(
    columns: Sequence[Column], rows: Sequence[Row], baselines: Mapping[str, Labels]
) -> list[Column]:
    """Return a column that marks the baselines, and p-values for each figure that has a test."""
    chosen = {
        row.labels["problem"]: row
        for row in rows
        if row.labels == baselines.get(row.labels["problem"])
    }
    pairs = [
        (row, baseline)
        for row in rows
        if (baseline := chosen.get(row.labels["problem"], row)) is not row
    ]
    found = [each for column in columns for each in _p_value_columns(column, pairs)]
    if not found:
        return []
    marked = set(chosen.values())
    return [Column("baseline", None, marked.__contains__), *found]


def _p_value_columns(column: Column, pairs: Sequence[tuple[Row, Row]]) -> list[Column]:
    if column.sample is None:
        return []
    uncorrected = {}
    for row, baseline in pairs:
        samples = column.sample(row), column.sample(baseline)
        if min(map(len, samples)) >= LEAST_RUNS:
            uncorrected[row] = column.test(*samples)
    if not uncorrected:
        return []
    corrected = dict(zip(uncorrected, holm([*uncorrected.values()]), strict=True))
    baselines = {baseline for row, baseline in pairs if row in corrected}

    def text(row: Row) -> str:
        if row not in corrected:
            return "baseline" if row in baselines else MISSING
        return "<0.001" if corrected[row] < 0.001 else f"{corrected[row]:.3f}"

    heading = f"p, {column.heading}"
    return [
        Column(f"{column.key}_p", heading, corrected.get, text=text, group="tests", note=_NOTE),
        Column(f"{column.key}_p_uncorrected", None, uncorrected.get),
    ]
