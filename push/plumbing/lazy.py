"""Public names that import their module on first use, so that `--help` need not wait for Numba."""

import importlib
import sys
from collections.abc import Callable
from typing import Any


def lazy_names(package: str, names: dict[str, list[str]]) -> Callable[[str], Any]:
    """A package's `__getattr__`, from each of its modules' public names."""
    homes = {name: module for module, members in names.items() for name in members}
    found = vars(sys.modules[package])
    found["__dir__"] = lambda: sorted({*found, *found.get("__all__", ())})  # for completion

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found[name] = getattr(importlib.import_module(f"{package}.{homes[name]}"), name)
        return found[name]

    return find
