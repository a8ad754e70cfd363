"""These are Propeller's instructions that push code on EXEC.

Propeller applies its limits to each item that is pushed, and carries on. An item is lost if EXEC
is at the depth limit, and code past the point limit becomes an empty list.
"""

from typing import Any

from push.engine.code import as_code, end, first_member, new_atom, new_list, put, size
from push.engine.columns import equal, on_integers
from push.engine.declaration import ELEMENT, OWN, Boolean, Exec, Integers, Stack, instruction
from push.engine.groups import decide
from push.engine.heap import nodes, shared
from push.engine.layout import UNDEFINED, Machine
from push.engine.sequences import element_stack
from push.engine.stacks import NOTHING, drop, has, peek, whole_depth
from push.instructions import plain
from push.instructions.control import toward
from push.instructions.iteration import has_more, head, tail, without_first
from push.instructions.plain.forms import python_form
from push.instructions.points import has_items
from push.instructions.propeller_limits import (
    kept,
    offer,
    python_kept,
    unless_large,
)
from push.instructions.push_all import elements_at
from push.language.opcodes import BOOLEAN, DEFERRED, EXEC, INTEGER
from push.native import compiled, inline

# The loops write each other into code. The dialect gives these words consecutive opcodes, so
# each finds the others from its own.
LOOP_WORDS = (
    *(":integer_pop", ":exec_do_range", ":exec_do_count", ":exec_do_times"),
    *(":exec_while", ":exec_do_while"),
)
_POP, _RANGE, _COUNT, _TIMES, _WHILE, _DO_WHILE = range(len(LOOP_WORDS))

Pushed = tuple[Any, ...]


@instruction
def dup(m: Machine, a: Exec) -> tuple[Exec, Exec]:
    """Copy the top item."""
    return a, kept(m, a, 0)


@python_form(dup)
def python_exec_dup(m: plain.Machine, a: plain.Code) -> Pushed:
    return a, python_kept(m, a, 0)


@instruction
def swap(m: Machine, a: Exec, b: Exec) -> tuple[Exec, Exec]:
    """Exchange the top two items."""
    return kept(m, b, -1), kept(m, a, -2)


@python_form(swap)
def python_exec_swap(m: plain.Machine, a: plain.Code, b: plain.Code) -> Pushed:
    return python_kept(m, b, -1), python_kept(m, a, -2)


@instruction
def rot(m: Machine, a: Exec, b: Exec, c: Exec) -> tuple[Exec, Exec, Exec]:
    """Bring the third item to the top."""
    return kept(m, b, -1), kept(m, c, -2), kept(m, a, -3)


@python_form(rot)
def python_exec_rot(m: plain.Machine, a: plain.Code, b: plain.Code, c: plain.Code) -> Pushed:
    return python_kept(m, b, -1), python_kept(m, c, -2), python_kept(m, a, -3)


@instruction
def exec_if(m: Machine, otherwise: Exec, then: Exec, condition: Boolean) -> Exec:
    """Run only the next item if true, and only the one after it if false."""
    return kept(m, then if condition else otherwise, -2)


@python_form(exec_if)
def python_exec_if(
    m: plain.Machine, otherwise: plain.Code, then: plain.Code, condition: bool
) -> plain.Code | None:
    return python_kept(m, then if condition else otherwise, -2)


@instruction
def when(m: Machine, block: Exec, condition: Boolean) -> Exec:
    """Skip the next item unless the Boolean is true."""
    return kept(m, block, -1) if condition else NOTHING


@python_form(when)
def python_exec_when(m: plain.Machine, block: plain.Code, condition: bool) -> plain.Code | None:
    return python_kept(m, block, -1) if condition else None


@instruction
def k_combinator(m: Machine, b: Exec, a: Exec) -> Exec:
    """In place of the next items A B, run A."""
    return kept(m, a, -2)


@python_form(k_combinator)
def python_k_combinator(m: plain.Machine, b: plain.Code, a: plain.Code) -> plain.Code | None:
    return python_kept(m, a, -2)


@compiled
def _pair(m: Machine, first: int, second: int) -> int:
    root = new_list(m, 1 + size(m, first) + size(m, second))
    put(m, first, end(m, first))
    put(m, second, end(m, second))
    return root


@instruction
def s_combinator(m: Machine, c: Exec, b: Exec, a: Exec) -> tuple[Exec, Exec, Exec]:
    """In place of the next items A B C, run A C (B C)."""
    return kept(m, _pair(m, b, c), -1), kept(m, c, -2), kept(m, a, -3)


@python_form(s_combinator)
def python_s_combinator(m: plain.Machine, c: plain.Code, b: plain.Code, a: plain.Code) -> Pushed:
    return python_kept(m, plain.list_of([b, c]), -1), python_kept(m, c, -2), python_kept(m, a, -3)


@instruction
def y_combinator(m: Machine, a: Exec) -> tuple[Exec, Exec]:
    """Run the next item A, then (:exec_y A)."""
    return kept(m, _pair(m, m.current, a), 0), kept(m, a, -1)


@python_form(y_combinator)
def python_y_combinator(m: plain.Machine, a: plain.Code) -> Pushed:
    return python_kept(m, plain.list_of([m.current, a]), 0), python_kept(m, a, -1)


@inline
def _loop_word(m: Machine, wanted: int, running: int) -> int:
    """Make a node for one of the `LOOP_WORDS`, given which of them is running."""
    return new_atom(m, nodes(m)[m.current]["op"] + wanted - running, 0)


@instruction(reads=(BOOLEAN,), effect="block:EXEC condition:BOOLEAN -> EXEC EXEC EXEC")
def run_while(m: Machine, block: Exec) -> tuple[Exec, Exec, Exec]:
    """Pop a Boolean and run the next item, for as long as there is one and it is true."""
    if whole_depth(m, BOOLEAN):
        again = decide(m, peek(m, BOOLEAN, 0))
        drop(m, BOOLEAN, 1)
        if again:
            return block, kept(m, m.current, 0), kept(m, block, 1)
    return NOTHING, NOTHING, NOTHING


@python_form(run_while)
def python_run_while(m: plain.Machine, block: plain.Code) -> Pushed:
    if not m.has("boolean", 1):
        return None, None, None
    again = bool(m.stacks["boolean"][-1])
    m.stacks["boolean"].pop()
    return (
        (block, python_kept(m, m.current, 0), python_kept(m, block, 1))
        if again
        else (None, None, None)
    )


@instruction(reads=(BOOLEAN,))
def do_while(m: Machine, block: Exec) -> tuple[Exec, Exec, Exec]:
    """Run the next item once, then go on as :exec_while does."""
    return block, kept(m, _loop_word(m, _WHILE, _DO_WHILE), 0), kept(m, block, 1)


@python_form(do_while, spells=LOOP_WORDS)
def python_do_while(m: plain.Machine, block: plain.Code) -> Pushed:
    return block, python_kept(m, ((":exec_while", 0),), 0), python_kept(m, block, 1)


_toward = on_integers(INTEGER)(lambda start, stop: start + (start < stop) - (start > stop))
_is_positive = on_integers(BOOLEAN)(lambda count: count > 0)


@compiled
def _range_call(m: Machine, running: int, start: int, stop: int, body: int) -> int:
    """Build the code that runs `body` over a range, as it goes on EXEC in the body's place."""
    hides_counter = running == _TIMES
    first = first_member(m, body) if hides_counter else body
    body_size = end(m, body) - first + 2 * hides_counter
    call = new_list(m, 4 + body_size)
    as_code(m, start, INTEGER)
    as_code(m, stop, INTEGER)
    _loop_word(m, _RANGE, running)
    if hides_counter:
        new_list(m, body_size)
        _loop_word(m, _POP, running)
    put(m, first, end(m, body))
    return kept(m, call, -1)


@instruction
def do_range(
    m: Machine, start: Integers, stop: Integers, body: Exec
) -> tuple[Integers, Exec, Exec]:
    """For each integer from start to stop, up or down, push it and run the body."""
    if decide(m, equal(m, start, stop)):
        return start, NOTHING, kept(m, body, -1)
    return start, _range_call(m, _RANGE, _toward(m, start, stop), stop, body), kept(m, body, 0)


def _python_range_call(
    m: plain.Machine, start: int, stop: int, body: plain.Code
) -> plain.Code | None:
    bounds = [plain.as_code("integer", start), plain.as_code("integer", stop)]
    return python_kept(m, plain.list_of([*bounds, ((":exec_do_range", 0),), body]), -1)


@python_form(do_range, spells=LOOP_WORDS, loop="range")
def python_do_range(m: plain.Machine, start: int, stop: int, body: plain.Code) -> Pushed:
    if start == stop:
        return start, None, python_kept(m, body, -1)
    return (
        start,
        _python_range_call(m, m.call(toward, start, stop), stop, body),
        python_kept(m, body, 0),
    )


@inline
def _counting_call(m: Machine, running: int, count: int, body: int) -> int:
    if not decide(m, _is_positive(m, count)):
        m.reason = UNDEFINED
        return NOTHING
    zero = shared(m, 0)
    return _range_call(m, running, zero, _toward(m, count, zero), body)


@instruction
def do_count(m: Machine, n: Integers, body: Exec) -> Exec:
    """For each integer from 0 to n - 1, push it and run the body. A no-op unless n > 0."""
    return _counting_call(m, _COUNT, n, body)


@python_form(do_count, spells=LOOP_WORDS)
def python_do_count(m: plain.Machine, n: int, body: plain.Code) -> plain.Code | None:
    if n > 0:
        return _python_range_call(m, 0, n - 1, body)
    raise m.undefined()


@instruction
def do_times(m: Machine, n: Integers, body: Exec) -> Exec:
    """Run the body n times. A no-op unless n > 0."""
    return _counting_call(m, _TIMES, n, body)


@python_form(do_times, spells=LOOP_WORDS)
def python_do_times(m: plain.Machine, n: int, body: plain.Code) -> plain.Code | None:
    return python_do_count(m, n, plain.list_of([((":integer_pop", 0),), *plain.members(body)]))


@instruction(
    effect="{own} block:EXEC -> an element, EXEC",
    reads=(OWN, EXEC),
    writes=(ELEMENT, EXEC),
    blocks=1,
)
def iterate(m: Machine, stack: Stack) -> None:
    """For each element in turn, push it and run the next item."""
    if not (has(m, stack, 1) and has(m, EXEC, 1)):
        return
    items = peek(m, stack, 0)
    block = peek(m, EXEC, 0)
    if decide(m, has_more(m, items)):
        rest = new_atom(m, DEFERRED + stack, without_first(m, (items,))[0])
        for code in (m.current, rest, block):
            offer(m, code, EXEC)
    elif not decide(m, has_items(m, items)):
        drop(m, stack, 1)
        drop(m, EXEC, 1)
        return
    drop(m, stack, 1)
    offer(m, elements_at(m, items, 0, element_stack(stack)), element_stack(stack))


@python_form(iterate, loop="sequence")
def python_iterate(m: plain.Machine, stack: str) -> None:
    if not m.supplies((stack, "exec")):
        return
    items, waiting = m.stacks[stack][-1], m.stacks["exec"]
    if items:
        if rest := m.call(tail, items):
            for code in (m.current, plain.as_code(stack, rest), waiting[-1]):
                waiting += [unless_large(m, code)] * (m.room("exec") > 0)
        m.push(plain.element_stack(stack), m.call(head, items))
    else:
        waiting.pop()
    m.stacks[stack].pop()
