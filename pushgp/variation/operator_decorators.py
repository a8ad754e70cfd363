"""`@mutation` and `@crossover`: from a compiled operator to a Python function of programs."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from push.dialects import DIALECTS
from push.dialects.parsing import as_program
from push.language.program import Program
from pushgp.core.keys import Rng, key_from
from pushgp.trees.operators import Body, Operator, OperatorTable
from pushgp.variation.random_programs import atom_table
from pushgp.variation.settings import VariationSettings
from pushgp.variation.workspace import PLAN, Workspace

OnPrograms = Callable[..., Program]

OPERATORS = OperatorTable()

_FIELDS = VariationSettings.fields()
_USUAL_PLAN = PLAN.packed({name: field.default for name, field in _FIELDS.items()})


def mutation(*settings: str, name: str | None = None) -> Callable[[Body], OnPrograms]:
    """Declare an operator of `(program, rng)`. `atoms` and those settings become its keywords."""

    def declare(body: Body) -> OnPrograms:
        operator, keywords = OPERATORS.declare(1, name)(body), ("atoms", *settings)

        def function(program: Program | str, rng: Rng, **given: Any) -> Program:
            parent = as_program(program)
            return _child(operator, keywords, parent, parent, rng, given)

        return _described(function, operator, keywords)

    return declare


def crossover(*settings: str) -> Callable[[Body], OnPrograms]:
    """Declare an operator of `(receiver, donor, rng)`. Those settings become its keywords."""

    def declare(body: Body) -> OnPrograms:
        operator = OPERATORS.declare(2)(body)

        def function(
            receiver: Program | str, donor: Program | str, rng: Rng, **given: Any
        ) -> Program:
            parent = as_program(receiver)
            return _child(operator, settings, parent, as_program(donor, parent.dialect), rng, given)

        return _described(function, operator, settings)

    return declare


def _child(
    operator: Operator,
    keywords: tuple[str, ...],
    parent: Program,
    donor: Program,
    rng: Rng,
    given: dict[str, Any],
) -> Program:
    """Make a child of any size, as there is no ceiling here."""
    plans = PLAN.fresh(_USUAL_PLAN)
    for name, value in given.items():
        if name not in keywords:
            raise TypeError(f"{operator.body.__name__}() has no keyword {name!r}")
        if name != "atoms":
            plans[name] = _FIELDS[name].metadata["read"](name, value)
    atoms = atom_table(parent.dialect, given.get("atoms"))
    workspace, key = Workspace(atoms, np.empty(donor.size + 1, np.int64)), key_from(rng)
    made: Any = parent.size + donor.size + VariationSettings.mutation_size
    while isinstance(made, int):  # it is the room that the child needs
        made = operator.apply(plans, workspace, key, parent.nodes, donor.nodes, made)
    return Program(made, DIALECTS[parent.dialect])


def _described(function: Any, operator: Operator, keywords: tuple[str, ...]) -> OnPrograms:
    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(function, name, getattr(operator.body, name))
    signature = inspect.signature(function)
    *positional, _ = signature.parameters.values()
    defaults = {name: _FIELDS[name].default if name in _FIELDS else None for name in keywords}
    named = [
        inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY, default=v) for k, v in defaults.items()
    ]
    function.__signature__ = signature.replace(parameters=positional + named)
    function.operator = operator
    return function
