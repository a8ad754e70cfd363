"""The forms of the instructions that build the code which runs next."""

from push.export.forms.declaration import form
from push.export.plain.code import Code, as_code, list_of, members
from push.export.plain.machine import Machine
from push.instructions import control
from push.language.opcodes import CODE_POP, CODE_QUOTE, CODE_RANGE, EXEC_RANGE, INTEGER_POP

_RANGE_WORDS = INTEGER_POP, CODE_QUOTE, CODE_RANGE, EXEC_RANGE


@form(control.do, writes=(CODE_POP,))
def do(m: Machine, item: Code) -> tuple[Code, ...]:
    return item, m.instruction("CODE_POP"), item


@form(control.s_combinator)
def s_combinator(m: Machine, c: Code, b: Code, a: Code) -> tuple[Code, ...]:
    return m.new_list([b, c]), c, a


@form(control.y_combinator)
def y_combinator(m: Machine, a: Code) -> tuple[Code, ...]:
    return m.new_list([m.current, a]), a


def _range_call(m: Machine, stack: str, start: int, stop: int, body: Code) -> Code:
    bounds = [as_code("integer", start), as_code("integer", stop)]
    if stack == "code":
        return m.new_list([*bounds, m.instruction("CODE_QUOTE"), body, m.instruction("CODE_RANGE")])
    return m.new_list([*bounds, m.instruction("EXEC_RANGE"), body])


def toward(start: int, stop: int) -> int:
    return start + 1 if start < stop else start - 1


@form(control.do_range, writes=_RANGE_WORDS, loop="range")
def do_range(
    m: Machine, stack: str, start: int, stop: int, body: Code
) -> tuple[int, Code | None, Code]:
    if start == stop:
        return start, None, body
    return start, _range_call(m, stack, m.call(toward, start, stop), stop, body), body


@form(control.do_count, writes=_RANGE_WORDS)
def do_count(m: Machine, stack: str, n: int, body: Code) -> Code:
    if n > 0:
        return _range_call(m, stack, 0, n - 1, body)
    raise m.undefined()


@form(control.do_times, writes=_RANGE_WORDS)
def do_times(m: Machine, stack: str, n: int, body: Code) -> Code:
    return do_count(m, stack, n, list_of([m.instruction("INTEGER_POP"), *members(body)]))
