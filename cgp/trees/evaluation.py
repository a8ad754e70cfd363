"""Evaluating a tree on all its cases at once, a cache-sized block of each column at a time."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.trees.functions import MAX_ARITY, Function
from cgp.trees.gates import GATE, gate_for, run_gate
from cgp.trees.language import Language
from cgp.trees.lifting import LANES, floats, kernel_address, words
from push.language import tree
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.primitives import call, count_bits
from pushgp.evaluation.distances import LEAST_ERROR, absolute_error, squared
from pushgp.evaluation.scaling import Outputs, best_line, case_error

BLOCK = 8 * LANES
METRICS = ("absolute", "squared", "scaled", "misses")
ABSOLUTE, SQUARED, SCALED, MISSES = range(4)

# What a node's `op` does. `column` is where an input is, and `address` where the kernel is of a
# function
# that is not a gate. A constant has neither.
_STEP = np.dtype([(name, np.int64) for name in ("arity", "column", "address", *GATE)], align=True)
_NO_GATE = (0,) * len(GATE)


class Evaluator(NamedTuple):
    """One thread's means of evaluating trees. Kernels take the whole tuple."""

    steps: NDArray[np.void]
    values: NDArray[np.int64]  # for each node of a tree, the address of its values
    work: NDArray[np.int64]  # the nodes that have values to compute
    arguments: int  # the address of room for the addresses of one call's arguments
    scratch: int  # the address of a block for each value that is pending
    wanted: int  # the address of the outputs
    tolerances: int  # the address of how far each numeric answer may be off
    answers: int  # the address of room for one tree's whole column of answers
    cases: int
    length: int  # of a column, in words
    metric: int
    outputs: Outputs  # for the scaled error
    owned: tuple[NDArray[np.int64], NDArray[np.int64]]  # what those addresses point into


def as_columns(columns: Sequence[NDArray[Any]], cases: int, boolean: bool) -> NDArray[np.int64]:
    """Lay out columns as rows of words, aligned, and padded by repeating the last case."""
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
    size: int,
    levels: int,
) -> Evaluator:
    """Make an evaluator for trees in which op i has label `labels[i]`.

    A tree may have `size` nodes, and `levels` values pending at once. The columns are the inputs,
    and then, if trees are to be scored, the outputs and a numeric problem's tolerances.
    """
    starts = (columns.ctypes.data + columns.strides[0] * np.arange(len(columns))).tolist()
    rows = [_step_for(function, language.boolean) for function in language.functions]
    rows += [(0, address, 0, *_NO_GATE) for address in (*starts[: len(language.inputs)], 0)]
    steps = np.array(rows, _STEP)[labels]
    length = columns.shape[1]
    scratch = _aligned(levels * BLOCK + length + MAX_ARITY)
    wanted, tolerances, *_ = *starts[len(language.inputs) :], 0, 0
    outputs = Outputs(0.0, 0.0, 0.0, 0.0)
    if metric == SCALED:
        outputs = Outputs.of(*columns[-2:, :cases].view(float))
    return Evaluator(
        steps=steps,
        values=np.empty(size, np.int64),
        work=np.empty(size, np.int64),
        arguments=scratch[-MAX_ARITY:].ctypes.data,
        scratch=scratch.ctypes.data,
        wanted=wanted,
        tolerances=tolerances,
        answers=scratch[levels * BLOCK :].ctypes.data,
        cases=cases,
        length=length,
        metric=metric,
        outputs=outputs,
        owned=(scratch, columns),
    )


def example_evaluator() -> Evaluator:
    """Make an evaluator that is good only for telling the compiler what type evaluators have."""
    numbers = np.empty(0, np.int64)
    owned = numbers, np.empty((0, 0), np.int64)
    outputs = Outputs(0.0, 0.0, 0.0, 0.0)
    return Evaluator(np.empty(0, _STEP), numbers, numbers, 0, 0, 0, 0, 0, 0, 0, 0, outputs, owned)


def _step_for(function: Function, boolean: bool) -> tuple[int, ...]:
    if boolean and (gate := gate_for(function)):
        return function.arity, 0, 0, *gate
    return function.arity, 0, kernel_address(function, boolean), *_NO_GATE


def _aligned(length: int) -> NDArray[np.int64]:
    memory = np.empty(length + 8, np.int64)
    return memory[-memory.ctypes.data % 64 // 8 :][:length]


@inline
def _run_block(evaluator: Evaluator, nodes: Pointer, root: int, start: int, length: int) -> int:
    """Evaluate the tree on one block of cases, and give the address of its values.

    Backwards, prefix order is postfix. A first pass finds where each node's values will be, and
    lists the nodes that are not inputs. It has no branch, as the processor could not guess one.
    """
    steps, values, work = (
        pointer(evaluator.steps),
        pointer(evaluator.values),
        pointer(evaluator.work),
    )
    level = count = 0
    for at in range(tree.size(nodes, root) - 1, -1, -1):
        step = steps[nodes[root + at]["op"]]
        level -= step.arity
        is_input = step.column != 0
        values[at] = step.column + 8 * start if is_input else evaluator.scratch + 8 * length * level
        work[count] = at
        count += not is_input
        level += 1
    for turn in range(count):
        at = work[turn]
        step = steps[nodes[root + at]["op"]]
        if step.is_gate:
            # Past a gate's last argument, any argument will do, since the gate ignores it.
            second = at + 1 + tree.size(nodes, root + at + 1) * (step.arity > 1)
            last = second + tree.size(nodes, root + second) * (step.arity > 2)
            run_gate(step, values[at + 1], values[second], values[last], values[at], length)
        elif step.arity:
            arguments, child = words(evaluator.arguments, step.arity), at + 1
            for index in range(step.arity):
                arguments[index] = values[child]
                child += tree.size(nodes, root + child)
            call(step.address, (evaluator.arguments, values[at], length))
        else:
            block, value = words(values[at], length), nodes[root + at]["value"]
            for lane in range(length):
                block[lane] = value
    return values[0]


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
def _call_block(evaluator: Evaluator, nodes: Pointer, root: int, start: int, length: int) -> int:
    """Do what `_run_block` does.

    It is compiled once, for all the callers that can afford a call.
    """
    return _run_block(evaluator, nodes, root, start, length)


@compiled
def _run_all(evaluator: Evaluator, nodes: Pointer, root: int) -> int:
    """Give the address of the tree's whole column of answers."""
    if evaluator.length <= BLOCK:
        return _call_block(evaluator, nodes, root, 0, evaluator.length)
    for start in range(0, evaluator.length, BLOCK):
        length = min(BLOCK, evaluator.length - start)
        found = words(_call_block(evaluator, nodes, root, start, length), length)
        copy(words(evaluator.answers, evaluator.length), start, found, 0, length)
    return evaluator.answers


@inline
def _case_distance(metric: int, answer: float, wanted: float, tolerance: float) -> float:
    distance = absolute_error(answer, wanted, tolerance)
    return squared(distance) if metric == SQUARED else distance


@inline
def _share(evaluator: Evaluator, error: float) -> float:
    """Give a sum of errors as the metric counts it: squares are averaged."""
    if not math.isfinite(error):
        return math.inf
    if evaluator.metric == ABSOLUTE:
        return error
    return max(error / evaluator.cases, min(error, LEAST_ERROR))


@compiled
def _distance(evaluator: Evaluator, nodes: Pointer, root: int) -> float:
    count = evaluator.cases
    wanted, tolerances = floats(evaluator.wanted, count), floats(evaluator.tolerances, count)
    if evaluator.metric == SCALED:
        answers = floats(_run_all(evaluator, nodes, root), count)
        line = best_line(answers, wanted, tolerances, count, evaluator.outputs)
        return _share(evaluator, line.error)
    total = 0.0
    for start in range(0, evaluator.length, BLOCK):
        length = min(BLOCK, evaluator.length - start)
        found = floats(_call_block(evaluator, nodes, root, start, length), length)
        for lane in range(min(length, count - start)):
            case = start + lane
            total += _case_distance(evaluator.metric, found[lane], wanted[case], tolerances[case])
        if not math.isfinite(total):
            break
    return _share(evaluator, total)


@inline
def error(evaluator: Evaluator, nodes: Pointer, root: int) -> float:
    """Give the tree's error on all the evaluator's cases."""
    if evaluator.metric == MISSES:
        return _misses(evaluator, nodes, root)
    return _distance(evaluator, nodes, root)


def score(
    evaluator: Evaluator, nodes: tree.Nodes, roots: NDArray[np.int64], out: NDArray[np.float64]
) -> None:
    """Write the error of the tree at each root. Only the kernel for this metric is compiled."""
    chosen = _score_misses if evaluator.metric == MISSES else _score_distances
    chosen(evaluator, nodes, roots, out)


def _scoring(error_of: Any) -> Any:
    def score_trees(
        evaluator: Evaluator, nodes: tree.Nodes, roots: NDArray[np.int64], out: NDArray[np.float64]
    ) -> None:
        for index in range(len(roots)):
            out[index] = error_of(evaluator, pointer(nodes), roots[index])

    return kernel(score_trees)


_score_misses = _scoring(_misses)
_score_distances = _scoring(_distance)


@kernel
def score_cases(
    evaluator: Evaluator,
    nodes: tree.Nodes,
    roots: NDArray[np.int64],
    out: NDArray[np.float64],
    totals: NDArray[np.float64],
) -> None:
    """Write errors to `out[tree, case]`, and to `totals` exactly what `error` gives."""
    count = evaluator.cases
    for index in range(len(roots)):
        column = _run_all(evaluator, pointer(nodes), roots[index])
        errors, total = pointer(out[index]), 0.0
        if evaluator.metric == MISSES:
            misses = 0
            for case in range(count):
                errors[case] = missed = _bit(column, case) ^ _bit(evaluator.wanted, case)
                misses += missed
            totals[index] = misses
            continue
        found, wanted = floats(column, count), floats(evaluator.wanted, count)
        tolerances = floats(evaluator.tolerances, count)
        if evaluator.metric == SCALED:
            line = best_line(found, wanted, tolerances, count, evaluator.outputs)
            total = line.error
            for case in range(count):
                errors[case] = _share(evaluator, case_error(line, found[case], wanted[case]))
        else:
            for case in range(count):
                distance = _case_distance(
                    evaluator.metric, found[case], wanted[case], tolerances[case]
                )
                errors[case] = _share(evaluator, distance)
                total += distance
        totals[index] = _share(evaluator, total)


@kernel
def answer_cases(
    evaluator: Evaluator, nodes: tree.Nodes, roots: NDArray[np.int64], out: NDArray[np.float64]
) -> None:
    """Write answers to `out[tree, case]`, before any scaling.

    A Boolean answer is 0 or 1. A case on which a tree is undefined or overflows gets NaN.
    """
    count = evaluator.cases
    for index in range(len(roots)):
        column = _run_all(evaluator, pointer(nodes), roots[index])
        answers = pointer(out[index])
        if evaluator.metric == MISSES:
            for case in range(count):
                answers[case] = _bit(column, case)
            continue
        found = floats(column, count)
        for case in range(count):
            answers[case] = found[case] if math.isfinite(found[case]) else math.nan


@inline
def _bit(address: int, case: int) -> int:
    """Give one case of a Boolean column."""
    word = case >> 6
    return (words(address, word + 1)[word] >> (case & 63)) & 1
