"""`pushgp predict`, which serves the folders of `cgp` too."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from push.errors import PushError
from push.plumbing.commands import Imports

_FROM = "A folder that `evolve TABLE --out` made, or the program saved in it."


def predict(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help=_FROM)],
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="Rows with the same inputs.")],
    imports: Imports = None,
) -> None:
    """Print the table as CSV, with a `predicted_` column for each target.

    Columns are matched by name. Where the program gives no answer, the cell is empty.
    """
    import numpy as np

    from pushgp.learn.loading import load
    from pushgp.tables import read_inputs

    if table.is_dir():
        raise PushError(f"{table} is a folder; give the run's folder first, and then the table")
    model = load(directory)
    rows = read_inputs(table, model.inputs)
    answers = model.answers([column.values for column in rows.inputs])
    for note in (*rows.notes, *model.notes):
        typer.echo(f"Note: {note}", err=True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    named = dict(zip((f"predicted_{name}" for name in model.targets), answers, strict=True))
    rows.write_csv(sys.stdout, named)
    for name, column in named.items():
        if len(empty := np.flatnonzero(np.ma.getmaskarray(column))):
            typer.echo(
                f"Note: no answer for {len(empty):,} of {len(rows):,} rows, where {name!r} is "
                f"empty. The first is {rows.place(empty[0])}",
                err=True,
            )
