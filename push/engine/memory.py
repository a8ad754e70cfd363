"""The buffers that hold a machine's heap and stacks."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from push.engine.layout import LINE, MACHINE, MOST_LIVE, STACK_SLACK, WINDOW
from push.engine.memo import MEMO_SIZE
from push.engine.pool import untouched
from push.language.opcodes import DATA, DECLARED, EXEC, OUTPUTS, REGISTERS, STACKS
from push.language.tree import NODE, Nodes

EXEC_CAPACITY = 2**22
# A stack that is not listed here holds as many items as the depth limit allows.
CAPACITIES = {EXEC: EXEC_CAPACITY, OUTPUTS: 2 + 2 * REGISTERS * (len(DATA) + STACKS - DECLARED)}
ROOM = 2**22  # A run may allocate this many words before the heap is collected.
_HEADROOM = 2**25  # No step allocates this much, even on operands of a million points each.
_ARENA = 2 * MOST_LIVE + _HEADROOM


class Memory:
    """A machine, its heap and its stacks. The system supplies only the pages that get used."""

    # A runner sets these, for users' instructions that take or give code.
    read_code: Callable[[int], Any]  # It gives the program whose root is at a node of the heap.
    code_nodes: Callable[[Any], Nodes]  # It gives the nodes of a program or of its text.

    def __init__(self) -> None:
        self.m: Any = np.zeros(1, MACHINE)[0]
        self._memo = untouched(MEMO_SIZE)
        self.m["memo"] = self._memo.ctypes.data
        self._snapshot = np.zeros(STACKS * WINDOW, np.int64)
        self.m["snapshot"] = self._snapshot.ctypes.data
        self.depths: NDArray[np.int64] = self.m["depths"]
        self.words = self._stacks = np.zeros(0, np.int64)
        self._starts: list[int] = []
        self._depth_limit = -1

    def reserve(self, floor: int, depth_limit: int) -> None:
        """Make room for `floor` words of cases and starting state, and for stacks that deep."""
        m = self.m
        if floor + _ARENA > len(self.words):
            self.words = untouched(2 * floor + 2**16 + _ARENA)
            self.nodes = self.words.view(NODE)
            m["heap"], m["heap_size"] = self.words.ctypes.data, len(self.words)
            _by_heap[int(m["heap"])] = self
        m["floor"], m["room"] = floor, ROOM
        if depth_limit != self._depth_limit:
            capacities = [CAPACITIES.get(stack, depth_limit) for stack in range(STACKS)]
            # Each stack starts at its own offset in a page, or their tops would share cache sets.
            lengths = [(size + STACK_SLACK + 511) // 512 * 512 + 5 * LINE for size in capacities]
            if sum(lengths) > len(self._stacks):
                self._stacks = untouched(sum(lengths))
            self._starts = [sum(lengths[:stack]) for stack in range(STACKS)]
            m["bases"] = [self._stacks.ctypes.data + 8 * start for start in self._starts]
            m["capacities"] = m["highs"] = capacities
            self._depth_limit = depth_limit

    def stack(self, stack: int) -> NDArray[np.int64]:
        """Return a stack's handles, bottom first."""
        return self._stacks[self._starts[stack] : self._starts[stack] + self.depths[stack]]

    def case_number(self) -> int:
        """Return the number of the case for which a user's instruction is running."""
        return int(self.words[(self.words[self.m["inputs"]] >> 1) + self.m["lane"]])


_by_heap: WeakValueDictionary[int, Memory] = WeakValueDictionary()


def memory_at(heap: int) -> Memory:
    """Return the memory whose heap has this address, which is all that a callback is told."""
    return _by_heap[heap]
