"""Making the runs of a plan, and the outcome: its rows, tables and curves."""

import math
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from push.errors import PushError
from pushgp.core.stored_data import blaming
from pushgp.studies import tables
from pushgp.studies.comparisons import comparison_columns
from pushgp.studies.folders.best_files import RESULT
from pushgp.studies.folders.finished import is_final, records_to_show, stored_records
from pushgp.studies.folders.folder import FilePath, Folder
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.folders.record import Record, curves_of
from pushgp.studies.labels import baseline_labels, baselines
from pushgp.studies.layout import Layout, Row, import_layout
from pushgp.studies.metric_columns import metric_column, metric_curves, metric_plot
from pushgp.studies.running.batch import Batch, Watcher
from pushgp.studies.running.observers import LOG
from pushgp.studies.running.pools import Cluster, Threads, pool_for


@dataclass(frozen=True, eq=False)
class Outcome:
    """A study's finished runs. It prints as Markdown tables."""

    plan: StudyPlan = field(repr=False)
    records: list[Record] = field(repr=False)

    @classmethod
    def read(cls, path: FilePath) -> "Outcome":
        """Return what a folder holds so far. None of the user's code is imported."""
        folder = Folder(path)
        plan = folder.manifest().plan
        if plan.kind == "run":
            records = folder.lines(RESULT, Record.from_dict)[:1]
            with blaming(folder.path / LOG):
                records = [replace(r, curves=curves_of(folder.lines(LOG, dict))) for r in records]
        else:
            records = records_to_show(plan, stored_records(plan, folder))
        outcome = cls(plan, records)
        with blaming(f"a file in {folder.path}"):
            str(outcome), outcome.table()  # Only the layout knows all that it needs of the files.
        return outcome

    def compared_with(self, baseline: Any) -> "Outcome":
        """Return the same runs, compared with another row. `baseline` is as `Study` takes it."""
        chosen = baseline_labels(baseline, [cell.labels for cell in self.plan.cells])
        return Outcome(replace(self.plan, baseline=chosen), self.records)

    @cached_property
    def rows(self) -> list[Row]:
        """The rows that have a finished run."""
        rows = [Row(cell.labels, cell.resolved, []) for cell in self.plan.cells]
        for record in self.records:
            rows[record.number % len(rows)].records.append(record)
        return [row for row in rows if row.records]

    @cached_property
    def layout(self) -> Layout:
        """The plan's layout, with the metrics that the runs recorded and the comparisons."""
        layout = import_layout(self.plan.layout)
        metrics = metric_curves(self.rows)
        columns = [*layout.columns, *map(metric_column, metrics)]
        chosen = baselines(self.plan.baseline, [cell.labels for cell in self.plan.cells])
        return replace(
            layout,
            columns=columns + comparison_columns(columns, self.rows, chosen),
            plots=[*layout.plots, *map(metric_plot, metrics)],
            notes=[*self._note_on_limits(), *layout.notes],
        )

    def table(self) -> list[dict[str, Any]]:
        """Return each row's labels and figures. `--json` prints this, and a data frame takes it."""
        return [tables.figures(self.layout, row) for row in self.rows]

    def runs(self) -> list[dict[str, Any]]:
        """Return each run's labels and result, for `pandas.DataFrame`."""
        return [self.plan.cell(record.number).labels | record.summary for record in self.records]

    def curves(self) -> dict[str, list[Any]]:
        """Return columns for `pandas.DataFrame`, with a line for each generation of each run.

        They are the row's labels, `seed`, `generation`, and every curve, with NaN where a run
        lacks one.
        """
        names = dict.fromkeys(name for record in self.records for name in record.curves)
        columns: dict[str, list[Any]] = {}
        for record in self.records:
            length = max(map(len, record.curves.values()), default=0)
            labels = self.plan.cell(record.number).labels | {"seed": record.summary["seed"]}
            own = {name: [value] * length for name, value in labels.items()}
            own["generation"] = list(range(length))
            for name in names:
                curve = record.curves.get(name)
                own.setdefault(name, [math.nan] * length if curve is None else curve.tolist())
            for name, values in own.items():
                columns.setdefault(name, []).extend(values)
        return columns

    def files(self) -> dict[str, str]:
        """Return the text of each table that a folder keeps."""
        return {
            "table.csv": tables.as_csv(self.table()),
            "table.md": str(self),
            "runs.csv": tables.as_csv(self.runs()),
        }

    def __str__(self) -> str:
        return tables.as_markdown(self.layout, self.rows)

    _repr_markdown_ = __str__

    def _note_on_limits(self) -> list[str]:
        earlier = sum(not is_final(self.plan, record) for record in self.records)
        if self.plan.kind == "run" or not earlier:
            return []
        return [
            f"The limit on generations has changed, and {earlier:,} of the {len(self.records):,} "
            "runs are shown as they ended under an earlier one. Resume the folder to bring them "
            "all to the same limit before you compare rows."
        ]


def run_study(
    plan: StudyPlan,
    out: FilePath | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    watch: Watcher | None = None,
) -> Outcome:
    """Make a plan's runs, and keep them in the new folder `out` if that is given."""
    folder = None if out is None else Folder(out)
    with (
        closing(pool_for(plan, workers, cluster)) as pool,
        folder.created(plan) if folder else nullcontext(),
    ):
        return resume_study(plan, folder, pool, watch)


def resume_study(
    plan: StudyPlan, folder: Folder | None, pool: Threads | Cluster, watch: Watcher | None = None
) -> Outcome:
    """Make the runs that a locked folder lacks, and write its tables."""
    outcome = Outcome(plan, Batch(plan, folder).run(pool, watch))
    if folder:
        with blaming(f"a file in {folder.path}"):
            files = outcome.files()
        folder.write(files)
    return outcome


def refuse_more_time(max_seconds: float | None) -> None:
    """Refuse a new time limit for several runs, as the finished ones keep no checkpoint to go on
    from.
    """
    if max_seconds is not None:
        raise PushError("max_seconds can be changed only for a folder that holds one run")
