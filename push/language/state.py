"""What a run leaves behind."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from push.errors import PushError

if TYPE_CHECKING:
    from push.language.program import Program


class Char(str):
    """One character, for the CHAR stack. A plain `str` is a STRING, whatever its length."""

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        if not isinstance(text, str) or len(text) != 1:
            raise PushError(f"a Char is one character, not {text!r:.60}")
        return super().__new__(cls, text)

    def __repr__(self) -> str:
        return f"Char({str(self)!r})"


@dataclass(frozen=True)
class State:
    """The stacks after a run, and all else that a later run needs in order to continue."""

    stacks: dict[str, list[Any]]  # bottom first
    dialect: str = "push1"
    steps: int = 0  # of this run alone
    limits_hit: set[str] = field(default_factory=set)  # by this run or one that it continues
    printed: str = ""
    inputs: tuple[Any, ...] = ()
    # By name and type. Push3 has one table, whose type is "exec".
    bindings: dict[tuple[str, str], Program] = field(default_factory=dict)
    pending: list[Program] = field(default_factory=list)  # Push1's hidden EXEC, bottom first
    quoting: bool = False  # Push1's `quote` is waiting for a point
    quoting_name: bool = False  # NAME.QUOTE is waiting for a name
    outputs: dict[str, Any] = field(default_factory=dict)  # Clojush's registers, by name

    def __str__(self) -> str:
        """The stacks that are not empty, abbreviated, with their tops on the right."""
        from push.debugger.display import state_text

        return state_text(self)

    def _repr_html_(self) -> str:
        from push.debugger.display import state_html

        return state_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))  # IPython would otherwise spell out every item of every stack
