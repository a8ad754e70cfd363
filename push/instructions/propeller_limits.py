"""These functions apply Propeller's limits to an item that is pushed."""

from push.engine.code import new_list, size
from push.engine.heap import mark
from push.engine.layout import DEPTH, POINTS, Machine
from push.engine.stacks import NOTHING, push, whole_depth
from push.instructions import plain
from push.language.opcodes import CODE, EXEC, INTEGER
from push.native import compiled, inline, pointer


@compiled
def room(m: Machine, stack: int) -> int:
    """Return how many more items the stack may hold. A long program makes it negative on EXEC."""
    depth_limit = pointer(m.capacities)[INTEGER]
    return int(depth_limit - whole_depth(m, stack))


@compiled
def kept(m: Machine, code: int, growth: int) -> int:
    """Return what pushing the code leaves on EXEC, once that has grown by `growth` items."""
    if room(m, EXEC) <= growth:
        mark(m, DEPTH, -1)
        return NOTHING
    return _unless_large(m, code)


@inline
def _unless_large(m: Machine, code: int) -> int:
    if size(m, code) <= m.point_limit:
        return code
    mark(m, POINTS, -1)
    return new_list(m, 1)


@compiled
def offer(m: Machine, handle: int, stack: int) -> None:
    """Push an item under Propeller's limits."""
    if room(m, stack) <= 0:
        mark(m, DEPTH, -1)
    else:
        push(m, _unless_large(m, handle) if stack == EXEC or stack == CODE else handle, stack)


def unless_large(m: plain.Machine, code: plain.Code) -> plain.Code:
    return code if len(code) <= m.rules.point_limit else plain.EMPTY_LIST


def python_kept(m: plain.Machine, code: plain.Code, growth: int) -> plain.Code | None:
    """Return what pushing the code leaves on EXEC, once that has grown by `growth` items."""
    return unless_large(m, code) if m.room("exec") > growth else None
