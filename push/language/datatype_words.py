"""Values of users' types, as the runs of words that the heap holds.

A record has a word for each field. Any other value is copied into bytes, so the heap holds no
reference to it: an instruction cannot change what other cases see, and the heap's collector frees
it like any vector. Those bytes mean something only in this process, and never go to a file.
"""

import copyreg
import io
import math
import numbers
import pickle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.errors import PushError
from push.language.datatypes import Datatype
from push.language.opcodes import BOOLEAN, FLOAT, INTEGER, STACK_NAMES

_ACCEPTED: dict[int, Any] = {
    INTEGER: numbers.Integral | np.bool_,
    FLOAT: numbers.Real,
    BOOLEAN: bool | np.bool_,
}
_classes: dict[int, type] = {}


class _Copier(pickle.Pickler):
    """This refers to a class by its identity, since one in a notebook may have no other name."""

    dispatch_table = copyreg.dispatch_table

    def persistent_id(self, value: Any) -> int | None:
        if not isinstance(value, type):
            return None
        _classes[id(value)] = value
        return id(value)


class _Restorer(pickle.Unpickler):
    def persistent_load(self, identity: int) -> type:
        return _classes[identity]


def check_fields(value: Any, datatype: Datatype, place: str, must_fit: bool = True) -> None:
    """Refuse a record with a field of the wrong type or, if it `must_fit`, of the wrong size."""
    for index, stack in enumerate(datatype.fields):
        field = value[index]
        problem = ""
        if not isinstance(field, _ACCEPTED[stack]):
            problem = f"is not {STACK_NAMES[stack].upper()}"
        elif must_fit and stack == INTEGER and not -(2**63) <= int(field) < 2**63:
            problem = "does not fit in 64 bits"
        elif must_fit and stack == FLOAT and not math.isfinite(_as_float(field)):
            problem = "is not finite"
        if problem:
            name = datatype.kind._fields[index]
            raise PushError(f"{place} is {value!r:.60}, whose field `{name}` {problem}")


def _as_float(number: Any) -> float:
    try:
        return float(number) + 0.0  # Adding 0 clears -0.0.
    except OverflowError:
        return math.inf


def to_words(value: Any, datatype: Datatype) -> NDArray[np.int64]:
    """Return the words of a checked value. There is always at least one."""
    if datatype.fields:
        words = np.zeros(len(datatype.fields), np.int64)
        for index, stack in enumerate(datatype.fields):
            if stack == FLOAT:
                words.view(np.float64)[index] = _as_float(value[index])
            else:
                whole = min(max(int(value[index]), -(2**63)), 2**63 - 1)
                words[index] = -whole if stack == BOOLEAN else whole
        return words
    file = io.BytesIO()
    try:
        _Copier(file, pickle.HIGHEST_PROTOCOL).dump(value)
    except Exception as error:
        raise PushError(
            f"a {datatype.name} must be a value that Python can copy as data, and "
            f"{value!r:.60} is not: {error}"
        ) from error
    file.write(bytes(-file.tell() % 8))
    return np.frombuffer(file.getvalue(), np.int64)


def from_words(words: NDArray[np.int64], datatype: Datatype) -> Any:
    """Undo `to_words`. No words stand for no answer, and give None."""
    if not len(words):
        return None
    if not datatype.fields:
        return _Restorer(io.BytesIO(words.tobytes())).load()
    views = {INTEGER: words, FLOAT: words.view(np.float64), BOOLEAN: words != 0}
    return datatype.kind._make(views[s].item(at) for at, s in enumerate(datatype.fields))
