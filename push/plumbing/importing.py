"""Users' code by name, `module:name`, which is how it is stored and shipped."""

import importlib
import os
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from push.errors import PushError


def import_module(name: str) -> ModuleType:
    """Import a module by its name, looking in the working folder too, or by its `.py` path."""
    folder, module = os.getcwd(), name
    if name.endswith(".py"):
        folder, module = str(Path(name).resolve().parent), Path(name).stem
        if not os.path.isfile(name):
            raise PushError(f"cannot import {name}: there is no such file")
    if folder not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
    try:
        found = importlib.import_module(module)
    except PushError:
        raise
    except SystemExit:
        raise PushError(
            f'cannot import {name}: it exits; put its own work under `if __name__ == "__main__":`'
        ) from None
    except Exception as error:
        raise PushError(f"cannot import {name}: {type(error).__name__}: {error}") from error
    meant, source = Path(folder, f"{module}.py"), getattr(found, "__file__", None)
    if meant.is_file() and (source is None or Path(source).resolve() != meant.resolve()):
        raise PushError(
            f"cannot import {meant}: the name {module} already means "
            f"{source or 'a part of Python'}; rename your file"
        )
    return found


def import_name(reference: str) -> Any:
    """The object that `module:name` names."""
    module, _, name = reference.rpartition(":")
    if not module or not name:
        raise PushError(f"{reference!r} is not of the form module:name")
    try:
        return reduce(getattr, name.split("."), import_module(module))
    except AttributeError:
        raise PushError(f"{module} has no `{name}`") from None


def reference_to(function: Callable[..., Any]) -> str:
    """The `module:name` of a function. A script counts as the module of its file's name."""
    module = function.__module__
    if module in ("__main__", "__mp_main__"):
        module = Path(getattr(sys.modules[module], "__file__", module)).stem
    return f"{module}:{function.__qualname__}"
