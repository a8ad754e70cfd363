"""The forms of the code instructions in which Clojush differs from Push3."""

from push.export.forms.declaration import form
from push.export.forms.lists import nth_member, nthcdr
from push.export.forms.searches import position_in
from push.export.plain.code import (
    EMPTY_LIST,
    LIST,
    Code,
    Point,
    list_of,
    members,
    same_code,
    subtree,
)
from push.export.plain.machine import Machine, Refused
from push.instructions import clojush_code
from push.language.opcodes import CODE_CONS, CODE_QUOTE, CODE_WRAP, NIL


@form(clojush_code.append)
def append_second(m: Machine, a: Code, b: Code) -> Code:
    return m.new_list(members(b) + members(a))


@form(clojush_code.wrap)
def wrap(m: Machine, item: Code) -> Code:
    return m.new_list([item])


@form(clojush_code.nth)
def clojush_nth(m: Machine, i: int, items: Code) -> Code:
    if items == EMPTY_LIST:
        raise m.undefined()
    return nth_member(m, i, items)


@form(clojush_code.nthcdr)
def clojush_nthcdr(m: Machine, i: int, items: Code) -> Code:
    if items == EMPTY_LIST:
        raise m.undefined()
    return nthcdr(m, i, items)


@form(clojush_code.position)
def clojush_position(m: Machine, item: Code, items: Code) -> int:
    word, value = item[0]
    is_false = word == "nil" or (word == "boolean literal" and not value)
    return -1 if is_false else position_in(m, item, items)


@form(clojush_code.member)
def clojush_member(m: Machine, item: Code, items: Code) -> bool:
    return clojush_position(m, item, items) >= 0


@form(clojush_code.container, writes=(NIL,))
def clojush_container(m: Machine, part: Code, whole: Code) -> Code:
    for at in range(len(whole)):
        found = subtree(whole, at)
        if len(found) > len(part) and clojush_member(m, part, found):
            return found
    return (("nil", 0),)


@form(clojush_code.subst)
def clojush_subst(m: Machine, new: Code, old: Code, whole: Code) -> Code:
    result: list[Point] = []
    open_lists = []  # Each is where a list starts in the result, and its last point in `whole`.
    for at, (word, value) in enumerate(whole):
        open_lists.append((len(result), at + value - 1 if word == LIST else at))
        result.append((word, value))
        while open_lists and open_lists[-1][1] == at:
            start = open_lists.pop()[0]
            if result[start][0] == LIST:
                result[start] = LIST, len(result) - start
            if len(result) - start == len(old) and same_code(tuple(result[start:]), old):
                result[start:] = new
        if len(result) > max(m.rules.point_limit, len(whole)):
            raise Refused
    return m.within_limit(tuple(result))


@form(clojush_code.map_members, writes=(CODE_QUOTE, CODE_WRAP, CODE_CONS))
def map_code(m: Machine, items: Code, body: Code) -> Code:
    found = members(items)
    if len(found) * len(body) > m.rules.point_limit:
        raise Refused
    calls = [list_of([m.instruction("CODE_QUOTE"), item, body]) for item in found]
    conses = [m.instruction("CODE_CONS")] * (len(found) - 1)
    return m.new_list([*calls, m.instruction("CODE_WRAP"), *conses])
