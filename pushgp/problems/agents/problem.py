"""The one definition of a problem in which a program acts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from push.engine.episodes import FIRST_INSTRUCTION
from push.errors import PushError, whole_number
from push.language.opcodes import EXEC
from push.runtime.agents import AgentWord, declare_everywhere
from pushgp.core.setting_fields import real
from pushgp.problems.agents.episode import Episode
from pushgp.problems.agents.operations import KINDS, Operation, declared

MAX_CASES = 100_000
MAX_TIME_STEPS = 1_000_000
OWN_ERROR = "an agent's error and its test cases are given to its AgentProblem, and not to a run"


@dataclass(frozen=True, eq=False)
class AgentProblem:
    """A simulation in which programs act, for `pushgp` and `cgp`. See docs/guide/agents.md.

    Each case has a state of its own. The program runs once in each time step, and its instructions
    read and change that state. The final state gives the case's error. The functions must depend on
    their arguments alone.

    Args:
        start: A function from a case's number to its first state. If that is a dataclass of
            numbers and NumPy arrays, the simulation is compiled where Numba can do that.
        instructions: Functions that take the state. Annotate any further parameters, and any
            result, with `int`, `float` or `bool`.
        error: A function from the final state to its error, where 0 means solved.
        advance: A function of the state that ends each time step. If it has a second parameter,
            that is given the program's output.
        done: A function that says whether a state ends the episode at once.
        time_steps: The most time steps in an episode.
        max_actions: The most actions in an episode. An action is an instruction with no result.
        cases: The number of training cases.
        test_cases: The number of further cases, which are held out and only score the result.
        penalty: The error of a case in which the program lacks an output or a finite value.
        draw: A function from an `Episode` to SVG text, for reports and notebooks.
        python: Whether to run the simulation as plain Python, without trying to compile it.
        name: The name that results and reports show.
        defaults: Settings of `pushgp` that suit the problem.
        functions: The built-in functions of `cgp`'s trees, with `progn2` and `progn3` among the
            choices. By default the instructions' types decide.
        constants: The range of those trees' constants, if anything takes a number.
    """

    start: Callable[[int], Any]
    instructions: Sequence[Callable[..., Any]]
    error: Callable[[Any], float]
    _: KW_ONLY
    advance: Callable[..., None] | None = None
    done: Callable[[Any], bool] | None = None
    time_steps: int = 1
    max_actions: int | None = None
    cases: int = 1
    test_cases: int = 0
    penalty: float = 1e6
    draw: Callable[[Episode], str] | None = None
    python: bool = False
    name: str = "custom"
    defaults: Mapping[str, Any] = field(default_factory=dict)
    functions: str | Sequence[str] | None = None
    constants: tuple[float, float] | None = (-1.0, 1.0)

    def __post_init__(self) -> None:
        for name in ("start", "error", "done", "draw"):
            value = getattr(self, name)
            if not callable(value) and (value is not None or name in ("start", "error")):
                raise PushError(f"{name} must be a function, not {value!r:.60}")
        if not isinstance(self.instructions, Iterable) or isinstance(self.instructions, str):
            raise PushError(
                f"instructions must be a list of functions, not {self.instructions!r:.60}"
            )
        vars(self).update(
            instructions=tuple(self.instructions),
            time_steps=whole_number("time_steps", self.time_steps, 1, MAX_TIME_STEPS),
            cases=whole_number("cases", self.cases, 1, MAX_CASES),
            test_cases=whole_number("test_cases", self.test_cases, 0, MAX_CASES),
            penalty=real(1e-300, 1e300)("penalty", self.penalty),
        )
        if self.max_actions is not None:
            vars(self).update(max_actions=whole_number("max_actions", self.max_actions, 1, 2**62))
        if not self.instructions:
            raise PushError("an agent needs at least one instruction")
        if self.advancing and (len(self.advancing.operands) > 1 or self.advancing.result):
            raise PushError(
                f"advance `{self.advancing.name}` must take the state and at most one output of "
                "the program, and return nothing"
            )
        spellings = Counter(word.spelling.lower() for word in self.words)
        if twice := [name for name, count in spellings.items() if count > 1]:
            raise PushError(f"two instructions are named {twice[0]!r}; rename one of the functions")
        declare_everywhere(self.words)

    @cached_property
    def operations(self) -> tuple[Operation, ...]:
        """The instructions, with their types."""
        return tuple(declared(each, "the instruction") for each in self.instructions)

    @cached_property
    def advancing(self) -> Operation | None:
        """`advance`, with its types."""
        return None if self.advance is None else declared(self.advance, "advance")

    @property
    def output(self) -> type | None:
        """The type of the output that `advance` takes from the program, if it takes one."""
        return self.advancing.operands[0] if self.advancing and self.advancing.operands else None

    @property
    def wanted_types(self) -> set[type]:
        """The types of the values that programs must supply, as operands or as their output."""
        takers = filter(None, [*self.operations, self.advancing])
        return {kind for operation in takers for kind in operation.operands}

    @cached_property
    def words(self) -> tuple[AgentWord, ...]:
        """Push's instructions. Each test of the state is also a branch, with `if_` in front."""
        words = []
        for number, each in enumerate(self.operations, FIRST_INSTRUCTION):
            result = KINDS.index(each.result) if each.result else None
            stacks = tuple(map(KINDS.index, each.operands))
            words.append(AgentWord(each.name, each.function, number, stacks, result))
            if each.is_test:
                words.append(AgentWord(f"if_{each.name}", each.function, number, (), EXEC))
        return tuple(words)

    def with_test(self, cases: object) -> NoReturn:
        """Refuse rows of inputs and outputs. An agent's test cases come from `test_cases`."""
        raise PushError(OWN_ERROR)

    def for_seed(self, seed: int) -> Self:
        """Return the problem that a run with this seed works on, which is always this one."""
        return self

    def case_numbers(self, held_out: bool = False) -> NDArray[np.int64]:
        """Return the numbers of the training cases, or of the test cases that follow them."""
        return self.cases + np.arange(self.test_cases) if held_out else np.arange(self.cases)
