"""A flag for every setting, made from the settings class."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from pushgp.core.configuration import Configuration, read_toml, switch

Command = Callable[..., None]

_CONFIG = Annotated[Path | None, typer.Option(help="A TOML file of settings. Flags win over it.")]

Runs = Annotated[int | None, typer.Option(metavar="N", help="Runs, with consecutive seeds.")]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A new folder for results and checkpoints.")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the runs to this Dask scheduler.")
]
Problems = Annotated[
    list[str] | None,
    typer.Option("--problem", metavar="P", help="Study this problem instead. May be repeated."),
]
UntilSolved = Annotated[
    bool, typer.Option("--until-solved", help="With --runs: stop after the first solved run.")
]


def with_settings(kind: type[Configuration]) -> Callable[[Command], Command]:
    """Give a command `--config` and a flag for each setting.

    Its `settings` parameter gets those that the user gave. The file may also give any of the
    command's own options whose default is `None`, such as `runs`.
    """
    names = [field.name for field in dataclasses.fields(kind)]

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
            settings |= {name: value for name, value in flags.items() if value is not None}
            command(settings=settings, **arguments)

        added = [_parameter("config", _CONFIG), *map(_flag, dataclasses.fields(kind))]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return run

    return decorate


def _flag(field: dataclasses.Field[Any]) -> inspect.Parameter:
    ends = field.default if isinstance(field.default, tuple) else [field.default]  # as in 2-6
    default = "" if field.default is None else f" Default: {'-'.join(map(str, ends)).lower()}."
    kind = bool if field.metadata["read"] is switch else str
    metavar = None if kind is bool else "N" if field.type in (int, int | None) else "VALUE"
    option = typer.Option(help=field.metadata["help"] + default, metavar=metavar)
    return _parameter(field.name, Annotated[kind | None, option])


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
