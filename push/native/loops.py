"""Two loops that Numba cannot write: one unrolled over mixed types, and one that vectorises."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from push.native.internals import emit_call


def unrolled(calls: Iterable[tuple[Any, ...]]) -> Any:
    """Make a compiled `each(shared, values)` for a fixed list of `(function, *integers)`.

    It returns the tuple of `function(shared, value, *integers)`, pairing calls with values.
    A lone value counts as a tuple of one. With `None`, the calls get no value.
    """
    calls = tuple(calls)

    @intrinsic
    def each(_: Any, shared: Any, values: Any) -> Any:
        kinds = [(kind,) for kind in _members(types.unliteral(values))] or [()] * len(calls)
        callees = [
            function.unit((shared, *kind, *[types.int64] * len(integers)))
            for (function, *integers), kind in zip(calls, kinds, strict=True)
        ]
        result = types.BaseTuple.from_types([callee.result for callee in callees])

        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            members = [given[1]]
            if isinstance(values, types.BaseTuple):
                members = cgutils.unpack_tuple(builder, given[1])
            results = []
            for index, callee in enumerate(callees):
                value = [members[index]] if kinds[index] else []
                integers = map(cgutils.intp_t, calls[index][1:])
                results.append(emit_call(context, builder, callee, [given[0], *value, *integers]))
            return context.make_tuple(builder, result, results)

        return result(shared, types.unliteral(values)), generate

    return each


@intrinsic
def fold_lanes(_: Any, function: Any, start: Any, stop: Any, shared: Any) -> Any:
    """Call `function(shared, lane, 1 << lane)` for each lane of a range, and "or" the results.

    Results that are tuples are combined member by member.
    No lane may read what another writes. Knowing that, LLVM vectorises without the overlap
    checks and the interleaving that would send short columns down its scalar path.
    """
    callee = function.dispatcher.unit((shared, types.int64, types.int64))

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        zero = context.get_value_type(signature.return_type)(None)
        total = cgutils.alloca_once_value(builder, zero)
        independent = _Distinct(builder.module)
        with cgutils.for_range(builder, given[2], start=given[1]) as loop:
            body = builder.block
            bit = builder.shl(cgutils.intp_t(1), loop.index)
            result = emit_call(context, builder, callee, [given[3], loop.index, bit])
            for instruction in body.instructions:
                if isinstance(instruction, ir.CallInstr):
                    instruction.set_metadata("llvm.access.group", independent)
            builder.store(_or(builder, builder.load(total), result), total)
            last = builder.block
        hints = _Distinct(builder.module)
        node = builder.module.add_metadata
        hints.operands = (
            hints,
            node(["llvm.loop.parallel_accesses", independent]),
            node(["llvm.loop.interleave.count", ir.IntType(32)(1)]),
            node(["llvm.loop.unroll.disable"]),
        )
        last.terminator.set_metadata("llvm.loop", hints)
        return builder.load(total)

    return callee.result(function, types.int64, types.int64, shared), generate


class _Distinct(ir.MDValue):
    """A metadata node with an identity of its own, which llvmlite has no call for."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, module: Any) -> None:
        super().__init__(module, (), name=str(len(module.metadata)))

    def descr(self, buf: list[str]) -> None:
        buf.append("distinct ")
        super().descr(buf)


def _members(kind: Any) -> list[Any]:
    if kind == types.none:
        return []
    return list(kind) if isinstance(kind, types.BaseTuple) else [kind]


def _or(builder: Any, left: Any, right: Any) -> Any:
    if isinstance(left.type, ir.IntType):
        return builder.or_(left, right)
    for index in range(len(left.type)):
        members = builder.extract_value(left, index), builder.extract_value(right, index)
        left = builder.insert_value(left, _or(builder, *members), index)
    return left
