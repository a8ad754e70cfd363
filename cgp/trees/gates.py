"""Boolean functions as settings of one gate, which runs in line with no call and no jump to guess.

The gate's first argument picks between its second and its last, each of which is passed on,
negated, or replaced by a constant. That covers `if`, and every function of one or two arguments.
"""

import itertools
from functools import cache
from typing import Any

import numpy as np

from cgp.trees.functions import Function
from cgp.trees.lifting import LANES, truth_table, words
from push.native import Pointer, inline
from push.native.loops import fold_lanes

# Whether a function is a gate; then the bits to keep and to flip, in its second and last arguments.
GATE = "is_gate", "keep", "flip", "keep_last", "flip_last"
Masks = tuple[int, int, int, int]


@inline
def _output(masks: Masks, first: Any, second: Any, last: Any) -> Any:
    return (first & ((second & masks[0]) ^ masks[1])) | (~first & ((last & masks[2]) ^ masks[3]))


@cache
def gate_for(function: Function) -> tuple[int, ...] | None:
    """Give the fields of the gate that computes a Boolean function, if one does."""
    if function.arity > 3:
        return None
    columns = np.array([*itertools.product((0, -1), repeat=function.arity)]).T
    second, wanted = min(2, function.arity), truth_table(function)
    for masks in itertools.product((0, -1), (0, -1), (0, -1), (0, -1)):
        if tuple(_output(masks, columns[0], columns[second - 1], columns[-1]) != 0) == wanted:
            return True, *masks
    return None


@inline
def _one_lane(shared: tuple[Masks, Pointer, Pointer, Pointer, Pointer], lane: int, _: int) -> int:
    masks, result, first, second, last = shared
    result[lane] = _output(masks, first[lane], second[lane], last[lane])
    return 0


@inline
def run_gate(gate: Any, a: int, b: int, c: int, result: int, length: int) -> None:
    """Compute `length` words.

    `a`, `b` and `c` are the addresses of the first, second and last arguments.
    """
    masks, start = (gate.keep, gate.flip, gate.keep_last, gate.flip_last), 0
    while True:  # LLVM would prepare a `for` for many turns, and there is often just one
        arguments = words(a + start, LANES), words(b + start, LANES), words(c + start, LANES)
        fold_lanes(_one_lane, 0, LANES, (masks, words(result + start, LANES), *arguments))
        start += 8 * LANES
        if start >= 8 * length:
            return
