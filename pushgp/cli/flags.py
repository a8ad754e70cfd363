"""A flag for every setting, made from the settings class."""

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from pushgp.core.setting_fields import Configuration, read_toml, switch

Command = Callable[..., None]

_CONFIG = Annotated[
    Path | None, typer.Option(help="Read settings from this TOML file. Flags win over it.")
]

Runs = Annotated[int | None, typer.Option(metavar="N", help="Make N runs, with consecutive seeds.")]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep results and checkpoints in this new folder."),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Send the runs to the Dask scheduler at this address, or in this scheduler file.",
    ),
]
Problems = Annotated[
    list[str] | None,
    typer.Option("--problem", metavar="P", help="Study this problem instead. It may be repeated."),
]
UntilSolved = Annotated[
    bool, typer.Option("--until-solved", help="With --runs, stop after the first solved run.")
]


def with_settings(
    kind: type[Configuration], only: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Give a command `--config` and a flag for each setting, or for `only` those named.

    Its `settings` parameter gets those that the user gave. The file may also give any of the
    command's own options whose default is `None`, such as `runs`.
    """
    names = [name for name in kind.fields() if name in only or not only]
    headings = kind.headings()

    def decorate(command: Command) -> Command:
        own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]

        @functools.wraps(command)
        def run(config: Path | None, **arguments: Any) -> None:
            settings = read_toml(config)
            # `--import` does its work while flags are read, so a file cannot give it.
            for name in (p.name for p in own if p.default is None and p.name != "imports"):
                from_file = settings.pop(name, None)
                arguments[name] = from_file if arguments[name] is None else arguments[name]
            flags = {name: arguments.pop(name) for name in names}
            if flags.get("initial"):
                flags["initial"] = [
                    Path(text) if os.path.isfile(text) else text for text in flags["initial"]
                ]
            settings |= {name: value for name, value in flags.items() if value not in (None, [])}
            command(settings=settings, **arguments)

        added = [
            _parameter("config", _CONFIG),
            *(_flag(kind.fields()[name], headings[name]) for name in names),
        ]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return run

    return decorate


def _flag(field: dataclasses.Field[Any], heading: str) -> inspect.Parameter:
    """Make the command's parameter for one setting."""
    ends = field.default if isinstance(field.default, tuple) else [field.default]  # as in 2-6
    default = "" if field.default is None else f" Default: {'-'.join(map(str, ends)).lower()}."
    kind: Any = (
        bool if field.metadata["read"] is switch else list[str] if field.metadata["many"] else str
    )
    metavar = None if kind is bool else "N" if field.type in (int, int | None) else "VALUE"
    option = typer.Option(
        help=field.metadata["help"] + default, metavar=metavar, rich_help_panel=heading
    )
    return _parameter(field.name, Annotated[kind | None, option])


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
