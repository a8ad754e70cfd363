"""`cgp study`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cgp.constraints.rules import loaded
from cgp.settings import Settings
from cgp.studies import RUN, STANDARD, STUDIES
from push.errors import PushError, unknown
from push.plumbing.commands import AsJson
from push.plumbing.importing import import_name
from pushgp.cli.flags import Cluster, Out, Problems, Runs, with_settings


@with_settings(Settings)
def study(
    name: Annotated[
        str, typer.Argument(metavar="STUDY", help=f"{', '.join(STUDIES)}, or a TOML file.")
    ],
    settings: dict[str, Any],
    problems: Problems = None,
    runs: Runs = None,
    iterations: Annotated[int | None, typer.Option(metavar="N", help="For the ace study.")] = None,
    out: Out = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Run a grid of problems, settings and seeds, and print its tables."""
    from cgp.studies.multiplexer import constraints_study
    from pushgp.cli.driver import Performer
    from pushgp.studies.study import Study

    if name.lower() == "constraints" and problems:
        if len(problems) > 1 or not problems[0].lower().endswith("-multiplexer"):
            raise PushError("the constraints study takes one problem, a multiplexer")
        chosen = constraints_study(problems[0])
    elif name.lower() in STUDIES:
        chosen = import_name(STUDIES[name.lower()])
    elif Path(name).suffix or Path(name).is_file():
        chosen = Study.from_toml(name, system=RUN, layout=STANDARD)
    else:
        raise unknown("study", name, [*STUDIES, "a TOML file"])
    settings = loaded(settings) | {"iterations": iterations}
    Performer(out, cluster, as_json).study(chosen, settings, runs, problems)
