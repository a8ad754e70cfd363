"""These are Push1's own instructions: its `quote`, its continuations, and those about types."""

from push.engine.code import close_list, end, is_list, literal_handle, new_atom, new_list, put, size
from push.engine.declaration import Code, Exec, Stack, instruction
from push.engine.heap import mark, nodes, table, work_through
from push.engine.layout import LISTED, POINTS, QUOTING, UNDEFINED, Machine
from push.engine.loop import dispatch
from push.engine.stacks import depth, drop, fits, has, is_empty, peek, push, push_if_room, top_type
from push.language.opcodes import (
    AFTER_DO,
    AFTER_MAP,
    BOOLEAN,
    CODE,
    CONVERT,
    EXEC,
    FIGURE_1_START,
    FIRST_FREE,
    INTEGER,
    LITERAL,
    TYPE,
)
from push.native import compiled


@instruction(effect="next point -> CODE")
def quote(m: Machine) -> None:
    """Push the next point on CODE instead of running it, even across a closing parenthesis."""
    m.row = QUOTING


@instruction
def do(m: Machine, item: Code) -> tuple[Code, Exec, Exec]:
    """Run the top of CODE, then pop CODE."""
    return item, new_atom(m, AFTER_DO, 0), item


@instruction
def after_do(m: Machine) -> None:
    """Pop CODE."""
    m.steps -= 1
    if not is_empty(m, CODE):
        drop(m, CODE, 1)


@compiled
def _map_round(m: Machine, body: int, items: int, at: int, results: int) -> None:
    """Go on with the member at `at`. The state waits on EXEC, under the continuation."""
    if at < end(m, items):
        push_if_room(m, at, CODE)
        for item in (results, items, body, new_atom(m, AFTER_MAP, end(m, at) - items), body):
            push(m, item, EXEC)
    elif is_list(m, results) and size(m, results) <= m.point_limit:
        push_if_room(m, results, CODE)
    else:
        mark(m, POINTS, -1)


@instruction(effect="body:CODE items:CODE -> CODE")
def map_members(m: Machine) -> None:
    """For each member of the top item: push it, run the second, pop a result. Push the results."""
    if has(m, CODE, 2) and fits(m, EXEC, 5):
        body, items = peek(m, CODE, 1), peek(m, CODE, 0)
        drop(m, CODE, 2)
        _map_round(m, body, items, items + is_list(m, items), new_list(m, 1))


@instruction
def after_map(m: Machine) -> None:
    """Collect a result, and start the next round."""
    m.steps -= 1
    if not has(m, EXEC, 3):
        return
    body, items, results = peek(m, EXEC, 0), peek(m, EXEC, 1), peek(m, EXEC, 2)
    drop(m, EXEC, 3)
    if not is_empty(m, CODE):
        result, earlier = peek(m, CODE, 0), results
        drop(m, CODE, 1)
        if is_list(m, earlier) and size(m, earlier) + size(m, result) <= m.point_limit:
            results = new_list(m, size(m, earlier) + size(m, result))
            work_through(m, size(m, results))
            put(m, earlier + 1, end(m, earlier))
            put(m, result, end(m, result))
        else:
            results = m.current  # any atom stands for a list that grew too large
    _map_round(m, body, items, items + nodes(m)[m.current]["value"], results)


@instruction(effect="the second type's top -> {own}")
def convert(m: Machine) -> None:
    """Pop from the second type on TYPE, and push on the top type.

    Zero is false, true is 1, floats truncate, anything becomes a code atom, and code gives its
    length. Only a code atom of that kind becomes a TYPE or a NAME, and they become only CODE.
    """
    pushed = depth(m, TYPE)
    source = peek(m, TYPE, 1) if pushed > 1 else INTEGER if pushed else BOOLEAN
    dispatch(m, m.row + CONVERT + source)


@instruction(effect="item:CODE -> {own}")
def symbol_from_code(m: Machine, stack: Stack) -> None:
    """The type or name that the item is."""
    if not has(m, CODE, 1):
        return
    if nodes(m)[peek(m, CODE, 0)]["op"] != LITERAL + stack:
        m.reason = UNDEFINED
    elif fits(m, stack, 1):
        push(m, literal_handle(m, peek(m, CODE, 0), stack), stack)
        drop(m, CODE, 1)


@instruction
def inconvertible(m: Machine) -> None:
    """There is no conversion between these two types."""
    m.reason = UNDEFINED


@instruction
def instructions(m: Machine) -> Code:
    """The paper's instructions for the type on top of TYPE, as a list."""
    root, stack = new_list(m, 1), top_type(m)
    for op in range(FIGURE_1_START, FIRST_FREE):
        if (table(m)[LISTED + op] >> stack) & 1:
            new_atom(m, op, 0)
    return close_list(m, root)
