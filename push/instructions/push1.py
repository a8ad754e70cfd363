"""These are Push1's own instructions: its `quote`, its continuations, and those about types."""

from push.engine.code import close_list, end, is_list, literal_handle, new_atom, new_list, put, size
from push.engine.declaration import Code, Exec, Stack, instruction
from push.engine.heap import mark, nodes, table, work_through
from push.engine.layout import LISTED, POINTS, QUOTING, UNDEFINED, Machine
from push.engine.loop import dispatch
from push.engine.stacks import depth, drop, fits, has, is_empty, peek, push, push_if_room, top_type
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language import opcodes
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


@python_form(quote)
def python_quote_next(m: plain.Machine) -> None:
    m.quoting = True


@instruction
def do(m: Machine, item: Code) -> tuple[Code, Exec, Exec]:
    """Run the top of CODE, then pop CODE."""
    return item, new_atom(m, AFTER_DO, 0), item


@python_form(do, writes=(opcodes.AFTER_DO,))
def python_do_then_pop(m: plain.Machine, item: plain.Code) -> tuple[plain.Code, ...]:
    return item, ((plain.AFTER_DO, 0),), item


@instruction
def after_do(m: Machine) -> None:
    """Pop CODE."""
    m.steps -= 1
    if not is_empty(m, CODE):
        drop(m, CODE, 1)


@python_form(after_do)
def python_after_do(m: plain.Machine) -> None:
    if m.has("code", 1):
        m.stacks["code"].pop()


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


def _python_map_round(
    m: plain.Machine, body: plain.Code, items: plain.Code, index: int, results: plain.Code
) -> None:
    """Go on with the member at `index`. The state waits on EXEC, under the continuation."""
    found = plain.members(items)
    if index < len(found):
        m.push("code", found[index])
        m.stacks["exec"] += results, items, body, ((plain.AFTER_MAP, index + 1),), body
    elif plain.is_list(results) and len(results) <= m.rules.point_limit:
        m.push("code", results)


@python_form(map_members, writes=(opcodes.AFTER_MAP,))
def python_map_members(m: plain.Machine) -> None:
    if m.has("code", 2) and m.fits("exec", 5):
        items, body = m.stacks["code"].pop(), m.stacks["code"].pop()
        _python_map_round(m, body, items, 0, plain.EMPTY_LIST)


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


@python_form(after_map)
def python_after_map(m: plain.Machine) -> None:
    has_result = m.has("code", 1)
    body, items, results = (m.stacks["exec"].pop() for _ in range(3))
    if has_result:
        result = m.stacks["code"].pop()
        fits = plain.is_list(results) and len(results) + len(result) <= m.rules.point_limit
        # Any atom stands for a list that grew too large.
        results = plain.list_of([*plain.members(results), result]) if fits else m.current
    _python_map_round(m, body, items, m.current[0][1], results)


@instruction(effect="the second type's top -> {own}")
def convert(m: Machine) -> None:
    """Pop from the second type on TYPE, and push on the top type.

    Zero is false, true is 1, floats truncate, anything becomes a code atom, and code gives its
    length. Only a code atom of that kind becomes a TYPE or a NAME, and they become only CODE.
    """
    pushed = depth(m, TYPE)
    source = peek(m, TYPE, 1) if pushed > 1 else INTEGER if pushed else BOOLEAN
    dispatch(m, m.row + CONVERT + source)


@python_form(convert, writes=tuple(opcodes.CONVERT + stack for stack in opcodes.TYPES))
def python_convert(m: plain.Machine) -> None:
    source = ["boolean", "integer", *m.stacks["type"][-2:]][-2]
    m.perform(m.action(f"from {source}"))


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


@python_form(symbol_from_code)
def python_symbol_from_code(m: plain.Machine, stack: str) -> None:
    if not m.has("code", 1):
        return
    word, value = m.stacks["code"][-1][0]
    if word != f"{stack} literal":
        raise m.undefined()
    if m.fits(stack, 1):
        m.stacks[stack].append(value)
        m.stacks["code"].pop()


@instruction
def inconvertible(m: Machine) -> None:
    """There is no conversion between these two types."""
    m.reason = UNDEFINED


@python_form(inconvertible)
def python_inconvertible(m: plain.Machine) -> None:
    raise m.undefined()


@instruction
def instructions(m: Machine) -> Code:
    """The paper's instructions for the type on top of TYPE, as a list."""
    root, stack = new_list(m, 1), top_type(m)
    for op in range(FIGURE_1_START, FIRST_FREE):
        if (table(m)[LISTED + op] >> stack) & 1:
            new_atom(m, op, 0)
    return close_list(m, root)


@python_form(instructions, writes=tuple(range(opcodes.FIGURE_1_START, opcodes.FIRST_FREE)))
def python_instructions(m: plain.Machine) -> plain.Code:
    stack = (m.stacks["type"] or ["integer"])[-1]
    words = m.rules.spellings["FIGURE_1"].split()
    return m.new_list([((word, 0),) for word in words if stack in m.rules.words[word]])
