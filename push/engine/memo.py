"""A costly instruction on sequences remembers its latest results.

Evolved loops reverse, sort or search the same string hundreds of times. Values never change, so
equal words mean equal operands, until the heap is reused: that starts a new `m.era`.
"""

from collections.abc import Callable
from typing import Any

from push.engine.heap import view_words
from push.engine.layout import LINE, Machine
from push.language.opcodes import OPCODES
from push.native import inline

_BITS = 10  # The cache has 2 ** _BITS entries, and each fills a line.
_KEY, _RESULT, _OPERANDS = range(3)  # An entry's key is made of the era and the opcode.
_SCRAMBLER = 0x5851F42D4C957F2D
MEMO_SIZE = LINE << _BITS


def remembering(body: Callable[..., int]) -> Any:
    """Return a compiled `f(m, words)` that caches `body(m, *words)`.

    The cache knows a function by its opcode, so an instruction may use only one such function.
    """

    @inline
    def recall(m: Machine, operands: tuple[int, ...]) -> int:
        memo = view_words(m.memo, MEMO_SIZE)
        opcode = m.slot & (OPCODES - 1)
        key = m.era * OPCODES + opcode
        digest = opcode << 20
        for index in range(len(operands)):
            digest = (digest + operands[index]) * _SCRAMBLER
        at = ((digest >> (64 - _BITS)) * LINE) & (MEMO_SIZE - 1)
        known = memo[at + _KEY] == key
        for index in range(len(operands)):
            known &= memo[at + _OPERANDS + index] == operands[index]
            memo[at + _OPERANDS + index] = operands[index]
        if not known:
            memo[at + _RESULT] = body(m, *operands)
            memo[at + _KEY] = -1 if m.reason else key
        return int(memo[at + _RESULT])

    return recall
