"""A stored program, together with the way to translate it for its problem."""

import html
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

from push.errors import PushError
from push.formulas.translation import Exportable, Translation
from push.language.display import cut
from push.pictures.svg import scrolling

_LONGEST_TEXT = 5_000
_WRAPPING = 'style="white-space: pre-wrap; overflow-wrap: anywhere"'
_log = logging.getLogger("pushgp")


@dataclass(frozen=True)
class Exported:
    """A program that has been read back from a run folder.

    Attributes:
        program: The program or the tree.
        translation: A function that translates it, and checks that on the problem's cases.
        cases: The number of training cases.
        inputs_of: A function from the indices of training cases to their inputs.
        options: The keywords of `push.run` for a Push program.
    """

    program: Any
    translation: Callable[[], Translation]
    cases: int = 0
    inputs_of: Callable[[Sequence[int]], Sequence[Sequence[Any]]] = lambda numbers: [()]
    options: dict[str, Any] = field(default_factory=dict)


@singledispatch
def exported_for(problem: Any, text: str, run: Any) -> Exported:
    """Read a program that a run made for this problem. Each system registers its problem class."""
    raise PushError("this run's programs cannot be exported")


@contextmanager
def unasked() -> Iterator[None]:
    """Wrap an export that nobody asked for, so that its failure never costs a run its result."""
    try:
        yield
    except PushError:
        pass  # Many programs have no such form, and `export` says why to anyone who asks.
    except Exception as error:
        _log.warning(f"Note: the program could not be exported ({type(error).__name__}: {error}).")


def readable_form(program: Any, translate: Callable[[], Translation]) -> tuple[str, str] | None:
    """Return a heading and the formula or the Python, if one is short and worth showing."""
    with unasked():
        translation = translate()
        formula = translation.short_formula()
        if isinstance(program, Exportable):  # A tree's own text is a formula already.
            return (
                ("Simplified", formula)
                if formula and len(formula) < 0.9 * len(str(program))
                else None
            )
        if formula:
            return "As a formula", formula
        if python := translation.short_python():
            return "As Python", python
    return None


def program_html(program: Any, translate: Callable[[], Translation], legend: str = "") -> str:
    """Return a program's readable form, its text and its picture, as part of a page."""
    shown = f"<pre {_WRAPPING}>{html.escape(cut(str(program), _LONGEST_TEXT))}</pre>"
    if legend:
        shown += f"<p>{html.escape(legend)}</p>"
    if form := readable_form(program, translate):
        shown += f"<p>{form[0]}:</p><pre {_WRAPPING}>{html.escape(form[1])}</pre>"
    return shown + (scrolling(program.to_svg()) if hasattr(program, "to_svg") else "")


def tree_page(tree: Exported) -> str:
    """Return a web page that shows a tree, which has no steps to go through."""
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>A tree</title>\n'
        '<body style="font-family: system-ui, sans-serif"><h1>A tree</h1>\n'
        f"{program_html(tree.program, tree.translation)}</body></html>\n"
    )
