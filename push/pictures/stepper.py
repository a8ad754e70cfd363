"""This module writes the page that steps through a recorded run."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Pile(NamedTuple):
    """The part of a stack that is shown: its first items, and how many more there are."""

    items: tuple[str, ...]
    more: int = 0


class Frame(NamedTuple):
    """What the page shows after some steps.

    Attributes:
        step: The number of steps that have been taken.
        message: What has just happened.
        points: The range of the program's points that runs next. It is empty if none does.
        waiting: The code that has yet to run, in the order in which it will.
        stacks: Each stack's items from the top down, by the stack's name.
    """

    step: int
    message: str
    points: range
    waiting: Pile
    stacks: dict[str, Pile]


def stepper_page(
    code: Iterable[tuple[int | None, str]],
    frames: Sequence[Frame],
    summary: str,
    notes: Sequence[str],
) -> str:
    """Return one HTML page that needs no other file. All that it is given stays text.

    Args:
        code: The pieces of the program's text, each with its point if it has one.
        frames: The states to step through.
        summary: The line under the heading.
        notes: Sentences that say where the page is cut, and which limits the run met.
    """
    import jinja2

    used = {name for frame in frames for name, pile in frame.stacks.items() if pile.items}
    names = list(dict.fromkeys(name for frame in frames for name in frame.stacks if name in used))
    texts: dict[str, int] = {}
    piles: dict[tuple[int, ...], int] = {}

    def number_of(pile: Pile) -> int:
        """Store each text and each pile once, since most of them last for many steps."""
        items = (texts.setdefault(item, len(texts)) for item in pile.items)
        return piles.setdefault((pile.more, *items), len(piles))

    rows = [
        [
            frame.step,
            texts.setdefault(frame.message, len(texts)),
            frame.points.start,
            frame.points.stop,
            number_of(frame.waiting),
            *(number_of(frame.stacks.get(name, Pile(()))) for name in names),
        ]
        for frame in frames
    ]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("push", "pictures"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    run: dict[str, Any] = {"frames": rows, "texts": list(texts), "piles": list(piles)}
    template = environment.get_template("stepper.html.jinja")
    return template.render(code=code, stacks=names, run=run, summary=summary, notes=notes) + "\n"
