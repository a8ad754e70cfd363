"""This module draws a small curve as SVG, for a notebook that may have no plotting library."""

import html
import math
from collections.abc import Sequence

_WIDTH = 260
_HEIGHT = 130
_LEFT = 84
_TOP = 30
_MOST_POINTS = 500


def curve_svg(title: str, values: Sequence[float | None]) -> str:
    """Draw a value for each generation. Values that span a wide range get a logarithmic axis."""
    known = [(at, v) for at, v in enumerate(values) if v is not None and abs(v) < 1e300]
    if not known:
        return ""
    low = min(value for _, value in known)
    high = max(value for _, value in known)
    least = min((value for _, value in known if value > 0), default=math.inf)
    is_logarithmic = low >= 0 and high > 50 * least

    def scaled(value: float) -> float:
        return math.log(value + least) if is_logarithmic else value

    def height_of(value: float) -> float:
        span = scaled(high) - scaled(low)
        return _TOP + _HEIGHT * ((scaled(high) - scaled(value)) / span if span else 0.5)

    last = len(values) - 1
    drawn = [*known[:: 1 + len(known) // _MOST_POINTS], known[-1]]
    points = [(_LEFT + _WIDTH * at / max(last, 1), height_of(value)) for at, value in drawn]
    bottom = _TOP + _HEIGHT
    labels = [
        (_LEFT, 16, "start", title + " (logarithmic scale)" * is_logarithmic),
        *((_LEFT - 6, height_of(value) + 4, "end", f"{value:.4g}") for value in {low, high}),
        (_LEFT, bottom + 16, "middle", "0"),
        (_LEFT + _WIDTH / 2, bottom + 16, "middle", "generation"),
        (_LEFT + _WIDTH, bottom + 16, "end", f"{last:,}" if last else ""),
    ]
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LEFT + _WIDTH + 10}" '
            f'height="{bottom + 24}" role="img" font-size="12" font-family="sans-serif" '
            f'fill="currentColor"><title>{html.escape(title)}</title>',
            f'<path d="M{_LEFT} {_TOP}V{bottom}h{_WIDTH}" fill="none" stroke="#868e96"/>',
            f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" fill="none" '
            'stroke="#0072b2" stroke-width="2"/>',
            f'<circle cx="{points[-1][0]:.1f}" cy="{points[-1][1]:.1f}" r="3" fill="#0072b2"/>',
            *(
                f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{html.escape(text)}</text>'
                for x, y, anchor, text in labels
            ),
            "</svg>",
        ]
    )
