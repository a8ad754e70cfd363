"""The labels of an agent's trees: its instructions, sequences, and built-in numeric functions."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cgp.trees.acting import CALL, CHOICE, CONSTANT, LABEL, SEQUENCE, TEST, operation_for
from cgp.trees.functions import NUMERIC, SYMBOLS, Function, as_functions, in_simulation
from cgp.trees.language import Language
from push.engine.episodes import FIRST_INSTRUCTION
from push.errors import unknown
from push.language.options import split_entries
from pushgp.problems.agents.problem import AgentProblem

SEQUENCES = {
    f"progn{arity}": Function(f"progn{arity}", arity, in_simulation) for arity in (2, 3, 4)
}


def agent_language(agent: AgentProblem) -> Language:
    """An instruction without operands is a terminal, except that a test becomes a branch."""
    own = []
    terminals = []
    for each in agent.operations:
        if each.is_test:
            own.append(Function(f"if_{each.name}", 2, in_simulation))
        elif each.operands:
            own.append(Function(each.name, len(each.operands), in_simulation))
        else:
            terminals.append(each.name)
    has_actions = any(each.is_action for each in agent.operations)
    usual = "progn2 progn3 " * has_actions + "+ - * /" * bool(agent.wanted_types)
    names = split_entries(usual if agent.functions is None else agent.functions)
    constants = agent.constants if agent.wanted_types else None
    constants = tuple(constants) if isinstance(constants, Iterable) else constants  # type: ignore[assignment]
    return Language((*own, *map(_built_in, names)), tuple(terminals), constants)


def _built_in(name: str) -> Function:
    known = [*SEQUENCES, *NUMERIC, *SYMBOLS]
    if name not in known:
        raise unknown("function of an agent's trees", name, known)
    return SEQUENCES.get(name) or as_functions([name], boolean=False)[0]


def label_table(agent: AgentProblem, language: Language) -> tuple[NDArray[np.void], list[int]]:
    """Say how each label runs. Also give the addresses of the operations that the agent lacks."""
    rows = dict.fromkeys(SEQUENCES, (SEQUENCE, 0))
    for number, each in enumerate(agent.operations, FIRST_INSTRUCTION):
        rows[f"if_{each.name}" if each.is_test else each.name] = (
            TEST if each.is_test else CALL,
            number,
        )
    table = []
    further: list[int] = []
    for function in language.functions:
        if function == NUMERIC["where"]:
            table.append((CHOICE, 0))
        elif function.is_built_in:
            table.append((CALL, FIRST_INSTRUCTION + len(agent.operations) + len(further)))
            further.append(operation_for(function))
        elif function.name in rows and function.body is in_simulation:
            table.append(rows[function.name])
        else:
            raise unknown("function of this agent's trees", function.name, rows)
    table += [*(rows[name] for name in language.inputs), (CONSTANT, 0)]
    return np.array(table, LABEL), further
