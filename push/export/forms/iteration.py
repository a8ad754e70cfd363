"""The forms of Clojush's conditionals and loops."""

from typing import Any

from push.export.forms.declaration import form
from push.export.forms.push_all import element_stack
from push.export.plain.code import Code, as_code
from push.export.plain.machine import Machine
from push.instructions import iteration
from push.language.opcodes import EXEC_WHILE


@form(iteration.when)
def run_when(m: Machine, block: Code, condition: bool) -> Code | None:
    return block if condition else None


@form(iteration.run_while)
def run_while(m: Machine, block: Code) -> tuple[Code | None, ...]:
    if not m.has("boolean", 1):
        return None, None, None
    results = (block, m.current, block) if m.stacks["boolean"][-1] else (None, None, None)
    m.stacks["boolean"].pop()
    return results


@form(iteration.do_while, writes=(EXEC_WHILE,))
def do_while(m: Machine, block: Code) -> tuple[Code, ...]:
    return block, m.instruction("EXEC_WHILE"), block


def head(items: Any) -> Any:
    return items[0]


def tail(items: Any) -> Any:
    return items[1:]


@form(iteration.iterate, loop="sequence")
def iterate(m: Machine, stack: str) -> None:
    target = element_stack(stack)
    if not (m.has(stack, 1) and m.has("exec", 1) and m.fits(target, 1) and m.fits("exec", 3)):
        return
    items, waiting = m.stacks[stack][-1], m.stacks["exec"]
    if items:
        if rest := m.call(tail, items):
            waiting += m.current, as_code(stack, rest), waiting[-1]
        m.stacks[target].append(m.call(head, items))
    else:
        waiting.pop()
    m.stacks[stack].pop()
