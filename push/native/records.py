"""Records that stand in for a user's Python objects, so that one function can work on both."""

from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils, errors, ir, rewrites
from numba.core.datamodel.models import NestedArrayModel, RecordModel
from numba.extending import intrinsic, register_model

from push.native.memory import data_of


class _StandIn(types.Record):
    """A record that refuses any assignment which a Python object would take differently."""


class _BooleanArray(types.NestedArray):
    """Numba's own arrays in records cannot hold Booleans, only because those have no `bitwidth`."""

    size = 1

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        types.Array.__init__(self, types.boolean, len(shape), "C", name=f"booleans{shape}")


register_model(_StandIn)(RecordModel)
register_model(_BooleanArray)(NestedArrayModel)


def record_type(dtype: np.dtype[Any]) -> Any:
    """Return the type of a stand-in with this aligned layout."""
    fields = []
    for name, (field, offset, *_) in (dtype.fields or {}).items():
        is_booleans = field.shape and field.base.kind == "b"
        kind = _BooleanArray(field.shape) if is_booleans else numba.from_dtype(field)
        fields.append((name, {"type": kind, "offset": offset}))
    return _StandIn(fields, dtype.itemsize, aligned=True)


def record_viewer(record: Any) -> Any:
    """Make a compiled `view(address)` of a record of that type."""

    @intrinsic
    def view(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(record))

        return record(types.int64), generate

    return view


@intrinsic
def address_of_items(_: Any, items: Any) -> Any:
    """Return the address that a pointer holds, so that a record can keep it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ptrtoint(data_of(context, builder, items, values[0]), cgutils.intp_t)

    return types.int64(items), generate


@rewrites.register_rewrite("after-inference")
class _RefuseConversions(rewrites.Rewrite):
    """Numba would cut a float down to fit an integer field, and copy an array's raw bytes."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        for statement in block.find_insts(ir.SetAttr):
            record = typemap[statement.target.name]
            if isinstance(record, _StandIn):
                _check(statement.attr, record.typeof(statement.attr), typemap[statement.value.name])
        return False


def _check(name: str, field: Any, value: Any) -> None:
    if isinstance(field, types.Array):
        raise errors.TypingError(f"it replaces the array `{name}`; assign to `{name}[:]` instead")
    exact: Any = types.Boolean if field == types.boolean else types.Boolean | types.Integer
    if not isinstance(field, types.Float) and not isinstance(value, exact):
        raise errors.TypingError(f"it puts a {value} in the field `{name}`, which is a {field}")
