"""Making one child: pick a point, find a subtree for its place, and splice within the limits."""

from typing import Any

from cgp.operators.declaration import Operator, Plan
from cgp.operators.growth import Scratch
from cgp.operators.named import OPERATORS
from cgp.operators.tables import Tables, locate
from push.language import tree
from push.native import Pointer, copy, inline, pointer
from push.native.loops import unrolled

NUMBERS = {name: number for number, name in enumerate([*OPERATORS, "reproduction"])}
DESTINATION_TRIES = 5

_REPRODUCTION = NUMBERS["reproduction"]
_CROSSOVERS = sum(each.crosses << NUMBERS[name] for name, each in OPERATORS.items())  # a bit each
_BY_CLASS = sum(each.by_class << NUMBERS[name] for name, each in OPERATORS.items())


@inline
def is_crossover(operator: int) -> bool:
    return _CROSSOVERS >> operator & 1 == 1


def _if_chosen(number: int, operator: Operator) -> Any:
    body = operator.body
    if operator.crosses:
        return inline(lambda given: body(*given[1:]) if given[0] == number else 0)
    return inline(lambda given: body(*given[1:4]) if given[0] == number else 0)


_each_if_chosen = unrolled((_if_chosen(*pair),) for pair in enumerate(OPERATORS.values()))


@inline
def vary(
    plan: Plan,
    operator: int,
    tables: Tables,
    scratch: Scratch,
    nodes: Pointer,
    parent: int,
    donor: int,
    out: Pointer,
    at: int,
) -> bool:
    """Write a child to `out[at:]`, and return whether it is more than a copy of the parent.

    If so, its new subtree is at `out[plan.graft]`, in `plan.place`. `plan.change` is the change in
    size before the limits, `plan.replicated` says that they forced a copy, and `plan.punted` that
    no fitting subtree was found.
    """
    size, plan.change, plan.punted, plan.replicated = tree.size(nodes, parent), 0, 0, 0
    tries = 0 if operator == _REPRODUCTION else DESTINATION_TRIES
    source = nodes if is_crossover(operator) else pointer(scratch.subtree)
    for attempt in range(tries):
        if _BY_CLASS >> operator & 1:
            point = tree.koza_point(plan, nodes, parent)
        else:
            point = tree.any_point(plan, nodes, parent)
        plan.place, plan.depth = locate(tables, nodes, parent, point)
        plan.old = tree.size(nodes, point)
        plan.room = tables.max_size - size + plan.old
        graft = _each_if_chosen((operator, plan, tables, scratch, nodes, donor), None)[operator]
        if graft < 0:
            plan.punted = attempt == tries - 1
            continue
        new, spare = tree.size(source, graft), tables.max_depth - plan.depth
        plan.change = new - plan.old
        plan.replicated = new > plan.room or (
            new - 1 > spare and tree.height(source, graft, pointer(scratch.integers)) > spare
        )
        if plan.replicated:
            break
        plan.graft = tree.copy_around(out, at, nodes, parent, point, new)
        copy(out, plan.graft, source, graft, new)
        return True
    copy(out, at, nodes, parent, size)
    return False
