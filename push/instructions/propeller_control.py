"""These are Propeller's instructions that push code on EXEC.

Propeller applies its limits to each item that is pushed, and carries on. An item is lost if EXEC
is at the depth limit, and code past the point limit becomes an empty list.
"""

from push.engine.code import as_code, end, first_member, new_atom, new_list, put, size
from push.engine.columns import equal, lift, on_integers
from push.engine.declaration import ELEMENT, OWN, Boolean, Exec, Integers, Stack, instruction
from push.engine.groups import decide
from push.engine.heap import mark, nodes, shared
from push.engine.layout import DEPTH, POINTS, UNDEFINED, Machine
from push.engine.sequences import element_stack, length, part
from push.engine.stacks import NOTHING, drop, has, peek, push, whole_depth
from push.instructions.points import has_items
from push.instructions.push_all import elements_at
from push.language.opcodes import BOOLEAN, CODE, DEFERRED, EXEC, INTEGER, STRING
from push.native import compiled, inline, pointer

# The loops write each other into code. The dialect gives these words consecutive opcodes, so
# each finds the others from its own.
LOOP_WORDS = (
    *(":integer_pop", ":exec_do_range", ":exec_do_count", ":exec_do_times"),
    *(":exec_while", ":exec_do_while"),
)
_POP, _RANGE, _COUNT, _TIMES, _WHILE, _DO_WHILE = range(len(LOOP_WORDS))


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


@instruction
def dup(m: Machine, a: Exec) -> tuple[Exec, Exec]:
    """Copy the top item."""
    return a, kept(m, a, 0)


@instruction
def swap(m: Machine, a: Exec, b: Exec) -> tuple[Exec, Exec]:
    """Exchange the top two items."""
    return kept(m, b, -1), kept(m, a, -2)


@instruction
def rot(m: Machine, a: Exec, b: Exec, c: Exec) -> tuple[Exec, Exec, Exec]:
    """Bring the third item to the top."""
    return kept(m, b, -1), kept(m, c, -2), kept(m, a, -3)


@instruction
def exec_if(m: Machine, otherwise: Exec, then: Exec, condition: Boolean) -> Exec:
    """Run only the next item if true, and only the one after it if false."""
    return kept(m, then if condition else otherwise, -2)


@instruction
def when(m: Machine, block: Exec, condition: Boolean) -> Exec:
    """Skip the next item unless the Boolean is true."""
    return kept(m, block, -1) if condition else NOTHING


@instruction
def k_combinator(m: Machine, b: Exec, a: Exec) -> Exec:
    """In place of the next items A B, run A."""
    return kept(m, a, -2)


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


@instruction
def y_combinator(m: Machine, a: Exec) -> tuple[Exec, Exec]:
    """Run the next item A, then (:exec_y A)."""
    return kept(m, _pair(m, m.current, a), 0), kept(m, a, -1)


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


@instruction(reads=(BOOLEAN,))
def do_while(m: Machine, block: Exec) -> tuple[Exec, Exec, Exec]:
    """Run the next item once, then go on as :exec_while does."""
    return block, kept(m, _loop_word(m, _WHILE, _DO_WHILE), 0), kept(m, block, 1)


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


@instruction
def do_times(m: Machine, n: Integers, body: Exec) -> Exec:
    """Run the body n times. A no-op unless n > 0."""
    return _counting_call(m, _TIMES, n, body)


_has_more = on_integers(BOOLEAN)(lambda items: length(items) > 1)
_rest = lift(inline(lambda items: part(items, 1, length(items))), [STRING], [STRING])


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
    if decide(m, _has_more(m, items)):
        rest = new_atom(m, DEFERRED + stack, _rest(m, (items,))[0])
        for code in (m.current, rest, block):
            offer(m, code, EXEC)
    elif not decide(m, has_items(m, items)):
        drop(m, stack, 1)
        drop(m, EXEC, 1)
        return
    drop(m, stack, 1)
    offer(m, elements_at(m, items, 0, element_stack(stack)), element_stack(stack))
