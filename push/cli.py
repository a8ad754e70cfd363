"""The `push` command. The engine is imported only by what needs it."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from push.errors import PushError
from push.plumbing.commands import AsJson, Imports, Version, entry_point, new_app
from push.plumbing.files import read_standard_input

app = new_app("The Push language. With no command, the REPL.", no_args_is_help=False)
main = entry_point(app)

DialectName = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="push1, push3 or clojush; else the code's."),
]
Seed = Annotated[int | None, typer.Option(help="Fixes random instructions.")]


def _limit(help: str) -> Any:
    return typer.Option(metavar="N", help=help)  # read as a float, so that 1e6 will do


@app.callback(invoke_without_command=True)
def repl(
    context: typer.Context,
    dialect: DialectName = None,
    seed: Seed = None,
    imports: Imports = None,
    version: Version = False,
) -> None:
    if context.invoked_subcommand is None:
        from push.repl import start

        raise typer.Exit(start(dialect, seed))
    if dialect is not None or seed is not None:
        raise PushError(f"put --dialect and --seed after `{context.invoked_subcommand}`")


@app.command()
def run(
    file: Annotated[Path | None, typer.Argument(help="A program, or - for standard input.")] = None,
    text: Annotated[str | None, typer.Option("-e", help="The program itself.")] = None,
    inputs: Annotated[
        list[str] | None,
        typer.Option("--input", metavar="LITERAL", help="in1; given again, in2, and so on."),
    ] = None,
    dialect: DialectName = None,
    trace: Annotated[bool, typer.Option("--trace", help="Print a line for each step.")] = False,
    as_json: AsJson = False,
    imports: Imports = None,
    seed: Seed = None,
    push_inputs: Annotated[bool | None, typer.Option(help="Start with the inputs pushed.")] = None,
    push_code: Annotated[bool | None, typer.Option(help="Start with the program on CODE.")] = None,
    number_limit: Annotated[float | None, _limit("The largest magnitude.")] = None,
    step_limit: Annotated[float | None, _limit("The most steps to run.")] = None,
    point_limit: Annotated[float | None, _limit("The largest code to build.")] = None,
    depth_limit: Annotated[float | None, _limit("The most items on a stack.")] = None,
    length_limit: Annotated[
        float | None, _limit("The longest string, vector or printed text.")
    ] = None,
    instructions: Annotated[str | None, typer.Option(help="Those that random code uses.")] = None,
) -> None:
    """Run a program and show the stacks that it leaves.

    A saved program brings its dialect and options, and flags override the options.
    """
    if (file is None) == (text is None):
        raise PushError("give a program: either a FILE or -e TEXT")
    if file and str(file).startswith("(") and not os.path.exists(file):
        raise PushError(f"there is no file {file!s:.60}; put -e before a program's text")
    flags = {
        "push_inputs": push_inputs,
        "push_code": push_code,
        "number_limit": number_limit,
        "step_limit": step_limit,
        "point_limit": point_limit,
        "depth_limit": depth_limit,
        "length_limit": length_limit,
        "instructions": instructions,
    }
    from push.debugger.report import show_run
    from push.dialects.inputs import read_inputs
    from push.saving.program_file import load, loads

    if file is None or str(file) == "-":
        saved = loads(read_standard_input() if text is None else text, dialect)
    else:
        saved = load(file, dialect)
    options = saved.options | {name: value for name, value in flags.items() if value is not None}
    values = read_inputs(inputs or (), saved.program.dialect, saved.extras.get("inputs"))
    show_run(saved.program, values, trace, as_json, not saved.has_header, seed=seed, **options)


@app.command("instructions")
def show_instructions(
    topic: Annotated[
        str | None, typer.Argument(help="An instruction, an operation or a type.")
    ] = None,
    dialect: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="By default all, or the first that has the topic."),
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="The whole reference.")] = False,
    imports: Imports = None,
) -> None:
    """List the instructions, or explain one."""
    from push.debugger import reference
    from push.dialects import DIALECTS, dialect_named

    chosen = list(DIALECTS.values()) if dialect is None else [dialect_named(dialect)]
    if markdown:
        print(reference.markdown())
    elif topic is not None:
        print(reference.describe(topic, dialect and chosen[0].name))
    else:
        print("\n\n".join(f"{each.name}:\n{reference.listing(each)}" for each in chosen))
