"""The forms of Propeller's instructions that push code on EXEC."""

from typing import Any

from push.export.forms.control import toward
from push.export.forms.declaration import form
from push.export.forms.iteration import head, tail
from push.export.forms.push_all import element_stack
from push.export.plain.code import EMPTY_LIST, Code, as_code, list_of, members
from push.export.plain.machine import Machine
from push.instructions import propeller_control
from push.instructions.propeller_control import LOOP_WORDS

Pushed = tuple[Any, ...]


def unless_large(m: Machine, code: Code) -> Code:
    return code if len(code) <= m.rules.point_limit else EMPTY_LIST


def kept(m: Machine, code: Code, growth: int) -> Code | None:
    """Return what pushing the code leaves on EXEC, once that has grown by `growth` items."""
    return unless_large(m, code) if m.room("exec") > growth else None


@form(propeller_control.dup)
def exec_dup(m: Machine, a: Code) -> Pushed:
    return a, kept(m, a, 0)


@form(propeller_control.swap)
def exec_swap(m: Machine, a: Code, b: Code) -> Pushed:
    return kept(m, b, -1), kept(m, a, -2)


@form(propeller_control.rot)
def exec_rot(m: Machine, a: Code, b: Code, c: Code) -> Pushed:
    return kept(m, b, -1), kept(m, c, -2), kept(m, a, -3)


@form(propeller_control.exec_if)
def exec_if(m: Machine, otherwise: Code, then: Code, condition: bool) -> Code | None:
    return kept(m, then if condition else otherwise, -2)


@form(propeller_control.when)
def exec_when(m: Machine, block: Code, condition: bool) -> Code | None:
    return kept(m, block, -1) if condition else None


@form(propeller_control.k_combinator)
def k_combinator(m: Machine, b: Code, a: Code) -> Code | None:
    return kept(m, a, -2)


@form(propeller_control.s_combinator)
def s_combinator(m: Machine, c: Code, b: Code, a: Code) -> Pushed:
    return kept(m, list_of([b, c]), -1), kept(m, c, -2), kept(m, a, -3)


@form(propeller_control.y_combinator)
def y_combinator(m: Machine, a: Code) -> Pushed:
    return kept(m, list_of([m.current, a]), 0), kept(m, a, -1)


@form(propeller_control.run_while)
def run_while(m: Machine, block: Code) -> Pushed:
    if not m.has("boolean", 1):
        return None, None, None
    again = bool(m.stacks["boolean"][-1])
    m.stacks["boolean"].pop()
    return (block, kept(m, m.current, 0), kept(m, block, 1)) if again else (None, None, None)


@form(propeller_control.do_while, spells=LOOP_WORDS)
def do_while(m: Machine, block: Code) -> Pushed:
    return block, kept(m, ((":exec_while", 0),), 0), kept(m, block, 1)


def _range_call(m: Machine, start: int, stop: int, body: Code) -> Code | None:
    bounds = [as_code("integer", start), as_code("integer", stop)]
    return kept(m, list_of([*bounds, ((":exec_do_range", 0),), body]), -1)


@form(propeller_control.do_range, spells=LOOP_WORDS, loop="range")
def do_range(m: Machine, start: int, stop: int, body: Code) -> Pushed:
    if start == stop:
        return start, None, kept(m, body, -1)
    return start, _range_call(m, m.call(toward, start, stop), stop, body), kept(m, body, 0)


@form(propeller_control.do_count, spells=LOOP_WORDS)
def do_count(m: Machine, n: int, body: Code) -> Code | None:
    if n > 0:
        return _range_call(m, 0, n - 1, body)
    raise m.undefined()


@form(propeller_control.do_times, spells=LOOP_WORDS)
def do_times(m: Machine, n: int, body: Code) -> Code | None:
    return do_count(m, n, list_of([((":integer_pop", 0),), *members(body)]))


@form(propeller_control.iterate, loop="sequence")
def iterate(m: Machine, stack: str) -> None:
    if not m.supplies((stack, "exec")):
        return
    items, waiting = m.stacks[stack][-1], m.stacks["exec"]
    if items:
        if rest := m.call(tail, items):
            for code in (m.current, as_code(stack, rest), waiting[-1]):
                waiting += [unless_large(m, code)] * (m.room("exec") > 0)
        m.push(element_stack(stack), m.call(head, items))
    else:
        waiting.pop()
    m.stacks[stack].pop()
