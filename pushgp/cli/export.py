"""`pushgp export`, which serves the folders of `cgp` too."""

from typing import Annotated

import typer

from push.errors import PushError, whole_number
from push.formulas.formats import FORMATS, check_format, print_text
from push.plumbing.commands import Imports
from pushgp.cli.folders import Directory


def export(
    directory: Directory,
    to: Annotated[
        str, typer.Option(metavar="FORMAT", help=f"Write this format: {', '.join(FORMATS)}.")
    ] = "python",
    case: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="With --to html, step through this training case and not the first."
        ),
    ] = None,
    imports: Imports = None,
) -> None:
    """Print a folder's best program as Python, a formula, a picture or a web page.

    The Python and the formulas are first checked against the engine, on the run's training cases.
    """
    check_format(to)
    if case is not None and to != "html":
        raise PushError("--case goes with --to html")
    from push.debugger.recording import to_html
    from push.language.program import Program
    from pushgp.core.exporting import tree_page
    from pushgp.studies.folders.exports import best_in
    from pushgp.studies.folders.folder import Folder

    best = best_in(Folder(directory))
    if to == "svg":
        print_text(best.program.to_svg())
    elif to != "html":
        print_text(getattr(best.translation(), to)())
    elif isinstance(best.program, Program):
        number = whole_number("--case", 1 if case is None else case, 1, max(best.cases, 1))
        (inputs,) = best.inputs_of([number - 1])
        print_text(to_html(best.program, inputs, seed=0, **best.options))
    elif case is None:
        print_text(tree_page(best))
    else:
        raise PushError("a tree has no steps to show for a case, so leave out --case")
