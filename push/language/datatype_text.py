"""Values of users' types as literals, such as `point<1.0,2.0>`. A literal is a single symbol.

Between the brackets are the value's parts: numbers, `true`, `false`, `nil`, percent-encoded text
in single quotes, `<lists>`, `tuple<...>`, `dict<key,value,...>`, `array<'dtype',shape,items>`, and
values of declared types. Reading one makes only those things.
"""

import dataclasses
import re
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from push.errors import PushError
from push.language.datatype_words import check_fields
from push.language.datatypes import Datatype, datatype_named, datatype_of

CONTAINERS = ("tuple", "dict", "array")

_TOKEN = re.compile(r"([a-z0-9_]*)<|[,>]|[^<>,]+")
_CONSTANTS = {"true": True, "false": False, "nil": None}
_ARRAY_KINDS = "biuf"


def value_text(value: Any) -> str:
    """Write a value as its literal. One that has none is a PushError."""
    if isinstance(value, np.generic):
        value = value.item()
    if datatype := datatype_of(value):
        return _bracketed(datatype.name, _parts(value, datatype))
    if value is None or isinstance(value, bool):
        return "nil" if value is None else str(value).lower()
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str):  # Two dots would read as a range in a list of atoms.
        return f"'{quote(value, safe='', errors='surrogatepass').replace('..', '.%2E')}'"
    if type(value) in (list, tuple):
        return _bracketed("tuple" if isinstance(value, tuple) else "", value)
    if type(value) is dict:
        return _bracketed("dict", [part for pair in value.items() for part in pair])
    if type(value) is np.ndarray:
        return _bracketed("array", _array_parts(value))
    raise _unwritable(value)


def _unwritable(value: Any) -> PushError:
    return PushError(
        f"{value!r:.60} cannot be written as text; "
        "give push.datatype the functions `write` and `read` for its type"
    )


def _bracketed(name: str, parts: Any) -> str:
    return f"{name}<{','.join(map(value_text, parts))}>"


def _array_parts(array: Any) -> list[Any]:
    if array.dtype.kind not in _ARRAY_KINDS or np.ma.isMaskedArray(array):
        raise _unwritable(array)
    return [array.dtype.name, list(array.shape), np.asarray(array).ravel().tolist()]


def _parts(value: Any, datatype: Datatype) -> list[Any]:
    if datatype.write:
        try:
            return [str(datatype.write(value))]
        except Exception as error:
            raise PushError(
                f"the {datatype.name} {value!r:.60} was not written: {error}"
            ) from error
    if type(value) is not datatype.kind:
        raise _unwritable(value)
    if isinstance(value, np.ndarray):
        return _array_parts(value)
    if isinstance(value, tuple | list):
        return list(value)
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    if not _is_plain(datatype.kind):
        raise _unwritable(value)
    return [part for pair in vars(value).items() for part in pair]


def _is_plain(kind: Any) -> bool:
    """Tell whether a class keeps all that its values hold in their `__dict__`."""
    has_slots = any(vars(base).get("__slots__") for base in kind.__mro__)
    return kind.__new__ is object.__new__ and not has_slots


def read_value(text: str) -> Any:
    """Return the value of a literal of a user's type. A faulty one is a ValueError."""
    opened: list[tuple[str, list[Any]]] = [("", [])]
    try:
        for token in _TOKEN.finditer(text):
            if token[1] is not None:
                opened.append((token[1], []))
            elif token[0] == ">":
                made = _made(*opened.pop())
                opened[-1][1].append(made)
            elif token[0] != ",":
                opened[-1][1].append(_scalar(token[0]))
    except Exception as error:  # A user's `read` may raise anything.
        problem = str(error) if opened else "its brackets do not match"
        raise ValueError(f"`{text:.60}` is not a value of its type: {problem}") from None
    if len(opened) != 1 or len(opened[0][1]) != 1:
        raise ValueError(f"`{text:.60}` must end with its closing `>`, and have no blanks inside")
    return opened[0][1][0]


def _scalar(text: str) -> Any:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if len(text) > 1 and text[0] == text[-1] == "'":
        return unquote(text[1:-1], errors="surrogatepass")
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


def _made(name: str, parts: list[Any]) -> Any:
    if not name:
        return parts
    if name == "tuple":
        return tuple(parts)
    if name == "dict":
        return dict(zip(parts[::2], parts[1::2], strict=True))
    if name == "array":
        dtype, shape, items = parts
        if np.dtype(dtype).kind not in _ARRAY_KINDS:
            raise ValueError("an array holds numbers or Booleans")
        return np.array(items, dtype).reshape(shape)
    if (datatype := datatype_named(name)) is None:
        raise ValueError(f"no type `{name}` has been declared")
    return _instance(datatype, parts)


def _instance(datatype: Datatype, parts: list[Any]) -> Any:
    kind = datatype.kind
    if datatype.read:
        if len(parts) != 1 or not isinstance(parts[0], str):
            raise ValueError("it must hold one text, in single quotes")
        if not isinstance(value := datatype.read(parts[0]), kind):
            raise ValueError(f"`read` gave {value!r:.60}")
        return value
    if issubclass(kind, np.ndarray):
        return _made("array", parts).view(kind)
    if issubclass(kind, tuple | list):
        value = getattr(kind, "_make", kind)(parts)
        check_fields(value, datatype, "it")
        return value
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
        if len(names) != len(parts):
            raise ValueError(f"it must have {len(names)} parts, not {len(parts)}")
        attributes = dict(zip(names, parts, strict=True))
    else:
        attributes = _made("dict", parts)
    value = object.__new__(kind)
    for name, part in attributes.items():
        if name.startswith("__"):
            raise ValueError(f"it cannot set `{name}`")
        object.__setattr__(value, name, part)
    return value


def same_value(a: Any, b: Any) -> bool:
    """Tell whether two values are equal. Arrays, and classes without `==`, go by what they hold."""
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return bool(np.array_equal(a, b))
    if type(a) is not type(b):
        return bool(a == b)
    if isinstance(a, tuple | list):
        return len(a) == len(b) and all(map(same_value, a, b))
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(same_value(a[key], b[key]) for key in a)
    if dataclasses.is_dataclass(a):
        names = (field.name for field in dataclasses.fields(a) if field.compare)
        return all(same_value(getattr(a, name), getattr(b, name)) for name in names)
    kind: Any = type(a)
    if kind.__eq__ is object.__eq__ and not callable(a) and hasattr(a, "__dict__"):
        return same_value(vars(a), vars(b))
    return bool(np.all(a == b))
