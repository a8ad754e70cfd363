"""Compiling the plain Python functions that a user's function calls, along with it."""

from types import CellType, FunctionType
from typing import Any

from push.native.compiler import inline
from push.native.fingerprints import global_names, is_versioned
from push.native.internals import is_ours
from push.native.user_functions import CheckedFunction

_OPTIONS = {"error_model": "python", "_nrt": True, "boundscheck": True}


def with_helpers(function: Any, made: dict[Any, Any] | None = None) -> Any:
    """Copy a function, so that the functions that it names are compiled as it is, with checks.

    The original is left as it was, and so still works on values that Numba does not know.
    """
    function = getattr(function, "py_func", function)
    if not isinstance(function, FunctionType):
        return function
    known = {} if made is None else made

    def compilable(value: Any) -> Any:
        if not isinstance(value, FunctionType) or is_versioned(value.__module__):
            return value
        if value not in known:
            known[value] = value  # A function that calls itself stays plain, and is not compiled.
            helper = with_helpers(value, known)
            known[value] = inline(helper) if is_ours(value) else CheckedFunction(helper, **_OPTIONS)
        return known[value]

    names = function.__globals__.keys() & global_names(function.__code__)
    scope = function.__globals__ | {name: compilable(function.__globals__[name]) for name in names}
    cells = [CellType(compilable(cell.cell_contents)) for cell in function.__closure__ or ()]
    return FunctionType(function.__code__, scope, None, function.__defaults__, tuple(cells))
