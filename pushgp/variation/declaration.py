"""`@mutation` and `@crossover`: from a function of a plan to an operator on programs.

Each operator is compiled by itself on first use, and called by its address.
"""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.dialects import DIALECTS
from push.dialects.parsing import as_program
from push.language.program import Program
from push.language.tree import NODE, Nodes
from push.native import kernel
from push.native.compiler import address_of
from pushgp.settings import Settings
from pushgp.variation import plans
from pushgp.variation.plans import PLAN_TYPE, Plan
from pushgp.variation.random_programs import Rng, atom_table, key_from

Body = Callable[[Plan], None]
OnPrograms = Callable[..., Program]

_FIELDS = {field.name: field for field in dataclasses.fields(Settings)}
_USUAL_PLAN = plans.packed_plan(Settings())


@dataclasses.dataclass(frozen=True)
class Definition:
    body: Body
    parents: int
    keywords: tuple[str, ...]  # the settings that it uses

    @cached_property
    def address(self) -> int:
        return address_of(self._kernel, PLAN_TYPE)

    @cached_property
    def _kernel(self) -> Body:
        return kernel(self.body)

    def child(self, parent: Program, donor: Program, rng: Rng, given: dict[str, Any]) -> Program:
        """Of any size: there is no ceiling here."""
        plan, dialect = plans.fresh(_USUAL_PLAN), parent.dialect
        for name, value in given.items():
            if name not in self.keywords:
                raise TypeError(f"{self.body.__name__}() has no keyword {name!r}")
            if name != "atoms":
                plan[name] = _FIELDS[name].metadata["read"](name, value)
        atoms, key = atom_table(dialect, given.get("atoms")), key_from(rng)
        points = parent.size + donor.size + Settings.mutation_size
        while True:
            out = np.empty(points, NODE)
            points = _apply(plan, self.address, key, atoms, parent.nodes, donor.nodes, out)
            if points <= len(out):
                return Program(out[:points], DIALECTS[dialect])


def mutation(*settings: str) -> Callable[[Body], OnPrograms]:
    """Declare an operator of `(program, rng)`. `atoms` and those settings become its keywords."""

    def declare(body: Body) -> OnPrograms:
        definition = Definition(body, 1, ("atoms", *settings))

        def operator(program: Program | str, rng: Rng, **given: Any) -> Program:
            parent = as_program(program)
            return definition.child(parent, parent, rng, given)

        return _described(operator, definition)

    return declare


def crossover(*settings: str) -> Callable[[Body], OnPrograms]:
    """Declare an operator of `(receiver, donor, rng)`. Those settings become its keywords."""

    def declare(body: Body) -> OnPrograms:
        definition = Definition(body, 2, settings)

        def operator(
            receiver: Program | str, donor: Program | str, rng: Rng, **given: Any
        ) -> Program:
            parent = as_program(receiver)
            return definition.child(parent, as_program(donor, parent.dialect), rng, given)

        return _described(operator, definition)

    return declare


def definitions(module: Mapping[str, Any]) -> dict[str, Definition]:
    """A module's operators, by the names that settings use."""
    found = {name: getattr(value, "definition", None) for name, value in module.items()}
    return {name.replace("_", "-"): each for name, each in found.items() if each}


def _described(operator: Any, definition: Definition) -> OnPrograms:
    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(operator, name, getattr(definition.body, name))
    signature = inspect.signature(operator)
    *positional, _ = signature.parameters.values()
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=_FIELDS[name].default)
        for name in definition.keywords
    ]
    operator.__signature__ = signature.replace(parameters=positional + keywords)
    operator.definition = definition
    return operator


@kernel
def _apply(
    one_plan: NDArray[np.void],
    operator: int,
    key: int,
    atoms: NDArray[np.void],
    parent: Nodes,
    donor: Nodes,
    out: Nodes,
) -> int:
    plan = one_plan[0]
    plan.random = key
    plans.prepare(plan, atoms, len(out))
    trees = plans.address(parent, 0), plans.address(donor, 0), plans.address(out, 0)
    return plans.apply(plan, operator, *trees)
