"""These are Clojush's conditionals and loops. Their block is the next item on EXEC."""

from typing import Any

from push.engine.code import new_atom, new_instruction
from push.engine.columns import lift, on_integers
from push.engine.declaration import ELEMENT, OWN, Boolean, Exec, Stack, instruction
from push.engine.groups import decide
from push.engine.layout import Machine
from push.engine.sequences import element_stack, length, part
from push.engine.stacks import NOTHING, drop, fits, has, is_empty, peek, push
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.instructions.points import has_items
from push.instructions.push_all import elements_at
from push.language.opcodes import BOOLEAN, DEFERRED, EXEC, EXEC_WHILE, STRING
from push.native import inline


@instruction
def when(m: Machine, block: Exec, condition: Boolean) -> Exec:
    """Skip the next item unless the Boolean is true."""
    return block if condition else NOTHING


@python_form(when)
def python_run_when(m: plain.Machine, block: plain.Code, condition: bool) -> plain.Code | None:
    return block if condition else None


@instruction(reads=(BOOLEAN,), effect="block:EXEC condition:BOOLEAN -> EXEC EXEC EXEC")
def run_while(m: Machine, block: Exec) -> tuple[Exec, Exec, Exec]:
    """Pop a Boolean and run the next item, for as long as there is one and it is true."""
    if not is_empty(m, BOOLEAN):
        again = decide(m, peek(m, BOOLEAN, 0))
        drop(m, BOOLEAN, 1)
        if again:
            return block, m.current, block
    return NOTHING, NOTHING, NOTHING


@python_form(run_while)
def python_run_while(m: plain.Machine, block: plain.Code) -> tuple[plain.Code | None, ...]:
    if not m.has("boolean", 1):
        return None, None, None
    results = (block, m.current, block) if m.stacks["boolean"][-1] else (None, None, None)
    m.stacks["boolean"].pop()
    return results


@instruction(reads=(BOOLEAN,))
def do_while(m: Machine, block: Exec) -> tuple[Exec, Exec, Exec]:
    """Run the next item once, then go on as exec_while does."""
    return block, new_instruction(m, EXEC_WHILE), block


@python_form(do_while, writes=(EXEC_WHILE,))
def python_do_while(m: plain.Machine, block: plain.Code) -> tuple[plain.Code, ...]:
    return block, m.instruction("EXEC_WHILE"), block


has_more = on_integers(BOOLEAN)(lambda items: length(items) > 1)
without_first = lift(inline(lambda items: part(items, 1, length(items))), [STRING], [STRING])


@instruction(
    effect="{own} block:EXEC -> an element, EXEC",
    reads=(OWN, EXEC),
    writes=(ELEMENT, EXEC),
    blocks=1,
)
def iterate(m: Machine, stack: Stack) -> None:
    """For each element in turn, push it and run the next item."""
    target = element_stack(stack)
    if not (has(m, stack, 1) and has(m, EXEC, 1) and fits(m, target, 1) and fits(m, EXEC, 3)):
        return
    items, block = peek(m, stack, 0), peek(m, EXEC, 0)
    if decide(m, has_more(m, items)):
        push(m, m.current, EXEC)
        push(m, new_atom(m, DEFERRED + stack, without_first(m, (items,))[0]), EXEC)
        push(m, block, EXEC)
    elif not decide(m, has_items(m, items)):
        drop(m, stack, 1)
        drop(m, EXEC, 1)
        return
    drop(m, stack, 1)
    push(m, elements_at(m, items, 0, target), target)


def head(items: Any) -> Any:
    return items[0]


def tail(items: Any) -> Any:
    return items[1:]


@python_form(iterate, loop="sequence")
def python_iterate(m: plain.Machine, stack: str) -> None:
    target = plain.element_stack(stack)
    if not (m.has(stack, 1) and m.has("exec", 1) and m.fits(target, 1) and m.fits("exec", 3)):
        return
    items, waiting = m.stacks[stack][-1], m.stacks["exec"]
    if items:
        if rest := m.call(tail, items):
            waiting += m.current, plain.as_code(stack, rest), waiting[-1]
        m.stacks[target].append(m.call(head, items))
    else:
        waiting.pop()
    m.stacks[stack].pop()
