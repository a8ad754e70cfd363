"""The `push` command. Each subcommand imports the engine itself, so that `--help` is quick."""

import importlib
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from push.errors import PushError
from push.export.command import export
from push.plumbing.commands import AsJson, Imports, Version, entry_point, new_app
from push.plumbing.files import read_standard_input
from push.plumbing.workers import count_workers

app = new_app("Run Push programs. With no command, this starts the REPL.", no_args_is_help=False)
main = entry_point(app)

# Each of these has a `jobs(dialects)`. They are named here since `push` does not depend on them.
_PRECOMPILING = ("pushgp.cli.precompiling", "cgp.cli.precompiling")

DialectName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Read code as push1, push3, clojush or propeller. By default the code decides.",
    ),
]
Seed = Annotated[
    int | None, typer.Option(help="Make random instructions give the same results every time.")
]


def _limit(help: str) -> Any:
    return typer.Option(metavar="N", help=help)  # A limit is read as a float, so 1e6 will do.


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
    file: Annotated[
        Path | None,
        typer.Argument(help="The file that holds the program. Give - to read standard input."),
    ] = None,
    text: Annotated[
        str | None, typer.Option("-e", help="Run this text as the program, in place of a file.")
    ] = None,
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input",
            metavar="LITERAL",
            help="Give the value of in1. Repeat the flag for in2, in3 and so on.",
        ),
    ] = None,
    dialect: DialectName = None,
    trace: Annotated[bool, typer.Option("--trace", help="Print a line for each step.")] = False,
    as_json: AsJson = False,
    imports: Imports = None,
    seed: Seed = None,
    push_inputs: Annotated[
        bool | None, typer.Option(help="Start with the inputs already on their stacks.")
    ] = None,
    push_code: Annotated[
        bool | None, typer.Option(help="Start with a copy of the program on the CODE stack.")
    ] = None,
    number_limit: Annotated[
        float | None, _limit("Clamp each computed number to this magnitude.")
    ] = None,
    step_limit: Annotated[float | None, _limit("Stop the program after this many steps.")] = None,
    point_limit: Annotated[
        float | None, _limit("Build no code that has more points than this.")
    ] = None,
    depth_limit: Annotated[
        float | None, _limit("Let each stack hold at most this many items.")
    ] = None,
    length_limit: Annotated[
        float | None, _limit("Build no string, vector or printed text that is longer than this.")
    ] = None,
    instructions: Annotated[
        str | None,
        typer.Option(
            help="Make random code from these instructions only, with blanks between them."
        ),
    ] = None,
    arithmetic: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Give plain for ordinary 64-bit integers and floats in place of the dialect's "
            "rules. Give strict to also treat an overflow or an undefined operation as no answer.",
        ),
    ] = None,
) -> None:
    """Run a program and show the stacks that it leaves.

    A saved program brings its dialect and options, and flags override those options.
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
        "arithmetic": arithmetic,
    }
    from push.debugger.report import show_run
    from push.dialects.inputs import read_inputs
    from push.saving.program_file import load, loads

    if file is None or str(file) == "-":
        saved = loads(read_standard_input() if text is None else text, dialect)
    else:
        saved = load(file, dialect)
    options = saved.options | {name: value for name, value in flags.items() if value is not None}
    values = read_inputs(inputs or (), saved.program.dialect, saved.extras)
    show_run(saved.program, values, trace, as_json, not saved.has_header, seed=seed, **options)


app.command()(export)


@app.command("instructions")
def show_instructions(
    topic: Annotated[
        str | None,
        typer.Argument(
            help="Explain this instruction (integer_add), operation (yank) or type (boolean)."
        ),
    ] = None,
    dialect: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Look in this dialect first, or list only its instructions."
        ),
    ] = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the whole reference as a Markdown page.")
    ] = False,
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


@app.command("compile")
def compile_ahead(
    dialects: Annotated[
        list[str] | None,
        typer.Option(
            "--dialect",
            metavar="NAME",
            help="Compile only this dialect's instructions. Repeat the flag for several.",
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Use this many cores. By default all are used.")
    ] = None,
    imports: Imports = None,
) -> None:
    """Fill the cache of compiled code ahead of time, for an image or a cluster.

    This covers Push, PushGP and Constrained GP. Set NUMBA_CACHE_DIR to choose the folder.
    """
    from push.debugger import precompiling
    from push.dialects import DIALECTS, dialect_named
    from push.native.cache import cache_folders, writable_folder
    from push.native.parallel import compile_all

    cores = count_workers(workers)
    names = [dialect_named(name).name for name in dialects or DIALECTS]
    if not (folder := writable_folder()):
        tried = " or ".join(map(str, cache_folders()))
        raise PushError(f"cannot write to {tried}; set NUMBA_CACHE_DIR to a folder of your own")
    sources = [*map(importlib.import_module, _PRECOMPILING), precompiling]
    compile_all([job for source in sources for job in source.jobs(names)], cores)
    print(f"The compiled code for {', '.join(names)}, PushGP and CGP is in {folder}.")
