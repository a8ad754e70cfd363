"""A costly instruction on sequences remembers its latest results.

Evolved loops reverse, sort or search the same string hundreds of times. Values never change, so
equal words mean equal operands, until the heap is reused: that starts a new `m.era`.
"""

from collections.abc import Callable
from typing import Any

from push.engine.heap import view_words
from push.engine.layout import LINE, Machine
from push.engine.sequences import length
from push.language.opcodes import OPCODES
from push.native import inline

_WAYS = 8  # entries for each opcode
_ERA, _RESULT, _OPERANDS = range(3)  # an entry, which fills a line
MEMO_SIZE = OPCODES * _WAYS * LINE


def remembering(body: Callable[..., int]) -> Any:
    """Return a compiled `f(m, lane, words)` that caches `body(m, *words)`.

    The cache is indexed by opcode, so an instruction may use only one such function.
    """

    @inline
    def recall(m: Machine, lane: int, operands: tuple[int, ...]) -> int:
        memo, way = view_words(m.memo, MEMO_SIZE), (lane + length(operands[0])) & (_WAYS - 1)
        at = ((m.slot & (OPCODES - 1)) * _WAYS + way) * LINE
        known = memo[at + _ERA] == m.era
        for index in range(len(operands)):
            known &= memo[at + _OPERANDS + index] == operands[index]
            memo[at + _OPERANDS + index] = operands[index]
        if not known:
            memo[at + _RESULT] = body(m, *operands)
            memo[at + _ERA] = -1 if m.reason else m.era
        return int(memo[at + _RESULT])

    return recall
