"""The built-in problems, by name."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from push.errors import unknown

if TYPE_CHECKING:
    from pushgp.problems.agents.problem import AgentProblem
    from pushgp.problems.problem import Problem


def descriptions() -> dict[str, str]:
    """Give what each built-in problem is."""
    from pushgp.problems.agents.built_in import AGENTS
    from pushgp.problems.built_in import PROBLEMS
    from pushgp.problems.psb2 import DECLARATIONS

    benchmarks = {name: f"PSB2: {found.description}" for name, found in DECLARATIONS.items()}
    return PROBLEMS.descriptions | AGENTS.descriptions | benchmarks


@lru_cache(maxsize=8)
def problem_named(name: str) -> Problem | AgentProblem:
    """A PSB2 problem comes with the cases of seed 0. Each run draws its own."""
    from pushgp.problems import built_in, psb2_protocol
    from pushgp.problems.agents.built_in import AGENTS
    from pushgp.problems.problem import Problem
    from pushgp.problems.psb2 import DECLARATIONS

    if declaration := DECLARATIONS.get(name.strip().lower()):
        return psb2_protocol.problem_of(declaration)
    if agent := AGENTS.make(name):
        return agent[1]
    if made := built_in.PROBLEMS.make(name):
        spelt, (inputs, outputs) = made
        return Problem(inputs, outputs, name=spelt, defaults={"dialect": "push1"})
    number = re.search("[0-9]+|$", name)
    width = number[0] if number and number[0] in ("3", "6", "11", "20") else "6"
    bits = number[0] if number and number[0] in map(str, range(1, 21)) else "5"
    names = [each.replace("-N-", f"-{bits}-").replace("N-", f"{width}-") for each in descriptions()]
    raise unknown("problem", name, names)
