"""`pushgp simplify`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from push.plumbing.commands import Imports
from pushgp.cli.flags import with_settings
from pushgp.cli.tables import SheetName, Targets, Types, examples_named
from pushgp.settings import Settings

ProgramFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="The file that holds the program.")
]
ProblemOrTable = Annotated[
    str,
    typer.Argument(
        metavar="PROBLEM|TABLE",
        help="The problem or the table on whose cases the errors must stay the same.",
    ),
]


@with_settings(
    Settings,
    only=("simplification_steps", "seed", "dialect", "push_inputs", "push_code", "arithmetic"),
)
def simplify(
    file: ProgramFile,
    problem: ProblemOrTable,
    settings: dict[str, Any],
    target: Targets = None,
    type: Types = None,
    sheet: SheetName = None,
    imports: Imports = None,
) -> None:
    """Print a shorter program that has the same error on every case.

    A saved program runs under the limits in its header. By default, 5,000 deletions are tried.
    """
    import pushgp
    from push.saving import program_file
    from pushgp.run import as_problem

    examples = examples_named(problem, as_problem, target, type, None, sheet=sheet)
    cases = examples or as_problem(problem)  # This declares any instructions that the file needs.
    saved = program_file.load(file, settings.get("dialect"))
    limits = {name: value for name, value in saved.options.items() if name != "instructions"}
    show_simplified(saved.program, pushgp.simplify(saved.program, cases, **limits | settings))


def show_simplified(before: Any, after: Any) -> None:
    """Print a simplified program, with its change in size on standard error."""
    typer.echo(f"From size {before.size:,} to size {after.size:,}:", err=True)
    print(after)
