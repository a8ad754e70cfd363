"""The forms of the instructions for Clojush's environments.

The machine's `environments` has a dict of stacks for each open one, which holds the tags under
"tags". A pair follows for each request: a stack, and a list of the item to push or, to pop, none.
"""

from typing import Any

from push.export.forms.declaration import form
from push.export.forms.tags import check_room
from push.export.plain.machine import Machine, Refused
from push.instructions import environments
from push.instructions.environments import FIXED_POINTS, MOST_POINTS


def _checked(saved: dict[str, Any]) -> dict[str, Any]:
    """Return a saved state, or refuse the instruction if it is too large."""
    points = FIXED_POINTS + sum(1 + len(code) for code in saved["tags"].values())
    for name, items in saved.items():
        if name in ("exec", "code"):
            points += sum(map(len, items))
        elif name not in ("tags", "printed"):
            points += len(items) * (1 + name.startswith("output_"))
    if points > MOST_POINTS:
        raise Refused
    return saved


def _save(m: Machine, waiting: list[Any]) -> None:
    check_room(m)
    stacks = {name: [*items] for name, items in m.stacks.items()}
    m.environments.append(_checked({**stacks, "exec": waiting, "tags": {**m.bindings}}))


def _innermost(m: Machine) -> int:
    if not m.environments:
        raise m.undefined()
    places = reversed(range(len(m.environments)))
    return next(place for place in places if isinstance(m.environments[place], dict))


@form(environments.environment_new, spells=("environment_end",))
def environment_new(m: Machine) -> None:
    m.enter_environment()
    if m.has("exec", 1):
        _save(m, m.stacks["exec"][:-1])
        del m.stacks["exec"][:-1]


@form(environments.environment_begin, spells=("environment_end",))
def environment_begin(m: Machine) -> None:
    m.enter_environment()
    _save(m, [])


@form(environments.return_tagspace)
def return_tagspace(m: Machine) -> None:
    place = _innermost(m)
    m.environments[place] = _checked({**m.environments[place], "tags": {**m.bindings}})


@form(environments.environment_end)
def environment_end(m: Machine) -> None:
    place = _innermost(m)
    saved, *requests = m.environments[place:]
    del m.environments[place:]
    m.bindings = saved.pop("tags")
    saved["exec"] += m.stacks["exec"]
    m.stacks.clear()
    m.stacks.update(saved)
    for stack, items in reversed(requests):
        if items:
            m.push(stack, items[0])
        else:
            del m.stacks[stack][-1:]


def _request(m: Machine, stack: str, items: list[Any]) -> None:
    if m.environments:
        check_room(m)
        m.environments.append((stack, items))


@form(environments.return_from)
def return_from(m: Machine, stack: str, value: Any) -> None:
    _request(m, stack, [value])


@form(environments.return_pop)
def return_pop(m: Machine, stack: str) -> None:
    _request(m, stack, [])


@form(environments.return_tag)
def return_tag(m: Machine, value: Any) -> None:
    pass
