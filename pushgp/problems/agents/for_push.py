"""An agent's problem as PushGP sees it when it decides the settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from push.dialects import dialect_named
from push.language.opcodes import EXEC
from push.runtime.agents import uses_of
from pushgp.problems.agents.operations import KINDS
from pushgp.problems.agents.problem import AgentProblem
from pushgp.problems.atoms import default_atoms
from pushgp.problems.problem import Problem


@dataclass(frozen=True, eq=False, kw_only=True)
class _Outline(Problem):
    """It has an agent's number of cases and its types, but no inputs or outputs."""

    agent: AgentProblem

    @property
    def rows(self) -> int:
        return self.agent.cases

    @property
    def stacks(self) -> set[int]:
        given = {each.result for each in self.agent.operations if not each.is_test}
        return {KINDS.index(kind) for kind in given | self.agent.wanted_types if kind}


def outline(agent: AgentProblem, given: Mapping[str, Any]) -> Problem:
    """Make the problem whose defaults suit the agent, under the settings that the user gave."""
    dialect = str({"dialect": "push3", **agent.defaults, **given}["dialect"]).lower()
    uses_of(agent.words, dialect_named(dialect))  # Another problem may have taken the spellings.
    usual = {"dialect": dialect, "atoms": _atoms(agent, dialect)}
    own = dict(agent.defaults)
    if str(own.pop("dialect", dialect)).lower() != dialect:
        own.pop("atoms", None)
    return _Outline(error=agent.error, name=agent.name, defaults=usual | own, agent=agent)


def _atoms(agent: AgentProblem, dialect: str) -> tuple[str, ...]:
    """List the agent's instructions and, if values pass between them, the usual ones for those.

    A test is a branch unless Booleans are in use. The agent's share is at least a third.
    """
    plain = _Outline(error=agent.error, agent=agent)
    has_booleans = KINDS.index(bool) in plain.stacks
    branches = {word.operation for word in agent.words if word.result == EXEC}
    own = [
        word.spelling
        for word in agent.words
        if has_booleans or word.result == EXEC or word.operation not in branches
    ]
    others = default_atoms(dialect, plain) if plain.stacks else ()
    weight = max(1, round(len(others) / len(own) / 2))
    return (*(f"{name}:{weight}" if weight > 1 else name for name in own), *others)
