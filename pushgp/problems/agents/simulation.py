"""A simulation made ready for kernels, and the Python that serves it where it is not compiled."""

import copy
import math
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from push.engine.episodes import (
    ADVANCE,
    ERROR,
    FIRST_INSTRUCTION,
    MOST_OPERANDS,
    OVER,
    SERVERS,
    START,
    UNANSWERED,
    WORLD,
    WORLD_TYPE,
    in_python,
)
from push.errors import PushError
from push.native.activity import compiling
from push.native.compiler import address_of
from pushgp.problems.agents.compiling import Kernels, NotCompiled, compile_simulation
from pushgp.problems.agents.episode import Call, Episode
from pushgp.problems.agents.operations import Operation
from pushgp.problems.agents.problem import AgentProblem
from pushgp.problems.agents.states import NotRecords, as_records, scalar_words

_NO_LIMIT = 2**62


def _never(state: Any) -> bool:
    return False


def _stand_still(state: Any) -> None:
    pass


class Simulation:
    """A problem's operations and first states, which all threads share."""

    def __init__(self, problem: AgentProblem) -> None:
        self.problem = problem
        self.done = Operation(problem.done or _never, (), bool)
        self.advance = problem.advancing or Operation(_stand_still)
        self.error = Operation(problem.error, (), float)
        self.starts = [self._start(case) for case in range(problem.cases + problem.test_cases)]

    @classmethod
    def of(cls, problem: AgentProblem) -> "Simulation":
        """Return the problem's simulation, which is made only once."""
        if "_simulation" not in vars(problem):
            vars(problem)["_simulation"] = cls(problem)
        return vars(problem)["_simulation"]

    @cached_property
    def compiled(self) -> Kernels | None:
        """The simulation in compiled code, if Numba can compile it."""
        if self.problem.python:
            return None
        try:
            records = as_records(self.starts)
            with compiling.timed():
                operations = self.done, self.advance, self.error, self.problem.operations
                return compile_simulation(records, *operations)
        except NotRecords as reason:
            warnings.warn(
                f"The simulation runs slowly, as plain Python, because {reason}", stacklevel=2
            )
        except NotCompiled:
            pass
        return None

    def _start(self, case: int) -> Any:
        try:
            return copy.deepcopy(self.problem.start(case))
        except Exception as error:
            name = getattr(self.problem.start, "__name__", "start")
            raise PushError(
                f"`{name}` failed to start case {case}: {type(error).__name__}: {error}"
            ) from error


class Stage:
    """One thread's world, in which episodes run one after another.

    Args:
        simulation: What to run.
        value_count: How many values a program may have pending.
        further: The addresses of further operations, which follow the instructions.
        recording: Whether to run in Python and keep a trace, for `episode`.
    """

    def __init__(
        self,
        simulation: Simulation,
        value_count: int = 0,
        further: Sequence[int] = (),
        recording: bool = False,
    ) -> None:
        problem = simulation.problem
        self.stop: threading.Event | None = None  # Once it is set, a long batch gives up.
        self._simulation = simulation
        self._state: Any = None
        self._trace: list[Call] | None = [] if recording else None
        self._values = np.zeros(value_count + MOST_OPERANDS)
        served = [address_of(in_python, WORLD_TYPE)] * (FIRST_INSTRUCTION + len(problem.operations))
        self.kernels = None if recording else simulation.compiled
        self._starts = self.kernels.starts if self.kernels else np.zeros(1)
        first = self.kernels.table if self.kernels else served
        self._records = np.zeros(2, self._starts.dtype)  # the state, and a snapshot
        self._tables = np.array([[*first, *further], [*served, *further]])
        self.world = np.zeros(1, WORLD)
        fields = {
            "time_steps": problem.time_steps,
            "max_actions": problem.max_actions or _NO_LIMIT,
            "advances": problem.advance is not None,
            "needs_answer": problem.output is not None,
            "operation_count": self._tables.shape[1],
            "first_table": self._tables[0].ctypes.data,
            "python_table": self._tables[1].ctypes.data,
            "values": self._values.ctypes.data,
            "state": self._records.ctypes.data,
            "snapshot": self._records[1:].ctypes.data,
            "state_words": self._records.itemsize // 8 if self.kernels else 0,
            "scalar_words": scalar_words(self._records.dtype),
            "starts": self._starts.ctypes.data,
            "server": id(self),
            "penalty": problem.penalty,
        }
        for name, value in fields.items():
            self.world[name] = value
        SERVERS[id(self)] = self

    def episode(self, error: float) -> Episode:
        """Return the episode that has just been recorded, given its error."""
        assert self._trace is not None
        case = int(self.world["case"][0])
        start = copy.deepcopy(self._simulation.starts[case])
        return Episode(case, error, start, self._state, self._trace, self._simulation.problem.draw)

    def __call__(self) -> None:
        """Run the world's operation in Python."""
        world, simulation = self.world[0], self._simulation
        values = self._values[(world["values"] - self._values.ctypes.data) // 8 :]
        number = world["operation"]
        if number == ERROR:
            values[0] = self._call(simulation.error, [], _checked_error)
            return
        if number == START:
            self._state = copy.deepcopy(simulation.starts[world["case"]])
        else:
            own = simulation.problem.operations
            operation = simulation.advance if number == ADVANCE else own[number - FIRST_INSTRUCTION]
            values[0] = self._act(operation, values[:MOST_OPERANDS].tolist())
            if not math.isfinite(values[0]):
                world["status"] = UNANSWERED
                return
            world["actions_left"] -= operation.is_action and number != ADVANCE
        if self._call(simulation.done, [], bool) or not world["actions_left"]:
            world["status"] = OVER

    def _act(self, operation: Operation, operands: list[float]) -> float:
        arguments = operation.arguments(operands)
        value = self._call(operation, arguments, operation.checked)
        if self._trace is not None:
            result = operation.result(value) if operation.result else None
            time_step = int(self.world["time_step"][0])
            state = copy.deepcopy(self._state)
            self._trace.append(Call(time_step, operation.name, tuple(arguments), result, state))
        return value

    def _call(
        self, operation: Operation, arguments: list[Any], check: Callable[[Any], float]
    ) -> float:
        try:
            return check(operation.function(self._state, *arguments))
        except Exception as error:
            world = self.world[0]
            name = getattr(operation.function, "__name__", repr(operation.function))
            shown = ", ".join(["state", *map(repr, arguments)])
            when = f"at time step {world['time_step']}"
            if operation is self._simulation.error:
                when = f"after time step {world['time_step'] - 1}"
            raise PushError(
                f"{name}({shown}) failed in case {world['case']}, {when}: "
                f"{type(error).__name__}: {error}"
            ) from error


def _checked_error(error: Any) -> float:
    value = Operation(_never, (), float).checked(error)
    if value < 0:
        raise ValueError(f"it returned {error!r}, and an error cannot be negative")
    return value if value == value else math.inf
