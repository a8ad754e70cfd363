"""These functions save the state when an environment begins, and bring it back at its end.

`push.instructions.environments` describes the code in which a state is kept.
"""

from push.engine.answers import output_index
from push.engine.code import end, literal_handle, new_atom, new_list, put, size
from push.engine.columns import on_integers
from push.engine.groups import stack_count
from push.engine.heap import mark, nodes, refuse, shared, table, work_through
from push.engine.layout import OWNS, POINTS, Machine
from push.engine.sequences import EMPTY, from_pool, length, part
from push.engine.stacks import depth, drop, fits, has, items, push, push_if_room
from push.instructions.tags import first_tag, key_of, tag_at
from push.language.opcodes import (
    BOUND,
    CHAR,
    CODE,
    DATA,
    DECLARED,
    DEFERRED,
    EXEC,
    INTEGER,
    KEYS,
    LITERAL,
    OUTPUT,
    OUTPUTS,
    PRINTED,
    STRING,
    TYPE_BITS,
)
from push.language.values import START
from push.native import compiled, copy, inline

MOST_POINTS = 1_000_000  # An environment saves no more than this, whatever the point limit is.
FIXED_POINTS = 8  # Each has six lists, `environment_end` and the length of the printed text.
_MOST_COPIED = 2**23  # Past the heap's ceiling by this many words, no more literals are copied.
_lengths = on_integers(INTEGER)(lambda text: length(text))
_cut = on_integers(INTEGER)(lambda text, count: part(text, 0, count) if count else EMPTY)


@inline
def _op(m: Machine, at: int) -> int:
    return int(nodes(m)[at]["op"])


@inline
def _is_data(m: Machine, stack: int) -> bool:
    """Tell whether the stack holds plain values, of a built-in type or of a user's."""
    return stack in DATA or DECLARED <= stack < stack_count(m)


@inline
def _close(m: Machine, root: int) -> None:
    nodes(m)[root]["size"] = (m.top >> 1) - root


@compiled
def _keep(m: Machine, record: int) -> None:
    """Put an environment or a returned item beneath the tags. The caller has checked the room."""
    place = first_tag(m)
    for stack, word in ((KEYS, key_of(place, CODE)), (BOUND, record)):
        copy(items(m, stack), place + 1, items(m, stack), place, depth(m, stack) - place)
        items(m, stack)[place] = word
        drop(m, stack, -1)


@compiled
def _may_save(m: Machine, points: int) -> bool:
    work_through(m, min(points, MOST_POINTS))
    if points > MOST_POINTS:
        refuse(m, POINTS)
    return points <= MOST_POINTS


@compiled
def _tag_points(m: Machine) -> int:
    points = 0
    for place in range(first_tag(m), depth(m, KEYS)):
        points += 1 + size(m, items(m, BOUND)[place])
    return points


@compiled
def _state_points(m: Machine) -> int:
    """Count the points of an environment that saves everything but EXEC."""
    points = FIXED_POINTS + _tag_points(m) + depth(m, OUTPUTS)
    points -= 2 * (output_index(m, PRINTED) < depth(m, OUTPUTS))
    for stack in range(stack_count(m)):
        points += depth(m, stack) * _is_data(m, stack)
    for place in range(depth(m, CODE)):
        points += size(m, items(m, CODE)[place])
    m.fuel -= depth(m, CODE)
    return int(points)


@compiled
def _put_tags(m: Machine) -> None:
    root = new_list(m, 1)
    for place in range(first_tag(m), depth(m, KEYS)):
        new_atom(m, LITERAL + INTEGER, tag_at(m, place))
        put(m, items(m, BOUND)[place], end(m, items(m, BOUND)[place]))
    _close(m, root)


@compiled
def _save(m: Machine, ending: int, waiting: int) -> None:
    """Open an environment that saves the state, with the lowest `waiting` entries of EXEC."""
    m.unrepeatable = True  # It reads every stack, so the search for cycles is to leave it alone.
    at = output_index(m, PRINTED)
    # The printed text only grows, and does so in place, so its length is all that is saved.
    printed = _lengths(m, items(m, OUTPUTS)[at]) if at < depth(m, OUTPUTS) else 0
    root = new_list(m, 1)
    new_atom(m, ending, 0)
    _put_tags(m)
    section = new_list(m, 1)
    for place in range(waiting - 1, -1, -1):
        put(m, items(m, EXEC)[place] & START, items(m, EXEC)[place] >> 32)
    _close(m, section)
    section = new_list(m, 1)
    for place in range(depth(m, CODE)):
        put(m, items(m, CODE)[place], end(m, items(m, CODE)[place]))
    _close(m, section)
    section = new_list(m, 1)
    for stack in range(stack_count(m)):
        for place in range(depth(m, stack) * _is_data(m, stack)):
            new_atom(m, DEFERRED + stack, items(m, stack)[place])
    _close(m, section)
    section = new_list(m, 1)
    new_atom(m, (DEFERRED if printed else LITERAL) + INTEGER, printed)
    for place in range(0, depth(m, OUTPUTS), 2):
        output = items(m, OUTPUTS)[place]
        if output != PRINTED:
            new_atom(m, DEFERRED + output % (1 << TYPE_BITS), items(m, OUTPUTS)[place + 1])
            new_atom(m, OUTPUT + output % (1 << TYPE_BITS), output >> TYPE_BITS)
    _close(m, section)
    _close(m, root)
    _keep(m, root)


@compiled
def _data_stack(m: Machine, at: int) -> int:
    """Return the data stack whose value the node is, or -1 if it is anything else."""
    stack = _op(m, at) - (DEFERRED if _op(m, at) >= DEFERRED else LITERAL)
    return stack if _is_data(m, stack) else -1


@compiled
def _handle(m: Machine, at: int, stack: int) -> int:
    """Return the handle of a saved value."""
    if _op(m, at) == DEFERRED + stack:
        return int(nodes(m)[at]["value"])
    if stack <= CHAR:
        return literal_handle(m, at, stack)
    # Only a run that goes on from a state comes here. The value may be an input of any length.
    if m.top > m.ceiling + _MOST_COPIED:
        mark(m, POINTS, -1)
        return shared(m, EMPTY)
    length_limit = m.length_limit
    m.length_limit = START
    m.reason = 0
    sequence = from_pool(m, stack, nodes(m)[at]["value"])
    m.length_limit = length_limit
    return shared(m, sequence)


@inline
def _section(m: Machine, record: int, index: int) -> tuple[int, int]:
    """Return the run of nodes inside a member of an environment. It is empty if there is none."""
    at = record + 1
    for _ in range(index):
        at = end(m, at) if at < end(m, record) else at
    return (at + 1, end(m, at)) if at < end(m, record) else (0, 0)


@compiled
def _restore_stacks(m: Machine, record: int) -> None:
    at, stop = _section(m, record, 2)
    if at < stop:  # What the environment has not yet run comes first.
        copy(items(m, EXEC), 1, items(m, EXEC), 0, depth(m, EXEC))
        items(m, EXEC)[0] = at | (stop << 32)
        m.fuel -= depth(m, EXEC) >> 3
        drop(m, EXEC, -1)
        m.singles = 0
    drop(m, CODE, depth(m, CODE))
    at, stop = _section(m, record, 3)
    while at < stop:
        push_if_room(m, at, CODE)
        at = end(m, at)
    for stack in range(stack_count(m)):
        drop(m, stack, depth(m, stack) * _is_data(m, stack))
    first, stop = _section(m, record, 4)
    handle = 0
    for at in range(first, stop):
        stack = _data_stack(m, at)
        if stack >= 0:
            is_copy = stack >= STRING and at > first and _op(m, at) == _op(m, at - 1)
            if not (is_copy and nodes(m)[at]["value"] == nodes(m)[at - 1]["value"]):
                handle = _handle(m, at, stack)
            push_if_room(m, handle, stack)


@compiled
def _restore_outputs(m: Machine, record: int) -> None:
    first, stop = _section(m, record, 5)
    at = output_index(m, PRINTED)
    printed = 0
    if at < depth(m, OUTPUTS) and first < stop and _data_stack(m, first) == INTEGER:
        printed = _cut(m, items(m, OUTPUTS)[at], _handle(m, first, INTEGER))
    drop(m, OUTPUTS, depth(m, OUTPUTS))
    if printed:
        push(m, PRINTED, OUTPUTS)
        push(m, printed, OUTPUTS)
    for at in range(first + 1, stop - 1, 2):
        stack = _data_stack(m, at)
        output = key_of(nodes(m)[at + 1]["value"], stack)
        is_register = stack >= 0 and _op(m, at + 1) == OUTPUT + stack
        if is_register and output_index(m, output) > depth(m, OUTPUTS):
            push(m, output, OUTPUTS)
            push(m, _handle(m, at, stack), OUTPUTS)


@compiled
def _restore_tags(m: Machine, record: int, place: int) -> None:
    """Replace the bindings from `place` up with the environment's tags."""
    drop(m, KEYS, depth(m, KEYS) - place)
    drop(m, BOUND, depth(m, BOUND) - place)
    at, stop = _section(m, record, 1)
    while at + 1 < stop and _op(m, at) == LITERAL + INTEGER and fits(m, KEYS, 1):
        push(m, key_of(nodes(m)[at]["value"] & (2**53 - 1), EXEC), KEYS)
        push(m, at + 1, BOUND)
        at = end(m, at + 1)


@compiled
def _give_back(m: Machine, record: int) -> None:
    """Push the item that an environment has returned, or make the pop that it asked for."""
    stack = table(m)[OWNS + _op(m, record + 1)] if size(m, record) > 1 else -1
    item = record + 2
    if size(m, record) == 2:
        is_poppable = stack == CODE or stack == EXEC or _is_data(m, stack)
        if is_poppable and has(m, stack, 1):
            drop(m, stack, 1)
    elif stack == CODE or stack == EXEC:
        push_if_room(m, item, stack)
    elif stack >= 0 and _data_stack(m, item) == stack:
        push_if_room(m, _handle(m, item, stack), stack)
