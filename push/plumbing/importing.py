"""Finding users' code by name, as `module:name`, which is how it is stored and sent to workers."""

import importlib
import inspect
import os
import shlex
import site
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from push.errors import PushError

_OUR_PACKAGES = ("grammar", "push", "pushgp", "cgp")

_untrusted_source: ContextVar[str | None] = ContextVar("untrusted_source", default=None)
_trusted: set[str] = set()  # The modules and functions that this process's user has named.


@contextmanager
def importing_nothing(source: object) -> Iterator[None]:
    """Treat the names that are looked up in this block as coming from `source`, a stored file.

    Such a name finds only code that is already loaded. Even then, it finds nothing in Python or
    in a library unless the user has named that, since `os:system` is always loaded.
    """
    token = _untrusted_source.set(str(source))
    try:
        yield
    finally:
        _untrusted_source.reset(token)


def trust(reference: str) -> None:
    """Let stored files use a function that the user has given to this process."""
    _trusted.add(reference)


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
    _trusted.add(module)
    return found


def import_name(reference: str) -> Any:
    """Return the object that `module:name` names. See also `importing_nothing`."""
    module, _, name = reference.rpartition(":")
    if not module or not name:
        raise PushError(f"{reference!r} is not of the form module:name")
    try:
        if (source := _untrusted_source.get()) is not None:
            return _find_loaded(reference, source)
        return reduce(getattr, name.split("."), _running_script(module) or import_module(module))
    except AttributeError:
        raise PushError(f"{module} has no `{name}`") from None


def reference_to(function: Callable[..., Any]) -> str:
    """Return the `module:name` of a function. A script counts as the module of its file's name."""
    module = function.__module__
    if module in ("__main__", "__mp_main__"):
        module = Path(getattr(sys.modules[module], "__file__", module)).stem
    return f"{module}:{function.__qualname__}"


def _running_script(name: str) -> ModuleType | None:
    """Return the script that Python is running, if `name` is its file's name without `.py`."""
    script = sys.modules["__main__"]
    file = Path(getattr(script, "__file__", None) or "")
    is_launcher = file.suffix != ".py" and name in sys.modules  # The `pushgp` command is one.
    return script if file.stem == name and not is_launcher else None


def not_imported(source: object, reference: str) -> PushError:
    """Return the error for a stored file that needs code which the user has not imported."""
    module = reference.rpartition(":")[0]
    return PushError(
        f"{source} needs {reference!r}, which is not imported. Importing a module runs it. If you "
        f"trust this one, give `--import {shlex.quote(module)}` or its .py file, or in Python "
        "import it first"
    )


def _find_loaded(reference: str, source: str) -> Any:
    given, _, name = reference.rpartition(":")
    module = Path(given).stem if given.endswith(".py") else given
    found: Any = _running_script(module) or sys.modules.get(module)
    if found is None:
        raise not_imported(source, reference)
    # Every step is checked, or `mine:os.system` would reach whatever the user's module imports.
    for attribute in (None, *name.split(".")):
        if attribute is not None:
            found = getattr(found, attribute)
        if reference not in _trusted and (library := _library_of(found)):
            raise PushError(
                f"{source} asks to use {reference!r}, which is part of {library} and not your own "
                f"code. If you trust the folder with that, give `--import {library}`, or in "
                f"Python `imports=[{library!r}]`"
            )
    return found


def _library_of(value: Any) -> str | None:
    """Name the module that a piece of code is from, unless the user wrote or named that module."""
    if inspect.ismodule(value):
        name = value.__name__
    elif inspect.isroutine(value) or inspect.isclass(value):
        name = getattr(value, "__module__", None) or "builtins"
    else:
        return None
    if any(f"{name}.".startswith(f"{package}.") for package in tuple(_trusted)):
        return None
    module = sys.modules.get(name)
    package = (getattr(module, "__package__", None) or name).partition(".")[0]
    file = Path(getattr(module, "__file__", None) or "")
    installed = map(file.is_relative_to, [*site.getsitepackages(), site.getusersitepackages()])
    is_library = package in sys.stdlib_module_names or package in _OUR_PACKAGES or any(installed)
    return name if is_library else None
