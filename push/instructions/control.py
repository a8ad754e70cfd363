"""These instructions decide what runs next. On EXEC, the last operand is the next to run."""

from push.engine.code import (
    as_code,
    end,
    first_member,
    joined,
    new_instruction,
    new_list,
    put,
    within_limit,
)
from push.engine.columns import equal, on_integers
from push.engine.declaration import Boolean, Code, Exec, Integers, Item, Stack, instruction
from push.engine.groups import decide
from push.engine.heap import nodes, shared
from push.engine.layout import UNDEFINED, Machine
from push.engine.stacks import NOTHING
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language.opcodes import (
    BOOLEAN,
    CODE,
    CODE_POP,
    CODE_QUOTE,
    CODE_RANGE,
    EXEC_RANGE,
    INTEGER,
    INTEGER_POP,
    LIST,
)
from push.native import compiled, inline

_RANGE_WORDS = INTEGER_POP, CODE_QUOTE, CODE_RANGE, EXEC_RANGE


@instruction
def quote(m: Machine, item: Exec) -> Code:
    """Move the next item to CODE instead of running it."""
    return item


@instruction
def do(m: Machine, item: Code) -> tuple[Code, Exec, Exec]:
    """Run the top of CODE, then pop CODE."""
    return item, new_instruction(m, CODE_POP), item


@python_form(do, writes=(CODE_POP,))
def python_do(m: plain.Machine, item: plain.Code) -> tuple[plain.Code, ...]:
    return item, m.instruction("CODE_POP"), item


@instruction
def pop_and_do(m: Machine, item: Code) -> Exec:
    """Pop the top of CODE, then run it."""
    return item


@instruction
def code_if(m: Machine, then: Code, otherwise: Code, condition: Boolean) -> Exec:
    """Run the second item of CODE if true, and the top one if false."""
    return then if condition else otherwise


@instruction
def exec_if(m: Machine, otherwise: Exec, then: Exec, condition: Boolean) -> Exec:
    """Run only the next item if true, and only the one after it if false."""
    return then if condition else otherwise


@instruction
def s_combinator(m: Machine, c: Exec, b: Exec, a: Exec) -> tuple[Exec, Exec, Exec]:
    """In place of the next items A B C, run A C ( B C )."""
    return joined(m, b, end(m, b), c, end(m, c)), c, a


@python_form(s_combinator)
def python_s_combinator(
    m: plain.Machine, c: plain.Code, b: plain.Code, a: plain.Code
) -> tuple[plain.Code, ...]:
    return m.new_list([b, c]), c, a


@instruction
def y_combinator(m: Machine, a: Exec) -> tuple[Exec, Exec]:
    """Run the next item A, then ( EXEC.Y A )."""
    loop = nodes(m)[m.current - 1]  # after the first round, that list is the one now running
    is_running = a == m.current + 1 and loop["op"] == LIST and not loop["value"]
    if is_running and end(m, m.current - 1) == end(m, a) and within_limit(m, loop["size"]):
        return m.current - 1, a
    return joined(m, m.current, m.current + 1, a, end(m, a)), a


@python_form(y_combinator)
def python_y_combinator(m: plain.Machine, a: plain.Code) -> tuple[plain.Code, ...]:
    return m.new_list([m.current, a]), a


@on_integers(INTEGER)
def _toward(start: int, stop: int) -> int:
    return start + (start < stop) - (start > stop)


@on_integers(BOOLEAN)
def _positive(count: int) -> bool:
    return count > 0


@compiled
def _range_call(m: Machine, stack: int, start: int, stop: int, body: int, hide: bool) -> int:
    """Build the code that runs `body` over a range. With `hide`, it first pops the counter."""
    first = first_member(m, body) if hide else body
    body_size = end(m, body) - first + 2 * hide
    points = 4 + (stack == CODE) + body_size
    if not within_limit(m, points):
        return NOTHING
    call = new_list(m, points)
    as_code(m, start, INTEGER)
    as_code(m, stop, INTEGER)
    new_instruction(m, CODE_QUOTE if stack == CODE else EXEC_RANGE)
    if hide:
        new_list(m, body_size)
        new_instruction(m, INTEGER_POP)
    put(m, first, end(m, body))
    if stack == CODE:
        new_instruction(m, CODE_RANGE)
    return call


@instruction
def do_range(
    m: Machine, stack: Stack, start: Integers, stop: Integers, body: Item
) -> tuple[Integers, Exec, Exec]:
    """For each integer from start to stop, up or down, push it and run the body."""
    if not decide(m, ~equal(m, start, stop)):
        return start, NOTHING, body
    return start, _range_call(m, stack, _toward(m, start, stop), stop, body, False), body


def _python_range_call(
    m: plain.Machine, stack: str, start: int, stop: int, body: plain.Code
) -> plain.Code:
    bounds = [plain.as_code("integer", start), plain.as_code("integer", stop)]
    if stack == "code":
        return m.new_list([*bounds, m.instruction("CODE_QUOTE"), body, m.instruction("CODE_RANGE")])
    return m.new_list([*bounds, m.instruction("EXEC_RANGE"), body])


def toward(start: int, stop: int) -> int:
    return start + 1 if start < stop else start - 1


@python_form(do_range, writes=_RANGE_WORDS, loop="range")
def python_do_range(
    m: plain.Machine, stack: str, start: int, stop: int, body: plain.Code
) -> tuple[int, plain.Code | None, plain.Code]:
    if start == stop:
        return start, None, body
    return start, _python_range_call(m, stack, m.call(toward, start, stop), stop, body), body


@inline
def _count(m: Machine, stack: int, count: int, body: int, hide: bool) -> int:
    if not decide(m, _positive(m, count)):
        m.reason = UNDEFINED
        return NOTHING
    zero = shared(m, 0)
    return _range_call(m, stack, zero, _toward(m, count, zero), body, hide)


@instruction
def do_count(m: Machine, stack: Stack, n: Integers, body: Item) -> Exec:
    """For each integer from 0 to n - 1, push it and run the body. A no-op unless n > 0."""
    return _count(m, stack, n, body, False)


@python_form(do_count, writes=_RANGE_WORDS)
def python_do_count(m: plain.Machine, stack: str, n: int, body: plain.Code) -> plain.Code:
    if n > 0:
        return _python_range_call(m, stack, 0, n - 1, body)
    raise m.undefined()


@instruction
def do_times(m: Machine, stack: Stack, n: Integers, body: Item) -> Exec:
    """Run the body n times. A no-op unless n > 0."""
    return _count(m, stack, n, body, True)


@python_form(do_times, writes=_RANGE_WORDS)
def python_do_times(m: plain.Machine, stack: str, n: int, body: plain.Code) -> plain.Code:
    return python_do_count(
        m, stack, n, plain.list_of([m.instruction("INTEGER_POP"), *plain.members(body)])
    )
