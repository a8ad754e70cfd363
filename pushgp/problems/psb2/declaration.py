"""What describes a benchmark problem, and the protocol that all of them share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, get_args, get_origin, get_type_hints

from numpy.random import Generator

TRAINING_CASES = 200
TEST_CASES = 2_000
EXECUTIONS = 60_000_000
POPULATION = 1_000
STEP_LIMIT = 2_000
POINT_LIMIT = 2_000
INITIAL_GENOME_LIMIT = 250
GENOME_LIMIT = 500
INPUT_SHARE = 0.15  # of the gene pool
CONSTANT_SHARE = 0.05
TAGS = 1_000  # A gene's tag is drawn from this many.

Inputs = tuple[Any, ...]


class Char(str):
    """A character, as opposed to a string of length one."""


_TYPES = {
    int: "integer",
    float: "float",
    bool: "boolean",
    str: "string",
    list[int]: "vector_integer",
    list[float]: "vector_float",
}
_ERRORS = {"boolean": "zero_one", "string": "edit_distance", "vector_integer": "vector_difference"}


@dataclass(frozen=True)
class Declaration:
    """A problem, with the instruction set and scoring of the published runs."""

    name: str
    description: str
    inputs: tuple[str, ...]  # Push types
    outputs: tuple[str, ...]  # with several, a program writes each to its own register
    reference: Callable[..., Any]  # from the inputs to the output, or to a tuple of outputs
    edge_cases: tuple[Inputs, ...]
    random_case: Callable[[Generator], Inputs]
    stacks: tuple[str, ...]  # programs may use each instruction that touches only these
    constants: tuple[Any, ...]  # values; ranges and functions of the rng draw a value per gene
    error: str  # absolute, zero_one, edit_distance or vector_difference
    penalty: float = 1e6  # the error of an output that is missing
    tolerance: float = 0.0  # a float that is this close has no error
    length_penalty: int = 1_000  # vector_difference adds this for each item too many or too few
    random_training_case: Callable[[Generator], Inputs] | None = None  # if the mixture differs

    def answer(self, inputs: Inputs) -> tuple[Any, ...]:
        """The right value of each output."""
        result = self.reference(*inputs)
        return result if len(self.outputs) > 1 else (result,)

    def training_inputs(self, rng: Generator, count: int = TRAINING_CASES) -> list[Inputs]:
        """The edge cases, then as many random ones as make up the count."""
        draw = self.random_training_case or self.random_case
        edges = self.edge_cases[:count]
        return [*edges, *(draw(rng) for _ in range(count - len(edges)))]

    def test_inputs(self, rng: Generator, count: int = TEST_CASES) -> list[Inputs]:
        return [self.random_case(rng) for _ in range(count)]


def problem(
    *, edge_cases: Iterable[Any], stacks: str = "", error: str | None = None, **fields: Any
) -> Callable[[Callable[..., Any]], Declaration]:
    """Declare a problem by its reference function, which gives the name, types and description.

    Every problem has the integer, boolean and exec stacks besides `stacks`. An edge case with one
    input needs no tuple. The error function defaults by the type of the output.
    """

    def declare(reference: Callable[..., Any]) -> Declaration:
        hints = get_type_hints(reference)
        result = hints.pop("return")
        results = get_args(result) if get_origin(result) is tuple else (result,)
        outputs = tuple(_TYPES[hint] for hint in results)
        return Declaration(
            name=reference.__name__.replace("_", "-"),
            description=reference.__doc__ or "",
            inputs=tuple(_TYPES[hint] for hint in hints.values()),
            outputs=outputs,
            reference=reference,
            edge_cases=tuple(case if isinstance(case, tuple) else (case,) for case in edge_cases),
            stacks=("integer", "boolean", "exec", *stacks.split()),
            error=error or _ERRORS.get(outputs[0], "absolute"),
            **fields,
        )

    return declare
