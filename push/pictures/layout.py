"""This module decides which nodes of a tree are drawn, and where."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

MOST_NODES = 400
_MOST_CHILDREN = 100  # This keeps one long list from using up the whole picture.


@dataclass(eq=False)
class Box:
    """A node in a picture, or a mark that stands for nodes which are left out."""

    point: int
    depth: int
    left_out: int = 0  # For a mark, this is the number of nodes that it stands for.
    children: list["Box"] = field(default_factory=list)


def chosen_boxes(sizes: Sequence[int]) -> list[Box]:
    """Choose the nodes that are nearest to the root. Each comes before its children."""
    boxes = [Box(0, 0)]
    waiting = deque(boxes)
    room = MOST_NODES - 1
    while waiting:
        parent = waiting.popleft()
        at = parent.point + 1
        end = parent.point + int(sizes[parent.point])
        is_crowded = sizes[0] > MOST_NODES
        while at < end and room and not (is_crowded and len(parent.children) == _MOST_CHILDREN):
            parent.children.append(Box(at, parent.depth + 1))
            room -= 1
            at += int(sizes[at])
        waiting += parent.children
        if at < end:
            parent.children.append(Box(at, parent.depth + 1, left_out=end - at))
        boxes += parent.children
    return boxes


def spread(boxes: Sequence[Box], breadth: Callable[[Box], float]) -> dict[Box, float]:
    """Place the boxes of each level side by side, and return the middle of each.

    Subtrees are pushed together until their outlines touch, and a parent is centred over its first
    and last child (Reingold and Tilford 1981). The picture's edge is at 0.
    """
    offsets = {boxes[0]: 0.0}  # Each is measured from the box's parent.
    outlines: dict[Box, list[tuple[float, float]]] = {}  # These are the edges at each level.
    for box in reversed(boxes):
        joined: list[tuple[float, float]] = []
        for child in box.children:
            outline = outlines.pop(child)
            shared = list(zip(joined, outline, strict=False))
            shift = offsets[child] = max((ours[1] - its[0] for ours, its in shared), default=0.0)
            moved = [(low + shift, high + shift) for low, high in outline[len(shared) :]]
            joined[: len(shared)] = [(ours[0], its[1] + shift) for ours, its in shared]
            joined += moved
        middle = offsets[box.children[-1]] / 2 if box.children else 0.0
        for child in box.children:
            offsets[child] -= middle
        half = breadth(box) / 2
        outlines[box] = [(-half, half), *((low - middle, high - middle) for low, high in joined)]
    middles = {boxes[0]: -min(low for low, _ in outlines[boxes[0]])}
    for box in boxes:
        middles.update({child: middles[box] + offsets[child] for child in box.children})
    return middles
