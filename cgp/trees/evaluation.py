"""Evaluating a tree on all its cases at once, a cache-sized block of each column at a time."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.trees.functions import Function
from cgp.trees.gates import GATE, gate_for, run_gate
from cgp.trees.language import Language
from cgp.trees.lifting import LANES, floats, kernel_address, words
from push.language import tree
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.primitives import call, count_bits
from pushgp.evaluation.distances import absolute_error

BLOCK = 8 * LANES
METRICS = ("absolute", "squared", "scaled", "misses")
ABSOLUTE, SQUARED, SCALED, MISSES = range(4)

_ROUNDING = 1e-13  # a share of a sum of squares that rounding alone can explain
# What a node's `op` does. The address is a kernel's or an input's; a gate or a constant has none.
_STEP = np.dtype([("arity", np.int64), ("address", np.int64), *GATE], align=True)
_NO_GATE = (0,) * len(GATE)


class Evaluator(NamedTuple):
    """One thread's means of evaluating trees. Kernels take the whole tuple."""

    steps: NDArray[np.void]
    stack: NDArray[np.int64]  # the address of each pending value
    scratch: int  # the address of a block for each level of the stack
    wanted: int  # that of the last column
    cases: int
    length: int  # of a column, in words
    metric: int
    owned: tuple[NDArray[np.int64], NDArray[np.int64]]  # what those addresses point into


def as_columns(columns: Sequence[NDArray[Any]], cases: int, boolean: bool) -> NDArray[np.int64]:
    """Columns as rows of words, aligned, and padded by repeating the last case."""
    length = -(-cases // (LANES * 64 if boolean else LANES)) * LANES
    table = _aligned(len(columns) * length).reshape(len(columns), length)
    for row, column in zip(table, columns, strict=True):
        if boolean:
            bits = np.pad(np.asarray(column, bool), (0, 64 * length - cases), "edge")
            row[:] = np.packbits(bits, bitorder="little").view(np.int64)
        else:
            row.view(float)[:cases], row.view(float)[cases:] = column, column[-1]
    return table


def new_evaluator(
    language: Language,
    labels: NDArray[np.int64],
    columns: NDArray[np.int64],
    cases: int,
    metric: int,
    levels: int,
) -> Evaluator:
    """For trees in which op i has label `labels[i]`, and at most `levels` values are pending."""
    starts = (columns.ctypes.data + columns.strides[0] * np.arange(len(columns))).tolist()
    rows = [_step_for(function, language.boolean) for function in language.functions]
    rows += [(0, address, *_NO_GATE) for address in (*starts[: len(language.inputs)], 0)]
    steps = np.array(rows, _STEP)[labels]
    scratch = _aligned(levels * BLOCK)
    return Evaluator(
        *(steps, np.empty(levels, np.int64), scratch.ctypes.data, starts[-1] if starts else 0),
        *(cases, columns.shape[1], metric, (scratch, columns)),
    )


def _step_for(function: Function, boolean: bool) -> tuple[int, ...]:
    if boolean and (gate := gate_for(function)):
        return function.arity, 0, *gate
    return function.arity, kernel_address(function, boolean), *_NO_GATE


def _aligned(length: int) -> NDArray[np.int64]:
    memory = np.empty(length + 8, np.int64)
    return memory[-memory.ctypes.data % 64 // 8 :][:length]


@inline
def _run_block(evaluator: Evaluator, nodes: Pointer, root: int, start: int, length: int) -> int:
    """The address of the tree's values for one block. Backwards, prefix order is postfix."""
    steps, stack, level = pointer(evaluator.steps), pointer(evaluator.stack), 0
    bottom = np.int64(evaluator.stack.ctypes.data)
    for at in range(tree.end(nodes, root) - 1, root - 1, -1):
        step = steps[nodes[at]["op"]]
        level -= step.arity
        result = evaluator.scratch + 8 * length * level
        if step.second:
            run_gate(step, stack, level, level + step.arity, result, length)
        elif step.arity:
            call(step.address, (bottom + 8 * level, result, length))
        elif step.address:
            result = step.address + 8 * start
        else:
            block, value = words(result, length), nodes[at]["value"]
            for lane in range(length):
                block[lane] = value
        stack[level] = result
        level += 1
    return stack[0]


@inline
def _misses(evaluator: Evaluator, nodes: Pointer, root: int) -> float:
    misses = last = 0
    for start in range(0, evaluator.length, BLOCK):
        length = min(BLOCK, evaluator.length - start)
        found = words(_run_block(evaluator, nodes, root, start, length), length)
        wanted = words(evaluator.wanted + 8 * start, length)
        for lane in range(length):
            misses += count_bits(found[lane] ^ wanted[lane])
        last = found[length - 1] ^ wanted[length - 1]
    return misses - (last < 0) * (64.0 * evaluator.length - evaluator.cases)  # less the padding


@compiled
def _distance(evaluator: Evaluator, nodes: Pointer, root: int) -> float:
    total = x0 = y0 = sx = sy = sxx = sxy = syy = 0.0
    for start in range(0, evaluator.length, BLOCK):
        length = min(BLOCK, evaluator.length - start)
        found = floats(_run_block(evaluator, nodes, root, start, length), length)
        wanted = floats(evaluator.wanted + 8 * start, length)
        cases = min(length, evaluator.cases - start)
        if evaluator.metric == SCALED:
            if not start:  # measuring from the first case keeps the sums from cancelling
                x0, y0 = found[0], wanted[0]
            for lane in range(cases):
                x, y = found[lane] - x0, wanted[lane] - y0
                sx, sy, sxx, sxy, syy = sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y
            total = sxx
        else:
            for lane in range(cases):
                distance = absolute_error(found[lane], wanted[lane])
                total += distance * distance if evaluator.metric == SQUARED else distance
                sx += found[lane] * 0.0  # NaN, if the answer is not finite
        if not math.isfinite(total + sx):
            return math.inf
    if evaluator.metric == SCALED:
        count = evaluator.cases
        sxx, sxy, syy = sxx - sx * sx / count, sxy - sx * sy / count, syy - sy * sy / count
        total = syy - sxy * (sxy / sxx) if varies(sxx / count, x0) else syy
        total = total if total > _ROUNDING * syy else 0.0
    return total if evaluator.metric == ABSOLUTE else total / evaluator.cases


@inline
def varies(variance: float, typical: float) -> bool:
    """Whether values differ by more than rounding, so that a line can be fitted to them."""
    return math.sqrt(max(variance, 0.0)) > 1e-9 * max(abs(typical), 1.0)


@inline
def error(evaluator: Evaluator, nodes: Pointer, root: int) -> float:
    if evaluator.metric == MISSES:
        return _misses(evaluator, nodes, root)
    return _distance(evaluator, nodes, root)


@kernel
def score(
    evaluator: Evaluator, nodes: tree.Nodes, roots: NDArray[np.int64], out: NDArray[np.float64]
) -> None:
    """The error of the tree at each root."""
    for index in range(len(roots)):
        out[index] = error(evaluator, pointer(nodes), roots[index])


@kernel
def answer(evaluator: Evaluator, nodes: tree.Nodes, out: NDArray[np.int64]) -> None:
    """A tree's column of answers."""
    for start in range(0, evaluator.length, BLOCK):
        length = min(BLOCK, evaluator.length - start)
        found = words(_run_block(evaluator, pointer(nodes), 0, start, length), length)
        copy(pointer(out), start, found, 0, length)
