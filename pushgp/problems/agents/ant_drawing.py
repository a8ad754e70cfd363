"""A drawing of an ant's path over a grid of food."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

_SQUARE = 14  # pixels
_EATEN = "#a6d8b4"
_LEFT = "#c2410c"
_PATH = "#1d4ed8"


def path_svg(
    before: NDArray[np.bool_], after: NDArray[np.bool_], squares: Sequence[tuple[int, int]]
) -> str:
    """Draw the food that was eaten and that is left, by [y, x], and the (x, y) squares visited."""
    height, width = before.shape
    eaten = before & ~after
    title = f"The ant's path. It ate {eaten.sum()} of the {before.sum()} pieces of food."
    lines = "".join(f"M{x} 0V{height}" for x in range(width + 1))
    lines += "".join(f"M0 {y}H{width}" for y in range(height + 1))
    (first_x, first_y), (last_x, last_y) = squares[0], squares[-1]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" '
        f'width="{width * _SQUARE}" height="{height * _SQUARE}"><title>{title}</title>'
        f'<rect width="{width}" height="{height}" fill="#fff"/>'
        f'<path d="{_filled(eaten)}" fill="{_EATEN}"/><path d="{_filled(after)}" fill="{_LEFT}"/>'
        f'<path d="{lines}" stroke="#ddd" stroke-width=".05"/>'
        f'<g transform="translate(.5 .5)" stroke="{_PATH}" stroke-width=".15">'
        f'<path d="{_route(squares, width, height)}" fill="none" stroke-linecap="round"/>'
        f'<circle cx="{first_x}" cy="{first_y}" r=".3" fill="#fff"/>'
        f'<circle cx="{last_x}" cy="{last_y}" r=".3" fill="{_PATH}"/></g></svg>'
    )


def _filled(grid: NDArray[np.bool_]) -> str:
    return "".join(f"M{x} {y}h1v1h-1z" for y, x in np.argwhere(grid))


def _route(squares: Sequence[tuple[int, int]], width: int, height: int) -> str:
    """Join the squares. A step over an edge leaves on one side and comes in on the other."""
    pieces = ["M{} {}".format(*squares[0])]
    for (x, y), (next_x, next_y) in pairwise(squares):
        dx = (next_x - x + 1) % width - 1
        dy = (next_y - y + 1) % height - 1
        pieces.append(f"l{dx} {dy}")
        if (x + dx, y + dy) != (next_x, next_y):
            pieces.append(f"M{next_x - dx} {next_y - dy}l{dx} {dy}")
    return "".join(pieces)
