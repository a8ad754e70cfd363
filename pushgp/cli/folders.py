"""`pushgp resume` and `pushgp report`, which serve the folders of `cgp` too."""

from pathlib import Path
from typing import Annotated

import typer

from push.plumbing.commands import AsJson, Imports
from pushgp.cli.flags import Cluster

Directory = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that --out made.")]
Generations = Annotated[
    int | None,
    typer.Option(metavar="N", help="Set the limit on generations to N in all, not to N more."),
]
MaxSeconds = Annotated[
    float | None,
    typer.Option(metavar="N", help="Set the time limit of a single run to N seconds in all."),
]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Use this many cores. All are used if left out.")
]
Baseline = Annotated[
    str | None,
    typer.Option(
        metavar="ROW",
        help="Compare the other rows of each problem with this one, in place of the first. Give "
        "a variant's name, a value that is varied, or labels such as mutation=fair,max_size=50.",
    ),
]


def resume(
    directory: Directory,
    generations: Generations = None,
    max_seconds: MaxSeconds = None,
    workers: Workers = None,
    cluster: Cluster = None,
    imports: Imports = None,
    as_json: AsJson = False,
) -> None:
    """Go on with a run or a study that was stopped, or take a finished one further.

    If the runs use your own code, name its modules with --import. Nothing else is imported.
    """
    from pushgp.cli.driver import Driver

    Driver(directory, cluster, as_json).resume(generations, workers, max_seconds)


def report(directory: Directory, baseline: Baseline = None) -> None:
    """Write DIR/report.html, which is one page of tables and plots."""
    from pushgp.studies.report import report

    print(report(directory, baseline))
