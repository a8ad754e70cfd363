"""Users' functions that make constants. A list of atoms names one as `module:name()`."""

import itertools
from collections.abc import Callable
from typing import Any

from push.errors import PushError
from push.plumbing.importing import import_name, importing_nothing, reference_to

_given: dict[str, Callable[..., Any]] = {}


def entry_for(function: Callable[..., Any]) -> str:
    """Return the entry that stands for a function. Another of the same name gets a number."""
    named = function if hasattr(function, "__qualname__") else type(function)
    suffixes = itertools.chain([""], (f"#{number}" for number in itertools.count(2)))
    entries = (f"{reference_to(named)}{suffix}()" for suffix in suffixes)
    return next(entry for entry in entries if _given.setdefault(entry, function) == function)


def is_generator(entry: str) -> bool:
    """Tell whether an entry, without its weight, names a function."""
    return entry.endswith("()") and ":" in entry


def generator_named(entry: str) -> Callable[..., Any]:
    """Return the function that an entry names. Its module must have been imported."""
    if entry in _given:
        return _given[entry]
    with importing_nothing("the list of atoms"):
        function = import_name(entry.removesuffix("()"))
    if not callable(function):
        raise PushError(f"the atom {entry!r} does not name a function")
    return function
