"""`@mutation` and `@crossover`, and the plan that an operator works to."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cgp.settings import Settings
from push.native import inline

Plan: TypeAlias = Any  # a record, which is also a random stream
Body = Callable[..., int]

_GIVEN = "mutation_size", "fair_tries", "shallowest", "deepest"  # from the settings
_ASKED = "place", "depth", "old", "room"  # of the point: its subtree's size, and the most that fits
_TOLD = "graft", "change", "punted", "replicated"  # of the last child
_PLAN = np.dtype([(name, np.int64) for name in ("random", *_GIVEN, *_ASKED, *_TOLD)], align=True)


def new_plan(settings: Settings) -> Plan:
    given = settings.mutation_size, settings.fair_tries, *settings.mutation_depth
    return np.array([(0, *given, *[0] * len(_ASKED + _TOLD))], _PLAN)[0]


class Operator(NamedTuple):
    """A way to find a new subtree for a point. It returns the subtree's root, or -1 for none."""

    body: Body
    crosses: bool
    by_class: bool  # whether the point is picked 90/10, and not uniformly
    largest: Callable[[Settings], int] = lambda _: 0  # that it may want at an exact size


OPERATORS: dict[str, Operator] = {}


def mutation(**traits: Any) -> Callable[[Body], Body]:
    """Declare a function of `(plan, tables, scratch)` that grows `scratch.subtree`."""
    return lambda body: _declared(body, False, traits)


def crossover(**traits: Any) -> Callable[[Body], Body]:
    """Declare a function of `(plan, tables, scratch, nodes, donor)` that picks from the donor."""
    return lambda body: _declared(body, True, traits)


def _declared(body: Body, crosses: bool, traits: dict[str, Any]) -> Body:
    name = traits.pop("name", body.__name__.replace("_", "-"))
    OPERATORS[name] = Operator(inline(body), crosses, **traits)
    return body
