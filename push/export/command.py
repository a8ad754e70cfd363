"""The `push export` command. It imports the engine itself, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from push.errors import PushError
from push.formulas.formats import FORMATS, check_format, print_text
from push.plumbing.commands import Imports
from push.plumbing.files import read_standard_input


def export(
    file: Annotated[
        Path | None,
        typer.Argument(help="The file that holds the program. Give - to read standard input."),
    ] = None,
    text: Annotated[
        str | None, typer.Option("-e", help="Export this text as the program, in place of a file.")
    ] = None,
    to: Annotated[
        str, typer.Option(metavar="FORMAT", help=f"Write this format: {', '.join(FORMATS)}.")
    ] = "python",
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input",
            metavar="[NAME=]TYPE",
            help="Give the type of in1, such as float or width=float. Repeat the flag for in2, in3 "
            "and so on. By default a saved program's header gives them. With --to html, give "
            "each input's value and not its type.",
        ),
    ] = None,
    outputs: Annotated[
        list[str] | None,
        typer.Option(
            "--output",
            metavar="PLACE",
            help="Return the top of this stack, a register or the printed text. Repeat the flag "
            "for several. By default a saved program's header decides, or else it is integer.",
        ),
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Equal Push on every input, limits included.")
    ] = False,
    dialect: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Read code as push1, push3 or clojush. By default the code decides.",
        ),
    ] = None,
    imports: Imports = None,
) -> None:
    """Print a program as Python, a formula, a picture or a page that steps through its run.

    A saved program brings its dialect, its options, and its columns' names and types.
    """
    if (file is None) == (text is None):
        raise PushError("give a program: either a FILE or -e TEXT")
    check_format(to)
    from push.saving.program_file import load, loads

    if file is None or str(file) == "-":
        saved = loads(read_standard_input() if text is None else text, dialect)
    else:
        saved = load(file, dialect)
    if exact and to != "python":
        raise PushError("--exact goes with --to python")
    if to == "svg":
        return print_text(saved.program.to_svg())
    if to == "html":
        return print_text(_page(saved, inputs or []))
    from push.formulas.saved import translated_file

    keywords = saved_keywords(saved.options, saved.extras) | {"exact": exact}
    if inputs:
        named = [given.rpartition("=") for given in inputs]
        keywords["inputs"] = [kind for _, _, kind in named]
        keywords["names"] = [name or f"in{at}" for at, (name, _, _) in enumerate(named, 1)]
    if outputs:
        keywords["output"] = outputs
    if "inputs" not in keywords:
        _check_needs_no_inputs(saved)
    print_text(getattr(translated_file(saved.program, keywords, saved.extras), to)())


def _page(saved: Any, literals: list[str]) -> str:
    from push.debugger.recording import to_html
    from push.dialects.inputs import read_inputs

    if not literals and saved.extras.get("inputs"):
        raise PushError("the page shows one run, so give each input's value, as in --input 3")
    values = read_inputs(literals, saved.program.dialect, saved.extras)
    return to_html(saved.program, values, seed=0, **saved.options)


def _check_needs_no_inputs(saved: Any) -> None:
    from push.dialects import dialect_named

    dialect = dialect_named(saved.program.dialect)
    advice = "give each one's type, as in --input integer"
    if {*saved.program.nodes["op"].tolist()} & {*dialect.input_opcodes()}:
        raise PushError(f"the program reads inputs, so {advice}")
    if dialect.options(**saved.options).push_inputs:
        print(
            f"note: this export takes no inputs. If the program has any, {advice}.", file=sys.stderr
        )


def saved_keywords(options: dict[str, Any], extras: dict[str, Any]) -> dict[str, Any]:
    """Return the keywords of `push.to_python` that a saved program's header gives.

    A model that lists what it relies on gives no answer for any other undefined operation, which is
    what strict arithmetic does.
    """
    keywords = {**options}
    for field, keyword in (("inputs", "inputs"), ("outputs", "output"), ("relies_on", "relies_on")):
        if extras.get(field) is not None:
            keywords[keyword] = extras[field]
    if "relies_on" in keywords and keywords.get("arithmetic") == "plain":
        keywords["arithmetic"] = "strict"
    return keywords
