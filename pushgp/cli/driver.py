"""What the commands that evolve do once their flags are read, for any system."""

import dataclasses
import json
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import typer

from push.errors import whole_number
from push.plumbing.commands import INTERRUPTED
from pushgp.cli.progress import GenerationTable, live_console
from pushgp.cli.showing import show_result, show_summary, show_tables
from pushgp.core.loop import Loop
from pushgp.studies.folders.folder import Folder
from pushgp.studies.folders.manifest import versions
from pushgp.studies.folders.plan import MAX_RUNS, PUSHGP, STANDARD, StudyPlan
from pushgp.studies.folders.record import Record
from pushgp.studies.layout import import_layout
from pushgp.studies.outcome import Outcome, refuse_more_time, resume_study, run_study
from pushgp.studies.running import single
from pushgp.studies.running.batch import Watcher
from pushgp.studies.running.observers import save_result_so_far
from pushgp.studies.running.pools import pool_for
from pushgp.studies.running.progress import progress_bar
from pushgp.studies.study import Study


@dataclasses.dataclass(frozen=True)
class Driver:
    """The flags that say where runs are made and kept, and how they are shown."""

    out: Path | None = None
    cluster: str | None = None
    as_json: bool = False

    def evolve(
        self,
        problem: Any,
        settings: dict[str, Any],
        runs: int | None = None,
        until_solved: bool = False,
        system: str = PUSHGP,
        layout: str = STANDARD,
    ) -> None:
        """Make one run, with a line for each generation, or several with consecutive seeds."""
        runs = whole_number("runs", 1 if runs is None else runs, 1, MAX_RUNS)
        run, plan = single.start_run(system, layout, problem, settings)
        several = dataclasses.replace(plan, kind="runs", runs=runs, until_solved=until_solved)
        workers = run.settings.workers
        if self.cluster is not None or (runs > 1 and (self.out or not until_solved)):
            with self._watching(several) as watch:
                outcome = run_study(several, self.out, workers, self.cluster, watch)
            self._show(outcome)
            return
        folder = None if self.out is None else Folder(self.out)
        with folder.created(plan) if folder else nullcontext():
            for number in range(runs):
                if self._follow(several.start(number, workers) if number else run, plan, folder):
                    break

    def study(self, study: Study) -> None:
        """Make a study's runs, and show its tables."""
        plan = study.plan()
        with self._watching(plan) as watch:
            outcome = run_study(plan, self.out, study.settings.get("workers"), self.cluster, watch)
        self._show(outcome)

    def resume(
        self,
        generations: int | None = None,
        workers: int | None = None,
        max_seconds: float | None = None,
    ) -> None:
        """Go on with whatever the folder `out` holds."""
        assert self.out is not None
        folder = Folder(self.out)
        with folder.reopened(generations) as plan:
            if (before := folder.manifest().versions.get("pushgp")) != versions()["pushgp"]:
                note = f"Note: this was begun with pushgp {before}, so runs may now go differently."
                typer.echo(note, err=True)
            if plan.kind == "run":
                self._follow(
                    single.restored(plan, folder, workers, self.cluster, max_seconds), plan, folder
                )
                return
            refuse_more_time(max_seconds)
            with self._watching(plan) as watch, closing(pool_for(plan, workers, self.cluster)) as p:
                outcome = resume_study(plan, folder, p, watch)
        self._show(outcome)

    def _follow(self, run: Loop, plan: StudyPlan, folder: Folder | None) -> bool:
        """Show a run as it goes, and say whether it solved its problem."""
        layout = import_layout(plan.layout)
        try:
            with live_console() as console:
                console.out(f"{plan.name}, seed {run.settings.seed}", highlight=False)
                for line in layout.introduction(run):
                    console.out(line, highlight=False)
                table = GenerationTable(console, layout.progress)
                single.keep_in(folder, run)
                for generation in run:
                    table.add(generation)
        except KeyboardInterrupt:
            typer.echo(
                self._interrupted() + ("\nThe best so far:" if run.history else ""), err=True
            )
            if run.history:
                show_result(save_result_so_far(run, folder), layout, self.as_json)
            raise typer.Exit(INTERRUPTED) from None
        result = save_result_so_far(run, folder)
        show_result(result, layout, self.as_json)
        return result.summary()["solved"]

    @contextmanager
    def _watching(self, plan: StudyPlan) -> Iterator[Watcher]:
        """Show a progress bar and, unless it is a study, each result in the order of seeds."""
        typer.echo(f"{plan.name}: {plan.extent}", err=True)
        shown = 0
        end = 0 if plan.kind == "study" else plan.total

        def watch(records: dict[int, Record], runs_at_once: int) -> None:
            nonlocal shown, end
            bar.update(records, runs_at_once)
            while shown < end and shown in records:
                summary = records[shown].summary
                shown += 1
                end = shown if plan.until_solved and summary["solved"] else end
                with bar.paused():
                    show_summary(summary, self.as_json, among_many=True)

        try:
            with progress_bar(plan.total) as bar:
                yield watch
        except KeyboardInterrupt:
            typer.echo(self._interrupted(), err=True)
            sys.stdout.flush()
            os._exit(INTERRUPTED)  # Python would wait for each thread to end its generation.

    def _show(self, outcome: Outcome) -> None:
        if not self.as_json:
            show_tables(outcome)
        elif outcome.plan.kind == "study":
            print(*map(json.dumps, outcome.table()), sep="\n")
        if self.out:
            report = Folder(self.out).command("report")
            typer.echo(f"Saved in {self.out}. For plots: {report}", err=True)

    def _interrupted(self) -> str:
        advice = f" To go on: {Folder(self.out).command('resume')}" if self.out else ""
        return f"Interrupted.{advice}"
