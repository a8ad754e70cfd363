"""A table as users name it: its path and its options, from flags, keywords or a TOML file."""

import os
import re
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from push.errors import PushError, unknown

if TYPE_CHECKING:
    from pushgp.learn.examples import Examples


def is_table(problem: Any) -> bool:
    """Tell whether it is a file's path, and not a problem, a problem's name or `module:name`."""
    if not isinstance(problem, str):
        return isinstance(problem, os.PathLike)
    is_file = os.path.exists(problem) and not os.path.isdir(problem)
    is_reference = re.search(r":[\w.]+$", problem)
    return is_file or (not is_reference and bool({".", "/", os.sep} & set(problem)))


def examples_in(
    path: Any, target: Any = None, type: Any = None, **further: Any
) -> "tuple[Examples, tuple[str, ...]]":
    """Read a table's examples, with the options spelt as their flags are."""
    from pushgp.learn.examples import read_examples

    return read_examples(path, _listed(target), column_types(type), **further)


def column_types(given: Any) -> dict[str, str]:
    """Return each column's type from `--type` flags, or from the keyword that stands for them."""
    chosen: dict[str, str] = {}
    for entry in _listed(given):
        column, equals, kind = entry.rpartition("=")
        if not equals:
            raise PushError(f"--type takes COLUMN=TYPE, such as zip=string, not {entry!r}")
        if chosen.setdefault(column, kind) != kind:
            raise PushError(f"--type gives column {column!r} two types")
    return chosen


def take_examples(path: Any, given: dict[str, Any], *further: str) -> "Examples":
    """Read a table for a Python caller. Its options leave `given`; its notes become warnings."""
    names = "target", "type", "test", "sheet", *further
    options = {name: given.pop(name, None) for name in names}
    if plurals := sorted({"targets", "types"} & given.keys()):  # as `read_table` spells them
        raise unknown("setting", plurals[0], options)
    examples, notes = examples_in(path, **options)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return examples


def _listed(given: Any) -> list[str]:
    """List a flag's values. A keyword or a TOML file may give just one, or a table of them."""
    if isinstance(given, Mapping):
        return [f"{name}={value}" for name, value in given.items()]
    several = isinstance(given, list | tuple)
    return [] if given is None else [*map(str, given if several else [given])]
