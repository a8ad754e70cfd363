"""Adaptation of mutation sets: each child rewards or punishes the heuristics that made it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.adaptation.distribution import credit, credit_all
from cgp.operators.declaration import Plan
from cgp.operators.tables import Tables
from cgp.settings import Settings
from push.native import Pointer, compiled, inline

OFF, CONSTANT, PROPORTIONAL, RELATIVE = range(4)
_MEMORY = 100  # children, in a slot's running rate of success


class Ams(NamedTuple):
    rule: int
    crossover_step: float
    mutation_step: float
    floor: float
    cases: int  # of a Boolean problem; else 0
    success_rates: NDArray[np.float64]  # [by crossover, slot]


def new_ams(settings: Settings, slots: int, boolean_cases: int) -> Ams:
    published = CONSTANT if settings.ams_reward == "constant" else PROPORTIONAL
    rule = {"ams": published, "ams-relative": RELATIVE}.get(settings.adapt, OFF)
    steps = settings.ams_crossover_step, settings.ams_mutation_step, settings.ams_floor
    return Ams(rule, *map(float, steps), boolean_cases, np.zeros((2, slots)))  # type: ignore[call-arg, arg-type]


@inline
def fitness(error: float, boolean_cases: int) -> float:
    """From 0 to 1: the share of Boolean cases that are right, or else Koza's adjusted fitness."""
    return 1 - error / boolean_cases if boolean_cases else 1 / (1 + error)


@compiled
def reward(
    ams: Ams, tables: Tables, plan: Plan, crossed: bool, out: Pointer, before: float, after: float
) -> None:
    """Change the weights for the child that `vary` has just made, given the two errors."""
    amount = 1.0 if after < before else -1.0
    if ams.rule == PROPORTIONAL:
        amount = fitness(after, ams.cases) - fitness(before, ams.cases)
    elif ams.rule == RELATIVE:
        rates, slot = ams.success_rates[int(crossed)], tables.slot[plan.place]
        amount = (after < before) - rates[slot]
        rates[slot] += amount / _MEMORY
    if crossed:
        op = out[plan.graft]["op"]
        credit(tables, tables.weights, plan.place, op, amount * ams.crossover_step, ams.floor)
    else:
        amount *= ams.mutation_step
        credit_all(tables, tables.weights, plan.place, out, plan.graft, amount, ams.floor)
