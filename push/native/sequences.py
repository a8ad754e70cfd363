"""Runs of words as a user's compiled function sees them: as read-only vectors, or as strings."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.cpython import unicode
from numba.extending import intrinsic, models, overload, register_model

from push.native.memory import Pointer
from push.native.user_functions import TakingRecords


class View(types.Buffer):
    """A vector that is read where it lies.

    It can be measured, indexed, sliced, iterated and joined.
    Anything else fails to compile, so a view never behaves otherwise than a list would.
    """

    def __init__(self, dtype: Any, ndim: int = 1, layout: str = "C", readonly: bool = True) -> None:
        super().__init__(dtype, ndim, layout, readonly=True, name=f"view({dtype}, {layout})")

    def __array_ufunc__(self, *arguments: Any, **keywords: Any) -> Any:
        return NotImplemented  # The operators of an array are not those of a list.


register_model(View)(models.ArrayModel)


@overload(operator.add)
def _add(a: Any, b: Any) -> Any:
    if not (isinstance(a, View) and isinstance(b, View) and a.dtype == b.dtype):
        return None
    dtype = a.dtype

    def join(a: Any, b: Any) -> Any:
        items = np.empty(len(a) + len(b), dtype)
        for index in range(len(a)):
            items[types.uint64(index)] = a[types.uint64(index)]
        for index in range(len(b)):
            items[types.uint64(len(a) + index)] = b[types.uint64(index)]
        return _as_view(items)

    return join


@intrinsic
def _as_view(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return impl_ret_borrowed(context, builder, array, values[0])

    return View(array.dtype)(array), generate


def view_maker(item: Any) -> Any:
    """Make a compiled `view(address, length)` of words that hold integers or floats."""
    result = View(item)

    @intrinsic
    def view(_: Any, address: Any, length: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            data = builder.inttoptr(values[0], context.get_data_type(item).as_pointer())
            array = context.make_array(result)(context, builder)
            step = cgutils.intp_t(8)
            layout = {"shape": [values[1]], "strides": [step], "itemsize": step}
            context.populate_array(array, data=data, meminfo=None, **layout)
            return array._getvalue()

        return result(types.int64, types.int64), generate

    return view


def allocating(function: Any) -> Any:
    """Compile a helper that makes or handles lists and strings, and so counts references."""
    return TakingRecords(function, _nrt=True, forceinline=True)


# Numba's public ways to build and read a string allocate once for each character.
_empty_string, _code_point, _set_code_point = (
    unicode._empty_string,
    unicode._get_code_point,
    unicode._set_code_point,
)


@allocating
def string_of(words: Pointer, start: int, length: int) -> Any:
    """Make a string of these code points."""
    bits = 0
    for index in range(length):
        bits |= words[start + index]
    text = _empty_string(1 if bits < 2**8 else 2 if bits < 2**16 else 4, length, bits < 2**7)
    for index in range(length):
        _set_code_point(text, index, types.uint32(words[start + index]))
    return text


@allocating
def write_string(text: Any, words: Pointer, start: int) -> None:
    """Write a string's code points from `words[start]` on."""
    for index in range(len(text)):
        words[start + index] = _code_point(text, index)
