"""What happened when a program acted in one case."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from push.errors import PushError


class Call(NamedTuple):
    """One call of an instruction or of `advance`, with a copy of the state that it left."""

    time_step: int
    name: str
    arguments: tuple[Any, ...]
    result: Any
    state: Any


@dataclass(frozen=True)
class Episode:
    """A program's turn in one case of an `AgentProblem`, as `replay` gives it."""

    case: int
    error: float
    start: Any = field(repr=False)  # the first state
    state: Any  # the final state
    trace: list[Call] = field(repr=False)  # each call's time_step, name, arguments, result, state
    _draw: Callable[["Episode"], str] | None = field(default=None, repr=False, compare=False)

    def to_svg(self) -> str:
        """Draw the episode with the problem's `draw`."""
        if self._draw is None:
            raise PushError("this problem cannot draw its episodes; give it a function as `draw`")
        try:
            picture = self._draw(self)
        except Exception as error:
            raise PushError(
                f"`draw` failed in case {self.case}: {type(error).__name__}: {error}"
            ) from error
        if not isinstance(picture, str):
            raise PushError(f"`draw` must return SVG as text, not {picture!r:.60}")
        return picture

    def _repr_svg_(self) -> str | None:
        return self.to_svg() if self._draw else None
