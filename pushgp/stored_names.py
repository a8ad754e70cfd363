"""The stable names by which run folders and clusters refer to our code.

A name never changes once it is released, so the code behind it is free to move. Each package
gives its own names through the entry point `pushgp.stored_names`, which is how this package opens
the folders of `cgp` without importing it.
"""

from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from push.errors import PushError

NAMES = {
    "pushgp/run": "pushgp.representation:Run",
    "pushgp/table-run": "pushgp.learn.choice:PushLearner",
    "pushgp/layout/standard": "pushgp.studies.standard:LAYOUT",
    "pushgp/layout/size-fair": "pushgp.studies.size_fair:LAYOUT",
    "pushgp/layout/table": "pushgp.studies.table_layout:LAYOUT",
    "pushgp/data/problem": "pushgp.problems.problem:Problem",
    "pushgp/data/examples": "pushgp.learn.examples:Examples",
    "pushgp/data/column": "pushgp.tables.table:Column",
}


def find_stored(name: str) -> Any:
    """The class, function or value that a stable name stands for."""
    if name not in (names := _names_of(name.partition("/")[0])):
        raise PushError(f"{name!r} is not part of pushgp")
    return resolve_name(names[name])


def stored_name_of(kind: type) -> str:
    """The stable name of one of our classes."""
    path = f"{kind.__module__}:{kind.__qualname__}"
    for name, known in _names_of(path.partition(".")[0]).items():
        if known == path:
            return name
    raise PushError(f"{path!r} is not part of pushgp")


@cache
def _names_of(package: str) -> dict[str, str]:
    if package == __package__:
        return NAMES
    found = entry_points(group="pushgp.stored_names", name=package)
    return {name: path for entry in found for name, path in entry.load().items()}
