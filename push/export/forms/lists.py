"""The forms of the instructions that build code and take it apart."""

from typing import Any

from push.export.forms.declaration import form
from push.export.plain.code import LIST, Code, as_code, is_list, members, subtree
from push.export.plain.machine import Machine
from push.instructions import lists


@form(lists.car)
def car(m: Machine, items: Code) -> Code:
    return subtree(items, 1) if len(items) > 1 else items


@form(lists.cdr)
def cdr(m: Machine, items: Code) -> Code:
    return m.new_list(members(items)[1:])


@form(lists.cons)
def cons(m: Machine, item: Code, items: Code) -> Code:
    return m.new_list([item, *members(items)])


@form(lists.pair)
def pair(m: Machine, a: Code, b: Code) -> Code:
    return m.new_list([a, b])


@form(lists.append)
def append(m: Machine, a: Code, b: Code) -> Code:
    return m.new_list(members(a) + members(b))


@form(lists.member_count)
@form(lists.value_from_code)
def member_count(m: Machine, items: Code) -> int:
    return len(members(items))


@form(lists.point_count)
def point_count(m: Machine, item: Code) -> int:
    return len(item)


@form(lists.atom)
def is_atom(m: Machine, item: Code) -> bool:
    return not is_list(item)


@form(lists.null)
def is_null(m: Machine, item: Code) -> bool:
    return is_list(item) and len(item) == 1


@form(lists.nth)
def nth_member(m: Machine, i: int, items: Code) -> Code:
    found = members(items)
    return found[m.wrapped(i, len(found))] if found else items


@form(lists.nthcdr)
def nthcdr(m: Machine, i: int, items: Code) -> Code:
    found = members(items)
    return m.new_list(found[m.wrapped(i, len(found)) :] if found else [])


@form(lists.extract)
def extract(m: Machine, i: int, item: Code) -> Code:
    return subtree(item, m.wrapped(i, len(item)))


@form(lists.insert)
def insert(m: Machine, i: int, new: Code, item: Code) -> Code:
    point = m.wrapped(i, len(item))
    old = len(subtree(item, point))
    before = [
        (word, value + len(new) - old) if word == LIST and at + value > point else (word, value)
        for at, (word, value) in enumerate(item[:point])
    ]
    return m.within_limit((*before, *new, *item[point + old :]))


@form(lists.replace_atoms)
def replace_atoms(m: Machine, source: Code, shape: Code) -> Code:
    donors = (point for point in source if point[0] != LIST)
    return m.within_limit(tuple(p if p[0] == LIST else next(donors, p) for p in shape))


@form(lists.code_from_integer)
def code_from_integer(m: Machine, a: Any) -> Code:
    return as_code("integer", a)


@form(lists.code_from_float)
def code_from_float(m: Machine, a: Any) -> Code:
    return as_code("float", a)


@form(lists.code_from_boolean)
def code_from_boolean(m: Machine, a: Any) -> Code:
    return as_code("boolean", a)


@form(lists.code_from_name)
def code_from_name(m: Machine, a: Any) -> Code:
    return as_code("name", a)


@form(lists.code_from_type)
def code_from_type(m: Machine, a: Any) -> Code:
    return as_code("type", a)
