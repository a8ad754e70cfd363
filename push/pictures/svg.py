"""This module draws a tree as SVG."""

import html
import itertools
import unicodedata
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from push.pictures.layout import Box, chosen_boxes, spread

Kind = Literal["list", "function", "input", "constant", "left out"]

LONGEST_LABEL = 32
_COLOURS: dict[Kind, tuple[str, str]] = {  # Each kind has a fill and an outline.
    "list": ("#f1f3f5", "#6c757d"),
    "function": ("#e3f0fa", "#0072b2"),
    "input": ("#e0f5ee", "#00805d"),
    "constant": ("#fdf1d8", "#b87f00"),
    "left out": ("#ffffff", "#6c757d"),
}
_CHARACTER_WIDTH = 7.9  # This is the width of a monospaced character of 13 pixels.
_HEIGHT = 24
_PADDING = 16
_GAP = 8
_LEVEL_GAP = 26
_MARGIN = 8
_PAGE_WIDTH = 900  # A wider tree is drawn from left to right, if that makes it narrower.


class Label(NamedTuple):
    """What a node says, in printable characters, and what kind of node it is."""

    text: str
    kind: Kind


class _Placing(NamedTuple):
    middles: dict[Box, tuple[float, float]]
    width: float
    height: float
    downwards: bool


def tree_svg(sizes: Sequence[int], label_of: Callable[[int], Label], title: str) -> str:
    """Draw a tree. A huge one keeps the nodes nearest to its root, and says what is left out.

    Args:
        sizes: The size of each node's subtree, in prefix order.
        label_of: A function that gives the label of the node with a given index.
        title: The description that a screen reader speaks.
    """
    boxes = chosen_boxes(sizes)
    labels = {
        box: Label(f"{box.left_out:,} more", "left out") if box.left_out else label_of(box.point)
        for box in boxes
    }
    widths = {box: _text_width(label.text) + _PADDING for box, label in labels.items()}
    placing = _downwards(boxes, widths)
    if placing.width > _PAGE_WIDTH:
        placing = min(placing, _rightwards(boxes, widths), key=lambda each: each.width)
    edges = (_edge(box, child, placing, widths) for box in boxes for child in box.children)
    parts = [f'<path d="{"".join(edges)}" fill="none" stroke="#868e96"/>']
    parts += [_node(labels[box], *placing.middles[box], widths[box]) for box in boxes]
    width = placing.width
    top = -_MARGIN
    if left_out := sum(box.left_out for box in boxes):
        note = f"{left_out:,} of {sizes[0]:,} nodes are left out, where the boxes are dashed."
        parts.append(f'<text x="0" y="-14" text-anchor="start" fill="#495057">{note}</text>')
        width = max(width, _text_width(note))
        top -= _HEIGHT
    width = round(width + 2 * _MARGIN)
    height = round(placing.height + _MARGIN - top)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{-_MARGIN} {top} {width} {height}" role="img" font-size="13" '
            'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" text-anchor="middle">',
            f"<title>{html.escape(title)}</title>",
            f'<rect x="{-_MARGIN}" y="{top}" width="{width}" height="{height}" fill="#ffffff"/>',
            *parts,
            "</svg>\n",
        ]
    )


def scrolling(svg: str) -> str:
    """Wrap a picture for a notebook, so that a large one scrolls and does not fill the page."""
    return f'<div style="max-height: 32em; overflow: auto">{svg}</div>'


def _downwards(boxes: list[Box], widths: dict[Box, float]) -> _Placing:
    across = spread(boxes, lambda box: widths[box] + _GAP)
    step = _HEIGHT + _LEVEL_GAP
    middles = {box: (across[box] - _GAP / 2, box.depth * step + _HEIGHT / 2) for box in boxes}
    width = max(middles[box][0] + widths[box] / 2 for box in boxes)
    return _Placing(middles, width, boxes[-1].depth * step + _HEIGHT, True)


def _rightwards(boxes: list[Box], widths: dict[Box, float]) -> _Placing:
    down = spread(boxes, lambda box: _HEIGHT + _GAP / 2)
    levels = itertools.groupby(boxes, lambda box: box.depth)
    columns = [max(widths[box] for box in level) + 2 * _LEVEL_GAP for _, level in levels]
    starts = [0.0, *itertools.accumulate(columns)]
    middles = {box: (starts[box.depth] + widths[box] / 2, down[box] - _GAP / 4) for box in boxes}
    height = max(y for _, y in middles.values()) + _HEIGHT / 2
    return _Placing(middles, starts[-1] - 2 * _LEVEL_GAP, height, False)


def _edge(parent: Box, child: Box, placing: _Placing, widths: dict[Box, float]) -> str:
    """Join two boxes. The line turns in the gap between levels, so that it crosses no box."""
    x, y = placing.middles[parent]
    child_x, child_y = placing.middles[child]
    if not placing.downwards:
        end = child_x - widths[child] / 2
        return f"M{x:.1f} {y:.1f}H{end - _LEVEL_GAP:.1f}V{child_y:.1f}H{end:.1f}"
    if len(parent.children) > 3:  # Many slanting lines would run together.
        return f"M{x:.1f} {y:.1f}V{(y + child_y) / 2:.1f}H{child_x:.1f}V{child_y:.1f}"
    return f"M{x:.1f} {y + _HEIGHT / 2:.1f}L{child_x:.1f} {child_y - _HEIGHT / 2:.1f}"


def _node(label: Label, x: float, y: float, width: float) -> str:
    fill, outline = _COLOURS[label.kind]
    radius = _HEIGHT // 2 if label.kind in ("input", "constant") else 4
    dashes = ' stroke-dasharray="4 3"' if label.kind == "left out" else ""
    return (
        f'<g><rect x="{x - width / 2:.1f}" y="{y - _HEIGHT / 2:.1f}" width="{width:.1f}" '
        f'height="{_HEIGHT}" rx="{radius}" fill="{fill}" stroke="{outline}"{dashes}/>'
        f'<text x="{x:.1f}" y="{y + 4.5:.1f}" fill="#212529" xml:space="preserve">'
        f"{html.escape(label.text)}</text></g>"
    )


def _text_width(text: str) -> float:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return (len(text) + wide) * _CHARACTER_WIDTH
