"""What a run leaves behind: its stacks, and all else that a later run needs in order to go on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from push.language import display
from push.language.char import Char as Char

if TYPE_CHECKING:
    from push.language.program import Program

_MOST_BINDINGS_SHOWN = 10
_EMPTY = "all stacks are empty"


@dataclass(frozen=True)
class State:
    """The stacks after a run, and all else that a later run needs in order to continue.

    Pass one to `push.run` as `state=` to go on from it. `print(state)` shows it in short.

    Attributes:
        stacks: The items of each stack, bottom first, by the stack's name in lower case.
        dialect: The name of the dialect that ran.
        steps: How many steps this run took. Those of a run that it continued do not count.
        limits_hit: The names of the limits that this run, or one that it continued, has met.
        printed: The text that Clojush's `print_` instructions wrote.
        inputs: The values that `in1`, `in2` and so on push.
        bindings: The code that each name is bound to, by name and type. Push3 has one table of
            names, whose type is "exec". Clojush keeps its `tags` and open environments here.
        pending: The code that Push1 has yet to run, bottom first. It is Push1's hidden EXEC stack.
        quoting: Whether Push1's `quote` is waiting for a point.
        quoting_name: Whether Push3's `NAME.QUOTE` is waiting for a name.
        outputs: The values of Clojush's output registers, by names such as "output_integer1".
    """

    stacks: dict[str, list[Any]]
    dialect: str = "push1"
    steps: int = 0
    limits_hit: set[str] = field(default_factory=set)
    printed: str = ""
    inputs: tuple[Any, ...] = ()
    bindings: dict[tuple[str, str], Program] = field(default_factory=dict)
    pending: list[Program] = field(default_factory=list)
    quoting: bool = False
    quoting_name: bool = False
    outputs: dict[str, Any] = field(default_factory=dict)

    @property
    def tags(self) -> dict[int, Program]:
        """The code that each of Clojush's tags holds, in the order of the tags."""
        bindings = self.bindings.items() if self.dialect == "clojush" else ()
        tags = {
            int(name[1:]): value
            for (name, table), value in bindings
            if table == "exec" and name[1:].isdecimal()
        }
        return {tag: tags[tag] for tag in sorted(tags)}

    @property
    def open_environments(self) -> int:
        """How many of Clojush's environments have begun and not yet ended."""
        kept = (value for (_, table), value in self.bindings.items() if table == "code")
        return sum(len(value.members) > 2 for value in kept) if self.dialect == "clojush" else 0

    def to_text(self, width: int = display.WIDTH) -> str:
        """Show the stacks that are not empty, with their tops on the right.

        Args:
            width: About how many characters a line may have. Longer stacks are abbreviated.
        """
        return display.table_text(list(self._rows(width))) or f"({_EMPTY})"

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        caption = f"{self.dialect}, {display.counted(self.steps, 'step')}"
        if self.limits_hit:
            caption += f"; limits hit: {', '.join(sorted(self.limits_hit))}"
        return display.table_html(self._rows(2 * display.WIDTH), caption, _EMPTY)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))  # IPython would otherwise spell out every item of every stack.

    def _rows(self, width: int) -> Iterator[tuple[str, str]]:
        """Yield a label and a text for each part of the state that is not empty."""
        width = max(width - 24, 24)  # This leaves room for the label and a count of hidden items.
        for stack, items in self.stacks.items():
            if items and stack != "exec":
                yield stack, display.stack_text(items, len(items), stack, self.dialect, width)
        label, bound = "bound", list(self.bindings.items())
        if self.dialect == "clojush":
            label, bound = "tag", [((str(tag), "exec"), code) for tag, code in self.tags.items()]
        for (name, table), value in bound[-_MOST_BINDINGS_SHOWN:]:
            type_ = "" if table == "exec" else f" ({table})"
            yield label, f"{display.cut(name, 40)}{type_} = {display.code_text(value, width)}"
        if len(bound) > _MOST_BINDINGS_SHOWN:
            yield label, f"[{len(bound) - _MOST_BINDINGS_SHOWN:,} more]"
        if count := self.open_environments:
            yield "inside", display.counted(count, "environment")
        if self.quoting or self.quoting_name:
            yield "quoting", "the next point" if self.quoting else "the next name"
        if waiting := self.stacks.get("exec") or self.pending:  # It is shown in running order.
            shown = display.items_that_fit(waiting, "exec", self.dialect, width)
            hidden = len(waiting) - len(shown)
            yield "next", " ".join(shown) + (f" [{hidden:,} more]" if hidden else "")
        for register, value in self.outputs.items():
            yield register, display.value_text(value, register, self.dialect, width)
        if self.printed:
            yield "printed", "\n".join(map(display.visible, self.printed.split("\n")))
