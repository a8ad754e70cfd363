"""Reclaiming a heap that one case's long run has filled."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from push.data.values import START, Words
from push.engine.layout import MOST_LIVE, POINTS
from push.engine.loop import ROOM
from push.opcodes import (
    BOOLEAN,
    BOUND,
    CODE,
    DATA,
    DEFERRED,
    EXEC,
    OUTPUTS,
    PRINTED,
    SEQUENCES,
    VECTOR_STRING,
    output_stack,
)

if TYPE_CHECKING:
    from push.engine.memory import Memory

_Runs = list[tuple[Words, Words]]  # starts and stops, in words


def collect(memory: "Memory") -> None:
    """Slide what is still in use down to the floor. Too much of it ends the run."""
    m, heap, sizes = memory.m, memory.words, memory.nodes["size"]
    floor, top = int(m["floor"]), int(m["top"])
    roots, pending = [memory.stack(CODE), memory.stack(BOUND)], memory.stack(EXEC)
    runs = [(2 * code, 2 * (code + sizes[code])) for code in roots]
    runs.append((2 * (pending & START), 2 * (pending >> 32)))

    # Handles are on the stacks, in the outputs, and in code that iterates over a sequence.
    handles = [(stack, memory.stack(stack)) for stack in DATA if stack != BOOLEAN]
    outputs = memory.stack(OUTPUTS).reshape(-1, 2)
    handles += [
        (output_stack(row[0]), row[1:]) for row in outputs if output_stack(row[0]) != BOOLEAN
    ]
    code = _covered(runs, floor, top, 1) if m["clojush"] else np.zeros(0, np.int64)
    ops = memory.nodes["op"][code]
    deferred = [(stack, 2 * code[ops == DEFERRED + stack] + 1) for stack in SEQUENCES]
    handles += [(stack, heap[places]) for stack, places in deferred]
    runs += [(some >> 1, (some >> 1) + 1) for _, some in handles]

    def cells(stacks: Iterable[int]) -> Words:
        places = np.concatenate([some >> 1 for stack, some in handles if stack in stacks])
        return places[places >= floor]

    strings = _covered([_extents(heap[cells([VECTOR_STRING])])], floor, top, 0)
    sequences = np.concatenate([cells(SEQUENCES), strings])  # where their words are
    runs.append(_extents(heap[sequences]))
    for text in heap[outputs[outputs[:, 0] == PRINTED, 1] >> 1].tolist():
        runs.append(_extents(np.array([text & START | 1 << 32 + (text >> 32).bit_length()])))

    live = _covered(runs, floor, top, 1)
    if 2 * len(live) > MOST_LIVE:
        m["marks"][POINTS] |= m["lanes"]
        memory.depths[EXEC] = 0
        return

    def shift(nodes: Words) -> Words:
        return np.where(2 * nodes < floor, 0, floor // 2 + np.searchsorted(live, nodes) - nodes)

    heap[sequences] += 2 * shift((heap[sequences] & START) >> 1)
    for _, some in handles:
        some += 4 * shift(some >> 2)
    for (_, places), (_, moved) in zip(deferred, handles[-len(deferred) :], strict=True):
        heap[places] = moved
    for some in roots:
        some += shift(some)
    pending += shift(pending & START) * (2**32 + 1)
    memory.nodes[floor // 2 : floor // 2 + len(live)] = memory.nodes[live]
    m["top"], m["era"] = floor + 2 * len(live), m["era"] + 1
    m["ceiling"] = m["top"] + max(ROOM, 2 * len(live))


def _extents(sequences: Words) -> tuple[Words, Words]:
    return sequences & START, (sequences & START) + (sequences >> 32)


def _covered(runs: _Runs, floor: int, top: int, bits: int) -> Words:
    """The words (or, with `bits` 1, the nodes) from `floor` to `top` that the runs touch."""
    starts, stops = (np.clip(np.concatenate(ends), floor, top) for ends in zip(*runs, strict=True))
    if not len(starts):
        return starts
    edges = np.zeros((top - floor >> bits) + 1, np.int32)
    np.add.at(edges, starts - floor >> bits, np.int32(1))
    np.add.at(edges, stops - floor + bits >> bits, np.int32(-1))
    return np.flatnonzero(np.cumsum(edges, out=edges)) + (floor >> bits)
