"""This module adds an agent's instructions to the dialects, and runs programs in its episodes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from push.dialects import DIALECTS, Dialect
from push.dialects.dialect import fold
from push.engine.agents import BATCH, NO_STACK, USE, act, begin_batch, end_time_step
from push.engine.cases import lay_out
from push.engine.declaration import Instruction, Kind
from push.engine.layout import MACHINE_TYPE
from push.errors import PushError
from push.language.opcodes import BOOLEAN, EXEC, INTEGER, OPCODES
from push.language.options import Options
from push.language.tree import Nodes
from push.native.compiler import address_of
from push.runtime.extending import opcode_to_replace
from push.runtime.runner import Runner


class AgentWord(NamedTuple):
    """One of an agent's instructions, as programs see it."""

    spelling: str
    function: Callable[..., Any]  # the user's
    operation: int
    operands: tuple[int, ...]  # their stacks, deepest first
    result: int | None  # Its stack. EXEC means that it chooses between the next two items.


def declare_everywhere(words: Sequence[AgentWord]) -> None:
    """Add the words to each dialect in which their spellings are free, so that programs parse."""
    for dialect in DIALECTS.values():
        for word in words:
            with suppress(PushError):  # A run in that dialect will say what is wrong.
                declare(word, dialect)


def uses_of(words: Sequence[AgentWord], dialect: Dialect) -> NDArray[np.void]:
    """Add the words to a dialect, and return what each opcode does in their simulation."""
    uses = np.zeros(OPCODES, USE)
    for word in words:
        use = uses[declare(word, dialect)]
        use["operation"] = word.operation
        use["result"] = NO_STACK if word.result is None else word.result
        use["count"] = len(word.operands)
        use["stacks"][: len(word.operands)] = word.operands
        use["needs"] = [word.operands.count(stack) for stack in range(BOOLEAN + 1)]
    return uses


def declare(word: AgentWord, dialect: Dialect) -> int:
    """Add a word to a dialect, in place of any user's of that spelling, and return its opcode."""
    spelling = fold(word.spelling)
    instruction = _instruction(word)
    known = dialect.words.get(spelling)
    if known is None or instruction not in known.variants.values():
        try:
            opcode = opcode_to_replace(dialect, spelling)
        except PushError:
            raise PushError(
                f"`{spelling}` already has a meaning in {dialect.name}; rename the function"
            ) from None
        dialect.add(spelling, {INTEGER: instruction}, opcode)
    return dialect.words[spelling].opcode


@cache
def _instruction(word: AgentWord) -> Instruction:
    taken = (EXEC, EXEC) if word.result == EXEC else word.operands
    return Instruction(
        word.function,
        {f"operand{index + 1}": Kind(stack, stack != EXEC) for index, stack in enumerate(taken)},
        () if word.result is None else (Kind(word.result, word.result != EXEC),),
        steers=False,
        takes_stack=False,
        takes_heap=False,
        foreign=True,
        entry=act,
        spelling=fold(word.spelling),
    )


class AgentMachine(NamedTuple):
    """What a runner needs in order to run programs in a simulation."""

    dialect: Dialect
    options: Options
    uses: NDArray[np.void]
    output: int | None  # the stack whose top advances the world

    def run(
        self,
        runner: Runner,
        world: NDArray[np.void],
        programs: tuple[Nodes, NDArray[np.int64]],
        cases: NDArray[np.int64],
        seed: int,
        errors: NDArray[np.float64],
    ) -> bool:
        """Fill in `errors[program, case]`, and return whether any program drew a random number."""
        nodes, roots = programs
        addresses = [array.ctypes.data for array in (world, self.uses, cases, errors)]
        output = NO_STACK if self.output is None else self.output
        batch = np.array([(*addresses, len(cases), 0, output, seed)], BATCH)
        runner.load(next(lay_out([()])), self.dialect, self.options, seed)
        runner.start(range(len(roots)), address_of(end_time_step, MACHINE_TYPE))
        runner.m["agent"] = batch.ctypes.data
        try:
            begin_batch(runner.m)
            runner.resume(nodes, roots)
        finally:
            runner.m["agent"] = 0
        return bool(runner.m["used_random"])
