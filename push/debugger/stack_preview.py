"""Looking at the tops of a running machine's stacks, in time that does not grow with them."""

from typing import Any, cast

import numpy as np

from push.dialects import Dialect
from push.engine.memory import Memory
from push.language.opcodes import (
    BOUND,
    CODE,
    EXEC,
    KEYS,
    OUTPUTS,
    PRINTED,
    SEQUENCES,
    STRING,
    TYPE_BITS,
    output_stack,
)
from push.language.program import Program, first_points
from push.language.values import START, Words, unpack
from push.runtime.transfer import StateReader

SEEN = 8  # This many items of each stack can be seen.
_LONGEST = 50  # A trace shows fewer points of code, or items of a sequence, than this.
_PRINTED = 24  # This many characters of the printed text are shown.


class _Tops:
    """A memory whose stacks seem to hold only their top items."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def __getattr__(self, name: str) -> Any:
        return getattr(self._memory, name)

    def stack(self, stack: int) -> Words:
        return self._memory.stack(stack)[-SEEN:]


class StackPreview(StateReader):
    """A view of a machine that runs a single case. Long code and sequences are cut short."""

    def __init__(self, memory: Memory, dialect: Dialect) -> None:
        super().__init__(cast(Memory, _Tops(memory)), dialect, 0)
        self._whole = memory

    def top(self, stack: int) -> list[Any]:
        """Return a data stack's top items, bottom first."""
        if stack == CODE:
            return [self.code(root) for root in self._memory.stack(CODE).tolist()]
        return self._values(stack)

    def signature(self, stack: int) -> tuple[int, bytes]:
        """Return a value that changes whenever the stack's depth or top items do."""
        handles = self._whole.stack(stack)
        return len(handles), handles[-SEEN:].tobytes()

    def upcoming(self) -> Program:
        """Return the point that runs next."""
        return self.code(int(self._whole.stack(EXEC)[-1]) & START)

    def code(self, root: int) -> Program:
        """Return the first points of the code that starts at this node of the heap."""
        nodes = self._whole.nodes
        nodes = first_points(nodes[root : root + nodes[root]["size"]], _LONGEST)
        if self._whole.m["clojush"]:
            self._settle(nodes)
        return Program(nodes, self._dialect)

    def tags(self) -> dict[int, int]:
        """Return the place in the heap of the code that each of Clojush's tags holds."""
        if self._dialect.name != "clojush":
            return {}
        keys = self._whole.stack(KEYS)
        is_tag = keys % 2**TYPE_BITS == EXEC
        tags = (keys[is_tag] >> TYPE_BITS).tolist()
        return dict(zip(tags, self._whole.stack(BOUND)[is_tag].tolist(), strict=True))

    def outputs(self) -> dict[int, int]:
        """Return the handle of the printed text, and of each register."""
        words = self._whole.stack(OUTPUTS).tolist()
        return dict(zip(words[::2], words[1::2], strict=True))

    def output(self, output: int, handle: int) -> Any:
        """Return a register's value, or the end of the printed text."""
        if output != PRINTED:
            return self._data(np.array([handle]), output_stack(output))[0]
        word = int(self._words(np.array([handle]))[0])
        skipped = max((word >> 32) - _PRINTED, 0)
        end = unpack(np.array([word + skipped - (skipped << 32)]), STRING, self._whole.words)[0]
        return "..." * bool(skipped) + end

    def _data(self, handles: Words, stack: int) -> list[Any]:
        if stack not in SEQUENCES:
            return super()._data(handles, stack)
        words = self._words(handles)
        words = (words & START) | (np.minimum(words >> 32, _LONGEST) << 32)
        return unpack(words, stack, self._whole.words)
