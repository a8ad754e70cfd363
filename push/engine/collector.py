"""This module reclaims a heap that a long run has filled."""

from collections.abc import Iterable

import numpy as np

from push.engine.layout import LANES, MOST_LIVE, POINTS, Machine
from push.engine.memory import Memory
from push.language.datatypes import DATATYPES
from push.language.opcodes import (
    BOOLEAN,
    BOUND,
    CODE,
    CONVERT,
    DATA,
    DEFERRED,
    EXEC,
    KEYS,
    OUTPUTS,
    PRINTED,
    VECTOR_STRING,
    has_items,
    output_stack,
)
from push.language.values import START, Words

_Runs = list[tuple[Words, Words]]  # starts and stops, in words
_MOST_SHARED = 2**20  # words in use, past which a group is halved
_IN_HEAP = [stack for stack in DATA if stack != BOOLEAN]


def collect(memory: Memory) -> None:
    """Slide what the running group still uses down to the floor.

    Groups that were split off are dropped, and so start again from the first step. If much is in
    use, the running one does too, with fewer cases; for a lone case, too much ends the run.
    """
    m, heap, sizes = memory.m, memory.words, memory.nodes["size"]
    m["saved"], m["era"] = 0, m["era"] + 1
    if m["crowded"]:
        return _halve(m)
    floor, top = int(m["floor"]), int(m["top"])
    lanes = np.flatnonzero((m["lanes"] >> np.arange(LANES)) & 1)
    roots, pending = [memory.stack(CODE), memory.stack(BOUND)], memory.stack(EXEC)
    runs = [(2 * code, 2 * (code + sizes[code])) for code in roots]
    runs.append((2 * (pending & START), 2 * (pending >> 32)))

    # Handles are on the stacks, in the outputs, and in code as deferred values.
    in_heap = [*_IN_HEAP, *DATATYPES]
    handles = [(stack, memory.stack(stack)) for stack in in_heap]
    outputs = memory.stack(OUTPUTS).reshape(-1, 2)
    handles += [(output_stack(row[0]), row[1:]) for row in outputs]
    code = _covered(runs, floor, top, 1)
    ops = memory.nodes["op"][code]
    is_deferred = (ops >= DEFERRED) & (ops < CONVERT)
    code, ops = code[is_deferred], ops[is_deferred]
    deferred = [(stack, 2 * code[ops == DEFERRED + stack] + 1) for stack in in_heap]
    in_code = [(stack, heap[places]) for stack, places in deferred]
    handles = [(stack, some) for stack, some in handles + in_code if len(some) and stack != BOOLEAN]
    runs += [(_cell(some, lanes[0]), _cell(some, lanes[-1]) + 1) for _, some in handles]

    def cells(found: Iterable[Words]) -> Words:
        distinct = np.unique(np.concatenate([*found, np.zeros(0, np.int64)]))
        places = _cell(distinct[:, None], lanes)
        return places[places >= floor]

    vectors = heap[cells(some for stack, some in handles if stack == VECTOR_STRING)]
    sequences = cells(some for stack, some in handles if has_items(stack))
    sequences = np.concatenate([sequences, _covered([_extents(vectors)], floor, top, 0)])
    runs.append(_extents(heap[sequences]))
    for text in heap[cells([outputs[outputs[:, 0] == PRINTED, 1]])].tolist():
        runs.append(_extents(np.array([(text & START) | (1 << (32 + (text >> 32).bit_length()))])))

    live = _covered(runs, floor, top, 1)
    if 2 * len(live) > _MOST_SHARED and not m["alone"]:
        return _halve(m)
    if 2 * len(live) > MOST_LIVE:
        m["marks"][POINTS] |= m["lanes"]
        memory.depths[EXEC] = 0
        if m["clojush"]:  # Its open environments would otherwise go on running.
            memory.depths[[KEYS, BOUND]] = 0
        return

    def shift(nodes: Words) -> Words:
        return np.where(2 * nodes < floor, 0, floor // 2 + np.searchsorted(live, nodes) - nodes)

    heap[sequences] += 2 * shift((heap[sequences] & START) >> 1)
    for _, some in handles:
        some += 4 * shift(_cell(some, lanes[0]) >> 1)
    for (_, places), (_, moved) in zip(deferred, in_code, strict=True):
        heap[places] = moved
    for some in roots:
        some += shift(some)
    pending += shift(pending & START) * (2**32 + 1)
    pairs = heap.reshape(-1, 2)  # NumPy moves rows of words much faster than records.
    pairs[floor // 2 : floor // 2 + len(live)] = pairs.take(live, axis=0)
    m["top"] = floor + 2 * len(live)
    m["ceiling"] = m["top"] + max(m["room"], 2 * len(live))


def _halve(m: Machine) -> None:
    """Abandon the running group, so that its cases start again half as many at a time."""
    m["width"] = (min(m["width"], (int(m["waiting"]) % 2**LANES).bit_count()) + 1) // 2
    m["lanes"] = m["crowded"] = 0


def _cell(handles: Words, lane: Words) -> Words:
    """Return the heap offset of one case's word for each handle."""
    return (handles >> 1) + (handles & 1) * lane


def _extents(sequences: Words) -> tuple[Words, Words]:
    return sequences & START, (sequences & START) + (sequences >> 32)


def _covered(runs: _Runs, floor: int, top: int, bits: int) -> Words:
    """Return the words from `floor` to `top` that the runs touch, or the nodes if `bits` is 1."""
    starts, stops = (np.clip(np.concatenate(ends), floor, top) for ends in zip(*runs, strict=True))
    starts, stops = np.sort(starts >> bits), np.sort((stops + bits) >> bits)
    starts[1:] = np.maximum(starts[1:], stops[:-1])  # sorted apart, they cover the same places
    counts = stops - starts
    return np.repeat(stops - np.cumsum(counts), counts) + np.arange(counts.sum())
