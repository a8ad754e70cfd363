"""`cgp study`."""

from typing import Annotated

import typer

from cgp.cli.evolve import Functions
from cgp.settings import Settings
from cgp.studies import STUDIES
from pushgp.cli.study import study_command

Iterations = Annotated[
    int | None, typer.Option(metavar="N", help="The rounds of each experiment in the ace study.")
]

study = study_command(
    Settings, "cgp.studies.study:Study", STUDIES, functions=Functions, iterations=Iterations
)
