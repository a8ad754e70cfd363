"""Carrying out a plan of many runs, and what comes of it."""

from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pushgp.core.validation import blaming
from pushgp.studies import tables
from pushgp.studies.folders.folder import Folder, Place
from pushgp.studies.folders.plan import Plan
from pushgp.studies.folders.record import Record, curves_of
from pushgp.studies.layout import Layout, Row, import_layout
from pushgp.studies.running.batch import Batch, Watcher, finished_runs
from pushgp.studies.running.pools import Cluster, Threads, pool_for
from pushgp.studies.running.single import LOG, RESULT


@dataclass(frozen=True, eq=False)
class Outcome:
    """A study's finished runs. It prints as Markdown tables."""

    plan: Plan = field(repr=False)
    records: list[Record] = field(repr=False)

    @classmethod
    def read(cls, path: Place) -> "Outcome":
        """What a folder holds so far. None of the user's code is imported."""
        folder = Folder(path)
        plan = folder.manifest()["plan"]
        if plan.kind == "run":
            records = folder.lines(RESULT, Record.from_dict)[:1]
            with blaming(folder.path / LOG):
                records = [replace(r, curves=curves_of(folder.lines(LOG, dict))) for r in records]
        else:
            records = [record for _, record in sorted(finished_runs(plan, folder).items())]
        outcome = cls(plan, records)
        with blaming(f"a file in {folder.path}"):
            str(outcome), outcome.table()  # only the layout knows all that it needs
        return outcome

    @property
    def layout(self) -> Layout:
        return import_layout(self.plan.layout)

    @cached_property
    def rows(self) -> list[Row]:
        """Those that have a finished run."""
        rows = [Row(cell.labels, cell.resolved, []) for cell in self.plan.cells]
        for record in self.records:
            rows[record.number % len(rows)].records.append(record)
        return [row for row in rows if row.records]

    def table(self) -> list[dict[str, Any]]:
        """Each row's labels and figures, as `--json` prints them and `pandas.DataFrame` takes."""
        return [tables.figures(self.layout, row) for row in self.rows]

    def files(self) -> dict[str, str]:
        runs = [self.plan.cell(record.number).labels | record.summary for record in self.records]
        return {
            "table.csv": tables.as_csv(self.table()),
            "table.md": str(self),
            "runs.csv": tables.as_csv(runs),
        }

    def __str__(self) -> str:
        return tables.as_markdown(self.layout, self.rows)

    _repr_markdown_ = __str__


def carry_out(
    plan: Plan,
    out: Place | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    watch: Watcher | None = None,
) -> Outcome:
    """Make a plan's runs, in a new folder if there is one."""
    folder = None if out is None else Folder(out)
    with (
        closing(pool_for(plan, workers, cluster)) as pool,
        folder.created(plan) if folder else nullcontext(),
    ):
        return carry_on(plan, folder, pool, watch)


def carry_on(
    plan: Plan, folder: Folder | None, pool: Threads | Cluster, watch: Watcher | None = None
) -> Outcome:
    """Make the runs that a locked folder lacks, and write its tables."""
    outcome = Outcome(plan, Batch(plan, folder).perform(pool, watch))
    if folder:
        with blaming(f"a file in {folder.path}"):
            files = outcome.files()
        folder.write(files)
    return outcome
