"""These instructions build code and take it apart. An atom counts as a list of itself."""

from typing import Any

import numpy as np

from push.engine.code import (
    as_code,
    end,
    first_member,
    is_list,
    joined,
    length,
    put,
    size,
    within_limit,
)
from push.engine.columns import agreed, on_integers
from push.engine.declaration import (
    Boolean,
    Booleans,
    Code,
    Floats,
    Integer,
    Integers,
    Name,
    Type,
    Value,
    instruction,
)
from push.engine.heap import allocate_nodes, nodes, shared, work_through
from push.engine.layout import Machine
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language import tree
from push.language.opcodes import BOOLEAN, FLOAT, INTEGER, NAME, TYPE
from push.native import inline


@instruction
def car(m: Machine, items: Code) -> Code:
    """The first member. An atom or an empty list is left as it is."""
    return items + (size(m, items) > 1)


@python_form(car)
def python_car(m: plain.Machine, items: plain.Code) -> plain.Code:
    return plain.subtree(items, 1) if len(items) > 1 else items


@instruction
def cdr(m: Machine, items: Code) -> Code:
    """All but the first member. An atom gives an empty list."""
    stop = end(m, items)
    return joined(m, end(m, items + 1) if size(m, items) > 1 else stop, stop, 0, 0)


@python_form(cdr)
def python_cdr(m: plain.Machine, items: plain.Code) -> plain.Code:
    return m.new_list(plain.members(items)[1:])


@instruction
def cons(m: Machine, item: Code, items: Code) -> Code:
    """The second item put in front of the members of the top one."""
    return joined(m, item, end(m, item), first_member(m, items), end(m, items))


@python_form(cons)
def python_cons(m: plain.Machine, item: plain.Code, items: plain.Code) -> plain.Code:
    return m.new_list([item, *plain.members(items)])


@instruction
def pair(m: Machine, a: Code, b: Code) -> Code:
    """A list of the two items, the second item first."""
    return joined(m, a, end(m, a), b, end(m, b))


@python_form(pair)
def python_pair(m: plain.Machine, a: plain.Code, b: plain.Code) -> plain.Code:
    return m.new_list([a, b])


@instruction
def append(m: Machine, a: Code, b: Code) -> Code:
    """The members of the second item, then those of the top one."""
    return joined(m, first_member(m, a), end(m, a), first_member(m, b), end(m, b))


@python_form(append)
def python_append(m: plain.Machine, a: plain.Code, b: plain.Code) -> plain.Code:
    return m.new_list(plain.members(a) + plain.members(b))


@instruction
def member_count(m: Machine, items: Code) -> Integer:
    """The number of top-level members. An atom has one."""
    return length(m, items)


@instruction
def point_count(m: Machine, item: Code) -> Integer:
    """The number of points."""
    return size(m, item)


@python_form(point_count)
def python_point_count(m: plain.Machine, item: plain.Code) -> int:
    return len(item)


@instruction
def atom(m: Machine, item: Code) -> Boolean:
    """Whether the item is not a list."""
    return not is_list(m, item)


@python_form(atom)
def python_is_atom(m: plain.Machine, item: plain.Code) -> bool:
    return not plain.is_list(item)


@instruction
def null(m: Machine, item: Code) -> Boolean:
    """Whether the item is the empty list."""
    return is_list(m, item) and size(m, item) == 1


@python_form(null)
def python_is_null(m: plain.Machine, item: plain.Code) -> bool:
    return plain.is_list(item) and len(item) == 1


@on_integers(INTEGER)
def _wrapped(index: int, count: int) -> int:
    """abs(index) % count. Dividing floats vectorises, and a second round makes it exact."""
    magnitude = np.uint64(abs(index))
    near = int(np.int64(magnitude - np.uint64(float(magnitude) / count) * np.uint64(count)))
    return near - int(np.floor(near / count)) * count


@inline
def _index(m: Machine, index: int, count: int) -> int:
    return agreed(m, _wrapped(m, index, shared(m, count))) if count > 1 else 0


@inline
def member_at(m: Machine, items: int, index: int) -> int:
    return tree.skip(nodes(m), first_member(m, items), _index(m, index, length(m, items)))


@instruction
def nth(m: Machine, i: Integers, items: Code) -> Code:
    """Member abs(i), modulo the length. An empty list gives itself."""
    return member_at(m, items, i) if size(m, items) > 1 else items


@python_form(nth)
def python_nth_member(m: plain.Machine, i: int, items: plain.Code) -> plain.Code:
    found = plain.members(items)
    return found[m.wrapped(i, len(found))] if found else items


@instruction
def nthcdr(m: Machine, i: Integers, items: Code) -> Code:
    """The list without its first abs(i) members, modulo the length."""
    return joined(m, member_at(m, items, i), end(m, items), 0, 0)


@python_form(nthcdr)
def python_nthcdr(m: plain.Machine, i: int, items: plain.Code) -> plain.Code:
    found = plain.members(items)
    return m.new_list(found[m.wrapped(i, len(found)) :] if found else [])


@instruction
def extract(m: Machine, i: Integers, item: Code) -> Code:
    """Point abs(i), modulo the size, counting depth first with the whole item as 0."""
    return item + _index(m, i, size(m, item))


@python_form(extract)
def python_extract(m: plain.Machine, i: int, item: plain.Code) -> plain.Code:
    return plain.subtree(item, m.wrapped(i, len(item)))


@instruction
def insert(m: Machine, i: Integers, new: Code, item: Code) -> Code:
    """The top item with the second in place of point abs(i), modulo the size."""
    point = item + _index(m, i, size(m, item))
    points = size(m, item) - size(m, point) + size(m, new)
    if not within_limit(m, points):
        return item
    result = allocate_nodes(m, points)
    tree.splice(nodes(m), result, nodes(m), item, point, new)
    return result


@python_form(insert)
def python_insert(m: plain.Machine, i: int, new: plain.Code, item: plain.Code) -> plain.Code:
    point = m.wrapped(i, len(item))
    old = len(plain.subtree(item, point))
    before = [
        (word, value + len(new) - old)
        if word == plain.LIST and at + value > point
        else (word, value)
        for at, (word, value) in enumerate(item[:point])
    ]
    return m.within_limit((*before, *new, *item[point + old :]))


@instruction
def replace_atoms(m: Machine, source: Code, shape: Code) -> Code:
    """The top item with its atoms replaced, in order, by the second's, while they last."""
    if not within_limit(m, size(m, shape)):
        return shape
    work_through(m, size(m, source))
    result, code = put(m, shape, end(m, shape)), nodes(m)
    at, stop = result, end(m, result)
    for donor in range(source, end(m, source)):
        while at < stop and is_list(m, at):
            at += 1
        if at == stop:
            break
        m.fuel -= 1
        if not is_list(m, donor):
            code[at] = code[donor]
            at += 1
    return result


@python_form(replace_atoms)
def python_replace_atoms(m: plain.Machine, source: plain.Code, shape: plain.Code) -> plain.Code:
    donors = (point for point in source if point[0] != plain.LIST)
    return m.within_limit(tuple(p if p[0] == plain.LIST else next(donors, p) for p in shape))


@instruction
def code_from_integer(m: Machine, a: Integers) -> Code:
    """Move an integer to CODE."""
    return as_code(m, a, INTEGER)


@python_form(code_from_integer)
def python_code_from_integer(m: plain.Machine, a: Any) -> plain.Code:
    return plain.as_code("integer", a)


@instruction
def code_from_float(m: Machine, a: Floats) -> Code:
    """Move a float to CODE."""
    return as_code(m, a, FLOAT)


@python_form(code_from_float)
def python_code_from_float(m: plain.Machine, a: Any) -> plain.Code:
    return plain.as_code("float", a)


@instruction
def code_from_boolean(m: Machine, a: Booleans) -> Code:
    """Move a Boolean to CODE."""
    return as_code(m, a, BOOLEAN)


@python_form(code_from_boolean)
def python_code_from_boolean(m: plain.Machine, a: Any) -> plain.Code:
    return plain.as_code("boolean", a)


@instruction
def code_from_name(m: Machine, a: Name) -> Code:
    """Move a name to CODE."""
    return as_code(m, a, NAME)


@python_form(code_from_name)
def python_code_from_name(m: plain.Machine, a: Any) -> plain.Code:
    return plain.as_code("name", a)


@instruction
def code_from_type(m: Machine, a: Type) -> Code:
    """Move a type to CODE."""
    return as_code(m, a, TYPE)


@python_form(code_from_type)
def python_code_from_type(m: plain.Machine, a: Any) -> plain.Code:
    return plain.as_code("type", a)


@instruction
def value_from_code(m: Machine, items: Code) -> Value:
    """The item's length, converted."""
    return length(m, items)


@python_form(member_count)
@python_form(value_from_code)
def python_member_count(m: plain.Machine, items: plain.Code) -> int:
    return len(plain.members(items))
