"""These are the code instructions that only Clojush has, or in which it differs from Push3."""

from push.engine.code import (
    close_list,
    end,
    first_member,
    joined,
    length,
    new_atom,
    new_instruction,
    new_list,
    put,
    same,
    settled,
    size,
    within_limit,
)
from push.engine.declaration import Boolean, Code, Exec, Integer, Integers, instruction
from push.engine.heap import nodes
from push.engine.layout import Machine
from push.engine.sequences import undefined
from push.instructions import plain
from push.instructions.lists import member_at, python_nth_member, python_nthcdr
from push.instructions.plain.forms import python_form
from push.instructions.searches import position_in, python_position_in
from push.language.opcodes import BOOLEAN, CODE_CONS, CODE_QUOTE, CODE_WRAP, LITERAL, NIL
from push.native import inline


@instruction(blocks=1)
def open_block(m: Machine) -> None:
    """Do nothing. In a genome, it opens a block."""


@instruction
def append(m: Machine, a: Code, b: Code) -> Code:
    """The members of the top item, then those of the second."""
    return joined(m, first_member(m, b), end(m, b), first_member(m, a), end(m, a))


@python_form(append)
def python_append_second(m: plain.Machine, a: plain.Code, b: plain.Code) -> plain.Code:
    return m.new_list(plain.members(b) + plain.members(a))


@instruction
def wrap(m: Machine, item: Code) -> Code:
    """A list of the item alone."""
    return joined(m, item, end(m, item), 0, 0)


@python_form(wrap)
def python_wrap(m: plain.Machine, item: plain.Code) -> plain.Code:
    return m.new_list([item])


@instruction
def nth(m: Machine, i: Integers, items: Code) -> Code:
    """Member abs(i), modulo the length. An empty list makes it a no-op."""
    return member_at(m, items, i) if length(m, items) else undefined(m)


@python_form(nth)
def python_clojush_nth(m: plain.Machine, i: int, items: plain.Code) -> plain.Code:
    if items == plain.EMPTY_LIST:
        raise m.undefined()
    return python_nth_member(m, i, items)


@instruction
def nthcdr(m: Machine, i: Integers, items: Code) -> Code:
    """The list without its first abs(i) members, modulo the length. A no-op if it is empty."""
    if not length(m, items):
        return undefined(m)
    return joined(m, member_at(m, items, i), end(m, items), 0, 0)


@python_form(nthcdr)
def python_clojush_nthcdr(m: plain.Machine, i: int, items: plain.Code) -> plain.Code:
    if items == plain.EMPTY_LIST:
        raise m.undefined()
    return python_nthcdr(m, i, items)


@inline
def _position(m: Machine, item: int, items: int) -> int:
    """Clojush looks for members in a way that never finds `false` or `nil`."""
    op, value = nodes(m)[item]["op"], nodes(m)[item]["value"]
    is_false = op == NIL or (op == LITERAL + BOOLEAN and not value)
    return -1 if is_false else position_in(m, item, items)


@instruction
def member(m: Machine, item: Code, items: Code) -> Boolean:
    """Whether the second item is a top-level member of the top one. `false` never is."""
    return _position(m, settled(m, item), settled(m, items)) >= 0


@python_form(member)
def python_clojush_member(m: plain.Machine, item: plain.Code, items: plain.Code) -> bool:
    return python_clojush_position(m, item, items) >= 0


@instruction
def position(m: Machine, item: Code, items: Code) -> Integer:
    """Where the second item is among the top one's members; -1 if it is not, or is `false`."""
    return _position(m, settled(m, item), settled(m, items))


@python_form(position)
def python_clojush_position(m: plain.Machine, item: plain.Code, items: plain.Code) -> int:
    word, value = item[0]
    is_false = word == "nil" or (word == "boolean literal" and not value)
    return -1 if is_false else python_position_in(m, item, items)


@instruction
def container(m: Machine, part: Code, whole: Code) -> Code:
    """The first list in the top item that has the second as a member, or else `nil`."""
    whole, part = settled(m, whole), settled(m, part)
    for at in range(whole, end(m, whole)):
        if size(m, at) > size(m, part) and _position(m, part, at) >= 0:
            return at
    return new_atom(m, NIL, 0)


@python_form(container, writes=(NIL,))
def python_clojush_container(m: plain.Machine, part: plain.Code, whole: plain.Code) -> plain.Code:
    for at in range(len(whole)):
        found = plain.subtree(whole, at)
        if len(found) > len(part) and python_clojush_member(m, part, found):
            return found
    return (("nil", 0),)


@instruction
def subst(m: Machine, new: Code, old: Code, whole: Code) -> Code:
    """The top item with the third in place of every occurrence of the second, innermost first."""
    whole, old, new, code = settled(m, whole), settled(m, old), settled(m, new), nodes(m)
    result, most, parent = m.top >> 1, max(m.point_limit, size(m, whole)), 0
    for at in range(whole, end(m, whole)):
        done = put(m, at, at + 1)
        if size(m, at) > 1:  # until it is complete, a list notes its parent and its source
            code[done]["size"], code[done]["value"], parent = at, parent, done
            continue
        while done:
            if same(m, done, old):
                m.top = 2 * done
                put(m, new, end(m, new))
            done = parent if parent and end(m, size(m, parent)) == at + 1 else 0
            if done:
                parent = code[done]["value"]
                code[done]["size"], code[done]["value"] = (m.top >> 1) - done, 0
        if (m.top >> 1) - result > most:
            break
    within_limit(m, (m.top >> 1) - result)
    return result


@python_form(subst)
def python_clojush_subst(
    m: plain.Machine, new: plain.Code, old: plain.Code, whole: plain.Code
) -> plain.Code:
    result: list[plain.Point] = []
    open_lists = []  # Each is where a list starts in the result, and its last point in `whole`.
    for at, (word, value) in enumerate(whole):
        open_lists.append((len(result), at + value - 1 if word == plain.LIST else at))
        result.append((word, value))
        while open_lists and open_lists[-1][1] == at:
            start = open_lists.pop()[0]
            if result[start][0] == plain.LIST:
                result[start] = plain.LIST, len(result) - start
            if len(result) - start == len(old) and plain.same_code(tuple(result[start:]), old):
                result[start:] = new
        if len(result) > max(m.rules.point_limit, len(whole)):
            raise plain.Refused
    return m.within_limit(tuple(result))


@instruction(blocks=0)
def map_members(m: Machine, items: Code, body: Exec) -> Exec:
    """Run the next item on each member of the top of CODE, and gather the results in a list."""
    count, at = length(m, items), first_member(m, items)
    points = 2 + end(m, items) - at + count * (2 + size(m, body)) + max(count - 1, 0)
    if not within_limit(m, points):
        return body
    root = new_list(m, points)
    while at < end(m, items):
        call = new_list(m, 1)
        new_instruction(m, CODE_QUOTE)
        put(m, at, end(m, at))
        put(m, body, end(m, body))
        close_list(m, call)
        at = end(m, at)
    new_instruction(m, CODE_WRAP)
    for _ in range(count - 1):
        new_instruction(m, CODE_CONS)
    return root


@python_form(map_members, writes=(CODE_QUOTE, CODE_WRAP, CODE_CONS))
def python_map_code(m: plain.Machine, items: plain.Code, body: plain.Code) -> plain.Code:
    found = plain.members(items)
    if len(found) * len(body) > m.rules.point_limit:
        raise plain.Refused
    calls = [plain.list_of([m.instruction("CODE_QUOTE"), item, body]) for item in found]
    conses = [m.instruction("CODE_CONS")] * (len(found) - 1)
    return m.new_list([*calls, m.instruction("CODE_WRAP"), *conses])
