"""The forms of Push1's own instructions."""

from push.export.forms.declaration import form
from push.export.plain.code import AFTER_DO, AFTER_MAP, EMPTY_LIST, Code, is_list, list_of, members
from push.export.plain.machine import Machine
from push.instructions import push1
from push.language import opcodes


@form(push1.quote)
def quote_next(m: Machine) -> None:
    m.quoting = True


@form(push1.do, writes=(opcodes.AFTER_DO,))
def do_then_pop(m: Machine, item: Code) -> tuple[Code, ...]:
    return item, ((AFTER_DO, 0),), item


@form(push1.after_do)
def after_do(m: Machine) -> None:
    if m.has("code", 1):
        m.stacks["code"].pop()


def _map_round(m: Machine, body: Code, items: Code, index: int, results: Code) -> None:
    """Go on with the member at `index`. The state waits on EXEC, under the continuation."""
    found = members(items)
    if index < len(found):
        m.push("code", found[index])
        m.stacks["exec"] += results, items, body, ((AFTER_MAP, index + 1),), body
    elif is_list(results) and len(results) <= m.rules.point_limit:
        m.push("code", results)


@form(push1.map_members, writes=(opcodes.AFTER_MAP,))
def map_members(m: Machine) -> None:
    if m.has("code", 2) and m.fits("exec", 5):
        items, body = m.stacks["code"].pop(), m.stacks["code"].pop()
        _map_round(m, body, items, 0, EMPTY_LIST)


@form(push1.after_map)
def after_map(m: Machine) -> None:
    has_result = m.has("code", 1)
    body, items, results = (m.stacks["exec"].pop() for _ in range(3))
    if has_result:
        result = m.stacks["code"].pop()
        fits = is_list(results) and len(results) + len(result) <= m.rules.point_limit
        # Any atom stands for a list that grew too large.
        results = list_of([*members(results), result]) if fits else m.current
    _map_round(m, body, items, m.current[0][1], results)


@form(push1.convert, writes=tuple(opcodes.CONVERT + stack for stack in opcodes.TYPES))
def convert(m: Machine) -> None:
    source = ["boolean", "integer", *m.stacks["type"][-2:]][-2]
    m.perform(m.action(f"from {source}"))


@form(push1.symbol_from_code)
def symbol_from_code(m: Machine, stack: str) -> None:
    if not m.has("code", 1):
        return
    word, value = m.stacks["code"][-1][0]
    if word != f"{stack} literal":
        raise m.undefined()
    if m.fits(stack, 1):
        m.stacks[stack].append(value)
        m.stacks["code"].pop()


@form(push1.inconvertible)
def inconvertible(m: Machine) -> None:
    raise m.undefined()


@form(push1.instructions, writes=tuple(range(opcodes.FIGURE_1_START, opcodes.FIRST_FREE)))
def instructions(m: Machine) -> Code:
    stack = (m.stacks["type"] or ["integer"])[-1]
    words = m.rules.spellings["FIGURE_1"].split()
    return m.new_list([((word, 0),) for word in words if stack in m.rules.words[word]])
