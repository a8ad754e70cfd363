"""An agent's problem as PushGP sees it when it decides the settings."""

from dataclasses import dataclass

from push.dialects import dialect_named
from push.language.opcodes import BOOLEAN, EXEC
from push.runtime.agents import declare
from pushgp.problems.agents.operations import KINDS
from pushgp.problems.agents.problem import AgentProblem
from pushgp.problems.atoms import default_atoms
from pushgp.problems.problem import Problem


@dataclass(frozen=True, eq=False, kw_only=True)
class Outline(Problem):
    """It has an agent's number of cases and its types, but no inputs or outputs."""

    agent: AgentProblem

    @property
    def rows(self) -> int:
        return self.agent.cases

    @property
    def stacks(self) -> set[int]:
        given = {each.result for each in self.agent.operations if not each.is_test}
        return {KINDS.index(kind) for kind in given | self.agent.wanted_types if kind}

    def atoms(self, dialect: str) -> tuple[str, ...]:
        """List the agent's instructions, and the usual atoms for the types that pass between them.

        A test is only a branch unless Booleans are in use. The agent's share is at least about a
        third.
        """
        words = self.agent.words
        branches = {word.operation for word in words if word.result == EXEC}
        own = [
            word.spelling
            for word in words
            if BOOLEAN in self.stacks or word.result == EXEC or word.operation not in branches
        ]
        others = default_atoms(dialect, self) if self.stacks else ()
        weight = round(len(others) / len(own) / 2)
        return (*(f"{name}:{weight}" if weight > 1 else name for name in own), *others)


def outline(problem: Problem | AgentProblem) -> Problem:
    """Give an agent's outline, or any other problem as it is."""
    if isinstance(problem, Problem):
        return problem
    return Outline(error=problem.error, name=problem.name, defaults=problem.defaults, agent=problem)


def declare_for_run(problem: Problem | AgentProblem, dialect: str) -> None:
    """Declare an agent's instructions again, in case another problem has taken their spellings."""
    for word in problem.words if isinstance(problem, AgentProblem) else ():
        declare(word, dialect_named(dialect))
