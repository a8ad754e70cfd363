"""`pushgp resume` and `pushgp report`, which serve the folders of `cgp` too."""

from pathlib import Path
from typing import Annotated

import typer

from push.plumbing.commands import AsJson, Imports
from pushgp.cli.flags import Cluster

Directory = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that --out made.")]


def resume(
    directory: Directory,
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="Raise the limit on generations to N in all.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Cores to use. All if left out.")
    ] = None,
    cluster: Cluster = None,
    imports: Imports = None,
    as_json: AsJson = False,
) -> None:
    """Go on with a run or a study that was stopped, or take a finished one further."""
    from pushgp.cli.driver import Performer

    Performer(directory, cluster, as_json).resume(generations, workers)


def report(directory: Directory) -> None:
    """Write DIR/report.html: one page of tables and plots."""
    from pushgp.studies.report import report

    print(report(directory))
