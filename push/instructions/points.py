"""These entries run the points that are not named instructions: lists, literals and inputs."""

from typing import Any

from push.engine.code import literal_handle, size
from push.engine.columns import on_integers
from push.engine.declaration import OWN, Item, Stack, instruction
from push.engine.groups import decide
from push.engine.heap import nodes, shared, words
from push.engine.layout import UNDEFINED, Machine
from push.engine.loop import CASES, push_input
from push.engine.per_case import on_each, resolved
from push.engine.sequences import EMPTY, from_pool, length
from push.engine.stacks import follow_type, open_list, pass_over, push_if_room
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language.opcodes import BOOLEAN, CODE, INTEGER, STRING, VECTOR_INTEGER, VECTORS
from push.native import compiled

VECTOR_STACKS = "vector_integer", "vector_float", "vector_boolean", "vector_string"


@instruction
def enter_list(m: Machine) -> None:
    """Run a list's members, which are now the front of EXEC's top entry."""
    open_list(m)


@python_form(enter_list)
def python_enter_list(m: plain.Machine) -> None:
    m.stacks["exec"].extend(reversed(plain.members(m.current)))


@instruction
def literal(m: Machine, stack: Stack) -> Item:
    """Push a literal on its stack."""
    return literal_handle(m, m.current, stack)


@instruction
def deferred(m: Machine) -> Item:
    """Push a value that was written into code while it differed between cases."""
    return int(nodes(m)[m.current]["value"])


@instruction(effect="-> the input")
def copy_input(m: Machine) -> None:
    """Push a copy of that input. Without one, it is a no-op."""
    index = nodes(m)[m.current]["value"]
    if index >= m.input_count:
        m.reason = UNDEFINED
    elif words(m)[CASES + index] < VECTOR_INTEGER or _is_filled(m, words(m)[m.inputs + 1 + index]):
        push_input(m, index)
    else:
        _push_empty_vectors(m)


@python_form(copy_input)
def python_copy_input(m: plain.Machine) -> None:
    index = m.current[0][1]
    if index >= len(m.inputs):
        raise m.undefined()
    own, value = m.rules.inputs[index], m.inputs[index]
    has_no_type = own in VECTOR_STACKS and not value
    for stack in VECTOR_STACKS if has_no_type else [own]:
        m.push(stack, value if stack == own else [])


has_items = on_integers(BOOLEAN)(lambda items: length(items) > 0)


@compiled
def _is_filled(m: Machine, vectors: int) -> bool:
    return decide(m, has_items(m, vectors))


@compiled
def _push_empty_vectors(m: Machine) -> None:
    for stack in VECTORS:
        push_if_room(m, shared(m, EMPTY), stack)


@instruction(effect="-> a vector of each type", writes=VECTORS)
def empty_vectors(m: Machine) -> None:
    """Push an empty vector on every vector stack, since it has no type of its own."""
    _push_empty_vectors(m)


@python_form(empty_vectors)
def python_empty_vectors(m: plain.Machine) -> None:
    for stack in VECTOR_STACKS:
        m.push(stack, [])


@on_each([STRING], STRING, costly=True)
def _from_pool(m: Machine, literal: int) -> int:
    return from_pool(m, resolved(m, OWN), literal)


@instruction
def sequence_literal(m: Machine) -> Item:
    """Push a string or a vector."""
    return _from_pool(m, literal_handle(m, m.current, INTEGER))


@python_form(literal)
@python_form(deferred)
@python_form(sequence_literal)
def python_literal(m: plain.Machine) -> Any:
    return m.current[0][1]


@instruction
def quoted(m: Machine) -> None:
    """Push the point on CODE, because `quote` came before it."""
    push_if_room(m, m.current, CODE)
    if size(m, m.current) > 1:
        pass_over(m, size(m, m.current) - 1)
    follow_type(m)


@python_form(quoted)
def python_quoted(m: plain.Machine) -> None:
    m.push("code", m.current)
    m.quoting = False
