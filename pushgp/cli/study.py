"""`pushgp study`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from push.errors import unknown
from push.plumbing.commands import AsJson, Imports
from push.plumbing.importing import import_name
from pushgp.cli.flags import Cluster, Out, Problems, Runs, with_settings
from pushgp.settings import Settings

STUDIES = {"size-fair": "pushgp.studies.size_fair:STUDY"}


@with_settings(Settings)
def study(
    name: Annotated[
        str, typer.Argument(metavar="STUDY", help=f"{', '.join(STUDIES)}, or a TOML file.")
    ],
    settings: dict[str, Any],
    problems: Problems = None,
    runs: Runs = None,
    out: Out = None,
    cluster: Cluster = None,
    imports: Imports = None,
    as_json: AsJson = False,
) -> None:
    """Run a grid of problems, settings and seeds, and print its tables."""
    from pushgp.cli.driver import Performer
    from pushgp.studies.study import Study

    if name.lower() in STUDIES:
        chosen = import_name(STUDIES[name.lower()])
    elif Path(name).suffix or Path(name).is_file():
        chosen = Study.from_toml(name)
    else:
        raise unknown("study", name, [*STUDIES, "a TOML file"])
    Performer(out, cluster, as_json).study(chosen, settings, runs, problems)
