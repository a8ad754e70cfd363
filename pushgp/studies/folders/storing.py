"""Values as JSON and arrays, never as pickles. A function is stored by name."""

import dataclasses
import io
import json
import math
import sys
from collections.abc import Callable, Mapping
from os import PathLike, fspath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push import Char
from push.errors import PushError
from push.plumbing.importing import import_name, reference_to
from pushgp.stored_names import find_stored, stored_name_of
from pushgp.studies.folders.migration import from_format_1

FORMAT = 2


def pack(value: Any, arrays: list[NDArray[Any]] | None = None) -> Any:
    """The value as strict JSON. Without `arrays` to move them to, arrays and tuples are lists."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"$float": str(value)}
    if isinstance(value, Char):
        return {"$char": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, tuple) and arrays is not None:  # several outputs, where a list is one
        return {"$tuple": pack(list(value), arrays)}
    if isinstance(value, list | tuple | range):
        return [pack(item, arrays) for item in value]
    if isinstance(value, Mapping):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: pack(item, arrays) for key, item in value.items()}
        return {"$pairs": pack(list(value.items()), arrays)}
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return {"$objects": [value.shape, pack(value.ravel().tolist(), arrays)]}
        if arrays is None:
            return pack(value.tolist())
        arrays.append(value)
        return {"$array": len(arrays) - 1}
    if callable(value) and hasattr(value, "__qualname__"):
        return {"$function": stored_name(value)}
    if dataclasses.is_dataclass(value):
        kind = stored_name_of(type(value))
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return {"$dataclass": [kind, pack(fields, arrays)]}
    raise PushError(
        f"cannot store {value!r:.80}: only data, and functions defined at the top of a module, "
        "can go to a run folder or a cluster"
    )


def stored_name(function: Callable[..., Any], declared_as: Any = None) -> str:
    """The `module:name` by which another process finds the function, or what it declares."""
    module = sys.modules.get(function.__module__)
    found = getattr(module, function.__qualname__, None)
    in_a_file = str(getattr(module, "__file__", "<>"))[0] != "<"
    if not in_a_file or not (found is function or isinstance(found, declared_as or ())):
        raise PushError(
            f"cannot store the function {function.__qualname__}: to go to a run folder or a "
            "cluster, it must be defined with `def` at the top of a .py file"
        )
    return reference_to(function)


def find_function(reference: str) -> Any:
    """The inverse of `stored_name`. The script that is running is not imported a second time."""
    mine = getattr(sys.modules["__main__"], reference.rpartition(":")[2], None)
    function: Any = getattr(mine, "function", mine)  # an instruction's
    if hasattr(function, "__qualname__") and reference_to(function) == reference:
        return mine
    try:
        return import_name(reference)
    except PushError as error:
        advice = "put it on the Python path, or give `pushgp resume` its file as --import"
        raise PushError(f"{error}. The runs need {reference}; {advice}") from None


def from_json(text: str | bytes, arrays: Any = None, find: Callable[[str], Any] = str) -> Any:
    """What was packed into this JSON. Functions stay names unless `find` looks them up."""

    def revive(fields: dict[str, Any]) -> Any:
        match fields:
            case {"$float": spelling}:
                return float(spelling)
            case {"$char": character}:
                return Char(character)
            case {"$tuple": items}:
                return tuple(items)
            case {"$pairs": pairs}:
                return {tuple(key) if isinstance(key, list) else key: item for key, item in pairs}
            case {"$objects": [shape, items]}:
                return np.fromiter(items, object, len(items)).reshape(shape)
            case {"$array": index}:
                return arrays[f"arr_{index}"]
            case {"$function": reference}:
                return find(reference)
            case {"$dataclass": [reference, members]}:
                if not dataclasses.is_dataclass(kind := find_stored(reference)):
                    raise ValueError(f"{reference} is not data")
                return kind(**members)  # type: ignore[operator]
        return fields

    return json.loads(text, object_hook=revive)


def dumps(value: Any) -> bytes:
    """The value as an `.npz` archive, whose checksums reveal damage."""
    arrays: list[NDArray[Any]] = []
    text, file = json.dumps(pack(value, arrays)), io.BytesIO()
    np.savez(file, *arrays, format=FORMAT, json=np.frombuffer(text.encode(), np.uint8))
    return file.getvalue()


def loads(data: bytes, source: object) -> Any:
    """The inverse of `dumps`. `source` says in errors where the data came from."""
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            text = in_this_format(archive["json"].tobytes(), int(archive["format"]), source)
            return from_json(text, archive, find_function)
    except PushError:
        raise
    except Exception:  # zipfile and NumPy report damage in many ways
        raise PushError(f"{source} is damaged or cut short") from None


def in_this_format(text: bytes, version: int, source: object) -> str | bytes:
    """Stored JSON as this release writes it. A newer format is refused."""
    if version > FORMAT:
        raise PushError(
            f"{source} is in format {version}, from a newer pushgp than this one, "
            f"which reads format {FORMAT}; upgrade pushgp"
        )
    return from_format_1(text) if version == 1 else text
