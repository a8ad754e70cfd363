"""Indexing without Numba's negative-index handling, which costs time and stops vectorising.

With NUMBA_BOUNDSCHECK=1 every pointer is an array instead, so every access is checked.
"""

import operator
from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, lower_builtin, models, register_model

from push.native.compiler import inline

Pointer: TypeAlias = Any
CHECKED = bool(numba.config.BOUNDSCHECK)
_WORD = types.int64


class _Address(types.CPointer):
    """A pointer whose items may be records, which Numba's own cannot index."""

    @staticmethod
    def read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = builder.gep(values[0], [context.cast(builder, values[1], signature.args[1], _WORD)])
        return context.unpack_value(builder, signature.args[0].dtype, item)

    @staticmethod
    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        item = builder.gep(values[0], [context.cast(builder, values[1], signature.args[1], _WORD)])
        context.pack_value(builder, signature.args[0].dtype, values[2], item)


register_model(_Address)(models.PointerModel)
lower_builtin(operator.getitem, _Address, types.Integer)(_Address.read)
lower_builtin(operator.setitem, _Address, types.Integer, types.Any)(_Address.write)


def data_of(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.CPointer):
        return value
    return context.make_array(kind)(context, builder, value).data


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """Return a pointer to the items of a contiguous one-dimensional array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if CHECKED:  # Checked code counts references, and the caller will release this one.
            return impl_ret_borrowed(context, builder, array, values[0])
        return data_of(context, builder, array, values[0])

    return (array if CHECKED else _Address(array.dtype))(array), generate


def viewer(dtype: Any) -> Any:
    """Make a compiled `view(address, length)` of memory that holds items of `dtype`."""
    item = numba.from_dtype(np.dtype(dtype))
    result = types.Array(item, 1, "C") if CHECKED else _Address(item)

    @intrinsic
    def view(_: Any, address: Any, length: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            data = builder.inttoptr(values[0], context.get_data_type(item).as_pointer())
            if not CHECKED:
                return data
            array = context.make_array(result)(context, builder)
            step = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(item)))
            layout = {"shape": [values[1]], "strides": [step], "itemsize": step}
            context.populate_array(array, data=data, meminfo=None, **layout)
            return array._getvalue()

        return result(_WORD, _WORD), generate

    return view


@intrinsic
def _move(_: Any, target: Any, at: Any, source: Any, start: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        to = builder.gep(data_of(context, builder, target, values[0]), [values[1]])
        origin = builder.gep(data_of(context, builder, source, values[2]), [values[3]])
        step = context.get_abi_sizeof(context.get_data_type(target.dtype))
        cgutils.raw_memmove(builder, to, origin, values[4], step)

    if target.dtype != source.dtype:
        return None
    return types.none(target, _WORD, source, _WORD, _WORD), generate


@inline
def copy(target: Pointer, at: int, source: Pointer, start: int, count: int) -> None:
    """Copy `count` items from `source[start:]` to `target[at:]`. The two may overlap."""
    if CHECKED:  # noqa: SIM102 - on its own line, Numba drops the branch before typing it
        if min(at, start, count, len(target) - at - count, len(source) - start - count) < 0:
            raise IndexError("copy is out of bounds")
    _move(target, at, source, start, count)
