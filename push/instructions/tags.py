"""These instructions store values under Clojush's tags, and find them by the closest match.

Clojush has no names, so its tags are the bindings: tag 12 is the name `n12` in EXEC's table. They
lie on top of whatever `push.instructions.environments` keeps there. An instruction such as
`tagged_12` is one opcode for all tags, and its node's value is the tag.
"""

from typing import Any

from push.engine.code import as_code, new_atom
from push.engine.declaration import OWN, Exec, Integer, Item, Stack, instruction
from push.engine.groups import decide
from push.engine.heap import nodes, work_through
from push.engine.layout import UNDEFINED, Machine
from push.engine.stacks import depth, drop, fits, has, items, peek, push, push_if_room
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.language.opcodes import BOOLEAN, BOUND, CHAR, CODE, DEFERRED, EXEC, KEYS, TYPE_BITS
from push.native import compiled, copy, inline

TAG_LIMIT = 10_000  # An integer stands for a tag modulo this, which is Clojush's default.

_TYPES = "exec", "code", "integer", "float", "boolean", "char", "string"
_WRITTEN = "tagged_0", "untag_0", *(f"tag_{name}_0" for name in _TYPES)


@inline
def key_of(number: int, table: int) -> int:
    return (number << TYPE_BITS) | table


@inline
def tag_at(m: Machine, place: int) -> int:
    return int(items(m, KEYS)[place] >> TYPE_BITS)


@compiled
def first_tag(m: Machine) -> int:
    """Return the place on KEYS and BOUND at which the tags start."""
    place = depth(m, KEYS)
    while place and items(m, KEYS)[place - 1] % (1 << TYPE_BITS) == EXEC:
        place -= 1
    m.fuel -= (depth(m, KEYS) - place) >> 1
    work_through(m, depth(m, KEYS) - place)
    return place


@inline
def written(m: Machine, handle: int, stack: int) -> int:
    """Write an item of any stack as code."""
    return new_atom(m, DEFERRED + CHAR, handle) if stack == CHAR else as_code(m, handle, stack)


@inline
def _own_tag(m: Machine) -> int:
    return int(nodes(m)[m.current]["value"])


@compiled
def _closest(m: Machine, tag: int) -> int:
    """Find the least tag that is not below this one, or else the least of all. -1 means none."""
    best = -1
    least_distance = 0
    for place in range(first_tag(m), depth(m, KEYS)):
        distance = (tag_at(m, place) - tag) & (2**62 - 1)  # Lower tags wrap round to the end.
        if best < 0 or distance < least_distance:
            best = place
            least_distance = distance
    return best


@inline
def _match(m: Machine) -> int:
    """Find the running instruction's closest match. Without one, it is a no-op."""
    place = _closest(m, _own_tag(m))
    m.reason = UNDEFINED if place < 0 else 0
    return place


@instruction
def tag(m: Machine, stack: Stack, value: Item) -> None:
    """Store the item under the tag. Any tag can stand in place of the 0."""
    place = _closest(m, _own_tag(m))
    if place >= 0 and tag_at(m, place) == _own_tag(m):
        items(m, BOUND)[place] = written(m, value, stack)
    elif fits(m, KEYS, 1):
        push(m, key_of(_own_tag(m), EXEC), KEYS)
        push(m, written(m, value, stack), BOUND)


def check_room(m: plain.Machine) -> None:
    """Refuse the instruction if tags, environments and returned items fill the depth limit."""
    if len(m.bindings) + len(m.environments) >= m.rules.depth_limit:
        raise plain.Refused


@python_form(tag)
def python_tag(m: plain.Machine, stack: str, value: Any) -> None:
    key = m.current[0][1], "exec"
    if key not in m.bindings:
        check_room(m)
    m.bindings[key] = plain.as_code(stack, value)


@instruction
def tag_vector(m: Machine) -> None:
    """Do nothing, as in Clojush, which cannot tag a vector."""


@python_form(tag_vector)
def python_tag_vector(m: plain.Machine) -> None:
    pass


@instruction(effect="-> {own}", writes=(OWN,))
def tagged(m: Machine, stack: Stack) -> None:
    """Push the item whose tag is the closest match. Without any tags, it is a no-op."""
    place = _match(m)
    if place >= 0:
        push_if_room(m, items(m, BOUND)[place], CODE if stack == CODE else EXEC)


def _python_closest(m: plain.Machine) -> tuple[Any, str]:
    if not m.bindings:
        raise m.undefined()
    keys: list[tuple[Any, str]] = sorted(m.bindings)
    return next((key for key in keys if key[0] >= m.current[0][1]), keys[0])


@python_form(tagged)
def python_tagged(m: plain.Machine, stack: str) -> None:
    m.push(stack, m.bindings[_python_closest(m)])


@instruction(effect="test:BOOLEAN -> EXEC", reads=(BOOLEAN,), writes=(EXEC,))
def tagged_when(m: Machine) -> None:
    """If the test is true, run the closest match. Without any tags, it is a no-op."""
    place = _match(m)
    if place >= 0 and has(m, BOOLEAN, 1) and fits(m, EXEC, 1):
        if decide(m, peek(m, BOOLEAN, 0)):
            push(m, items(m, BOUND)[place], EXEC)
        drop(m, BOOLEAN, 1)


@python_form(tagged_when)
def python_tagged_when(m: plain.Machine, stack: str) -> None:
    item = m.bindings[_python_closest(m)]
    if m.has("boolean", 1):
        if m.stacks["boolean"][-1]:
            m.push(stack, item)
        m.stacks["boolean"].pop()


@instruction
def untag(m: Machine) -> None:
    """Forget the tag that is the closest match. Without any tags, it is a no-op."""
    place = _match(m)
    if place >= 0:
        for stack in (KEYS, BOUND):
            drop(m, stack, 1)
            copy(items(m, stack), place, items(m, stack), place + 1, depth(m, stack) - place)


@python_form(untag)
def python_untag(m: plain.Machine) -> None:
    del m.bindings[_python_closest(m)]


@instruction
def with_integer_tag(m: Machine, i: Integer) -> Exec:
    """Run the tag instruction that this one names, with the tag abs(i) modulo 10,000."""
    number = i % TAG_LIMIT if i >= 0 else -(i % -TAG_LIMIT)
    return new_atom(m, nodes(m)[m.current]["op"] - 1, number)  # The dialect adds them in pairs.


@python_form(with_integer_tag, spells=_WRITTEN)
def python_with_integer_tag(m: plain.Machine, i: int) -> plain.Code:
    name = m.current[0][0].removeprefix("integer_").removesuffix("_instruction")
    return ((f"{name}_0", m.wrapped(i, TAG_LIMIT)),)
