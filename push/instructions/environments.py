"""These instructions begin and end Clojush's environments, and return values from them.

An environment saves the whole state, and its end brings that state back. The bindings hold the
open ones beneath the tags, as code in CODE's table, each followed by what it is going to return:

    (environment_end (tag item ...) (EXEC's items) (CODE's items) (other items) (outputs))
    (return_frominteger 7)
    (return_integer_pop)

When EXEC is empty, the engine runs the instruction at the front of the first of these. Users can
make a state with any bindings, so nothing here trusts them to have those shapes.

The dialect gives consecutive opcodes to `environment_new`, `environment_begin`, `return_tagspace`
and `environment_end`, so that each can find the last.

In the Python forms, the machine's `environments` has a dict of stacks for each open one, which
holds the tags under "tags". A pair follows for each request: a stack, and a list of the item to
push or, to pop, none.
"""

from typing import Any

from push.engine.code import end, new_list, put, size
from push.engine.declaration import Item, Stack, instruction
from push.engine.heap import work_through
from push.engine.layout import UNDEFINED, Machine
from push.engine.stacks import depth, drop, fits, has, items, peek, push
from push.instructions import plain
from push.instructions.plain.forms import python_form
from push.instructions.saved_states import (
    FIXED_POINTS,
    MOST_POINTS,
    _close,
    _give_back,
    _keep,
    _may_save,
    _op,
    _put_tags,
    _restore_outputs,
    _restore_stacks,
    _restore_tags,
    _save,
    _section,
    _state_points,
    _tag_points,
)
from push.instructions.tags import check_room, first_tag, written
from push.language.opcodes import (
    BOUND,
    CODE,
    EXEC,
    KEYS,
    TYPE_BITS,
)
from push.language.values import START
from push.native import compiled, inline


@inline
def _is_open(m: Machine) -> bool:
    return bool(depth(m, KEYS) > 0 and items(m, KEYS)[0] % (1 << TYPE_BITS) == CODE)


@compiled
def _innermost(m: Machine, ending: int) -> int:
    """Return the place of the innermost open environment. `ending` is the opcode that ends it."""
    top = first_tag(m) - 1
    place = top
    while place > 0:
        record = items(m, BOUND)[place]
        if size(m, record) > 1 and _op(m, record + 1) == ending:
            break
        place -= 1
    m.fuel -= top - place
    work_through(m, top - place)
    return max(place, 0)


@instruction(effect="body:EXEC -> EXEC", reads=(EXEC,), writes=(EXEC,), blocks=1)
def environment_new(m: Machine) -> None:
    """Run the next item in a new environment, which ends when it has nothing left to run."""
    if not (has(m, EXEC, 1) and fits(m, KEYS, 1)):
        return
    body = peek(m, EXEC, 0)
    waiting = depth(m, EXEC) - 1
    points = _state_points(m)
    for place in range(min(waiting, MOST_POINTS)):
        points += (items(m, EXEC)[place] >> 32) - (items(m, EXEC)[place] & START)
    m.fuel -= min(waiting, MOST_POINTS)
    m.unrepeatable = True
    if _may_save(m, points):
        _save(m, _op(m, m.current) + 3, waiting)
        drop(m, EXEC, waiting + 1)
        push(m, body, EXEC)
        m.singles = 0


def _checked(saved: dict[str, Any]) -> dict[str, Any]:
    """Return a saved state, or refuse the instruction if it is too large."""
    points = FIXED_POINTS + sum(1 + len(code) for code in saved["tags"].values())
    for name, stack in saved.items():
        if name in ("exec", "code"):
            points += sum(map(len, stack))
        elif name not in ("tags", "printed"):
            points += len(stack) * (1 + name.startswith("output_"))
    if points > MOST_POINTS:
        raise plain.Refused
    return saved


def _python_save(m: plain.Machine, waiting: list[Any]) -> None:
    check_room(m)
    stacks = {name: [*items] for name, items in m.stacks.items()}
    m.environments.append(_checked({**stacks, "exec": waiting, "tags": {**m.bindings}}))


@python_form(environment_new, spells=("environment_end",))
def python_environment_new(m: plain.Machine) -> None:
    m.enter_environment()
    if m.has("exec", 1):
        _python_save(m, m.stacks["exec"][:-1])
        del m.stacks["exec"][:-1]


@instruction
def environment_begin(m: Machine) -> None:
    """Run all that follows in a new environment."""
    m.unrepeatable = True
    if fits(m, KEYS, 1) and _may_save(m, _state_points(m)):
        _save(m, _op(m, m.current) + 2, 0)


@python_form(environment_begin, spells=("environment_end",))
def python_environment_begin(m: plain.Machine) -> None:
    m.enter_environment()
    _python_save(m, [])


@instruction
def return_tagspace(m: Machine) -> None:
    """Make the present tags those that the end of the environment brings back."""
    if not _is_open(m):
        m.reason = UNDEFINED
        return
    place = _innermost(m, _op(m, m.current) + 1)
    record = items(m, BOUND)[place]
    first, stop = _section(m, record, 1)
    if first and _may_save(m, size(m, record) - (stop - first) + _tag_points(m)):
        root = put(m, record, first - 1)
        _put_tags(m)
        put(m, stop, end(m, record))
        _close(m, root)
        items(m, BOUND)[place] = root


def _python_innermost(m: plain.Machine) -> int:
    if not m.environments:
        raise m.undefined()
    places = reversed(range(len(m.environments)))
    return next(place for place in places if isinstance(m.environments[place], dict))


@python_form(return_tagspace)
def python_return_tagspace(m: plain.Machine) -> None:
    place = _python_innermost(m)
    m.environments[place] = _checked({**m.environments[place], "tags": {**m.bindings}})


@instruction
def environment_end(m: Machine) -> None:
    """Bring back the state in which the innermost environment began, with what it has returned."""
    if not _is_open(m):
        m.reason = UNDEFINED
    elif fits(m, EXEC, 1):
        m.unrepeatable = True
        place = _innermost(m, _op(m, m.current))
        record = items(m, BOUND)[place]
        m.fuel -= size(m, record)
        work_through(m, size(m, record))
        _restore_stacks(m, record)
        _restore_outputs(m, record)
        for above in range(first_tag(m) - 1, place, -1):
            _give_back(m, items(m, BOUND)[above])
        _restore_tags(m, record, place)
        m.reason = 0


@python_form(environment_end)
def python_environment_end(m: plain.Machine) -> None:
    place = _python_innermost(m)
    saved, *requests = m.environments[place:]
    del m.environments[place:]
    m.bindings = saved.pop("tags")
    saved["exec"] += m.stacks["exec"]
    m.stacks.clear()
    m.stacks.update(saved)
    for stack, returned in reversed(requests):
        if returned:
            m.push(stack, returned[0])
        else:
            del m.stacks[stack][-1:]


@compiled
def _return(m: Machine, item: int, points: int) -> None:
    """Note the running instruction and an item of that many points, for the environment's end."""
    if _is_open(m) and fits(m, KEYS, 1):  # Outside environments, nothing would ever read it.
        work_through(m, points)
        root = new_list(m, 2 + points)
        put(m, m.current, m.current + 1)
        put(m, item, item + points)
        _keep(m, root)


@instruction
def return_from(m: Machine, stack: Stack, value: Item) -> None:
    """Pop the item, and push it when the environment ends. The latest request is served first."""
    item = written(m, value, stack)
    _return(m, item, size(m, item))


def _request(m: plain.Machine, stack: str, items: list[Any]) -> None:
    if m.environments:
        check_room(m)
        m.environments.append((stack, items))


@python_form(return_from)
def python_return_from(m: plain.Machine, stack: str, value: Any) -> None:
    _request(m, stack, [value])


@instruction
def return_pop(m: Machine) -> None:
    """Pop this type's stack when the environment ends. The latest request is served first."""
    _return(m, 0, 0)


@python_form(return_pop)
def python_return_pop(m: plain.Machine, stack: str) -> None:
    _request(m, stack, [])


@instruction(blocks=0)
def return_tag(m: Machine, value: Item) -> None:
    """Drop the item. Clojush means to tag it when the environment ends, but throws instead."""


@python_form(return_tag)
def python_return_tag(m: plain.Machine, value: Any) -> None:
    pass
