"""This module records a run, step by step, for a page that plays it back."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from push.debugger.debugger import Debugger, Step
from push.debugger.explaining import limit_notes
from push.debugger.stack_preview import SEEN, StackPreview
from push.errors import whole_number
from push.language.display import code_text, counted, cut, value_text, visible
from push.language.opcodes import BOUND, EXEC, KEYS, PRINTED, STACK_NAMES, STRING, TYPE_BITS
from push.language.outputs import output_name
from push.language.program import Program, borrow_nodes
from push.language.tree import Nodes
from push.language.values import START, unpack
from push.pictures.indenting import indented_lists
from push.pictures.stepper import Frame, Pile, stepper_page

MOST_POINTS = 2_000
_MOST_STEPS = 100_000
_WAITING = 12  # This many pieces of the code that has yet to run are shown.
_ITEM_WIDTH = 48  # A preview holds more of each item than this, so every cut is marked.
_PRINTED_WIDTH = 300
_CODE_WIDTH = 60


def to_html(
    program: Program | str,
    inputs: Sequence[Any] | None = None,
    *,
    steps: int = 1_000,
    **arguments: Any,
) -> str:
    """Return a web page that steps forwards and backwards through a run. It needs no other file.

    Args:
        program: The program, or its text.
        inputs: The values of `in1`, `in2` and so on.
        steps: How many steps the page holds. A longer run then jumps to its end, and says so.
        **arguments: The other arguments of `push.run`, such as `dialect` and `step_limit`.
    """
    steps = whole_number("steps", steps, 1, _MOST_STEPS)
    recorder = _Recorder(program, inputs, **arguments)
    frames = list(recorder.frames(steps))
    program = recorder.program
    state = recorder.state
    shown = program.truncated(MOST_POINTS)
    notes = []
    if shown.size < program.size:
        notes.append(f"Only the first {shown.size:,} of {program.size:,} points are printed.")
    if state.steps > steps + 1:
        notes.append(f"The run is cut after step {steps:,}, and the page then jumps to its end.")
    notes += (f"Note: {note}." for note in limit_notes(state, recorder.options, str))
    values = ", ".join(value_text(value, "", program.dialect, 40) for value in state.inputs)
    summary = f"Dialect: {program.dialect}. Size: {counted(program.size, 'point')}."
    summary += f" Inputs: {cut(values, 400)}" if values else ""
    atoms = [atom and cut(atom, _CODE_WIDTH) for atom in shown.atom_texts()]
    code = indented_lists(borrow_nodes([shown])["size"].tolist(), atoms, _CODE_WIDTH)
    return stepper_page(code, frames, summary, notes)


class _Recorder(Debugger):
    """A debugger that describes the machine after each step."""

    def frames(self, steps: int) -> Iterator[Frame]:
        """Yield the start, the first `steps` steps, and the end."""
        view = _FrameView(self._runner.memory, self._dialect)
        origins = _Origins(borrow_nodes([self.program.truncated(MOST_POINTS)]), view.next_node())

        def frame(message: str) -> Frame:
            points = range(0) if self.finished else origins.of(view.heap, view.next_node())
            waiting = view.waiting()
            if self.finished:
                stopped = "The step limit stops the run here."
                message += f" {stopped if waiting.items else 'The program has ended.'}"
            return Frame(self.steps, message, points, waiting, view.stacks())

        yield frame("Nothing has run yet.")
        for step in self.trace():
            yield frame(_message(step))
            if step.number == steps and not self.finished:
                self.resume()
                yield frame(f"This is {counted(self.steps - steps, 'step')} later.")


def _message(step: Step) -> str:
    if step.why_nothing:
        return f"Nothing happened: {step.why_nothing}."
    if step.point.startswith("(") and not step.changes:
        return f"Opened the list {step.point}."
    changes = f", which changed {' and '.join(step.changes)}" if step.changes else ""
    return f"Ran {step.point}{changes}."


class _FrameView(StackPreview):
    """A view that gives the tops of the stacks as text."""

    @property
    def heap(self) -> Nodes:
        return self._whole.nodes

    def next_node(self) -> int:
        """Return the place in the heap of the point that runs next."""
        return int(self._whole.stack(EXEC)[-1]) & START

    def waiting(self) -> Pile:
        """Return the code that has yet to run. Counting all of it could take long."""
        texts: list[str] = []
        for run in reversed(self._whole.stack(EXEC)[-_WAITING - 1 :].tolist()):
            at = run & START
            while at < (run >> 32):
                if len(texts) == _WAITING:
                    return Pile((*texts, "..."))
                texts.append(code_text(self.code(at), _ITEM_WIDTH))
                at += int(self.heap[at]["size"])
        return Pile(tuple(texts))

    def stacks(self) -> dict[str, Pile]:
        """Return the stacks, the bindings, the registers and the printed text, by name."""
        piles = {}
        for stack in self._dialect.stacks:
            if stack != EXEC:
                top = [self._text(item, STACK_NAMES[stack]) for item in self.top(stack)]
                piles[STACK_NAMES[stack]] = self._pile(top, stack)
        keys = self._memory.stack(KEYS).tolist()
        bindings = [
            f"{cut(self._name(key >> TYPE_BITS), 20)} = {self._text(self.code(root), 'code')}"
            for key, root in zip(keys, self._memory.stack(BOUND).tolist(), strict=True)
        ]
        if self._dialect.name == "clojush":
            tags = sorted(self.tags().items())
            shown = [f"{tag} = {self._text(self.code(root), 'code')}" for tag, root in tags[:SEEN]]
            piles["tags"] = Pile(tuple(shown), len(tags) - len(shown))
        else:
            piles["bound names"] = self._pile(bindings, KEYS)
        for output, handle in self.outputs().items():
            name = output_name(output)
            if output == PRINTED:
                piles[name] = Pile((self._printed(handle),))
            else:
                piles[name] = Pile((self._text(self.output(output, handle), name),))
        return piles

    def _pile(self, bottom_first: list[str], stack: int) -> Pile:
        return Pile(tuple(bottom_first[::-1]), len(self._whole.stack(stack)) - len(bottom_first))

    def _text(self, item: Any, stack: str) -> str:
        return value_text(item, stack, self._dialect.name, _ITEM_WIDTH)

    def _printed(self, handle: int) -> str:
        (text,) = unpack(self._words(np.array([handle])), STRING, self._whole.words)
        end = "..." * (len(text) > _PRINTED_WIDTH) + text[-_PRINTED_WIDTH:]
        return "\n".join(map(visible, end.split("\n")))


class _Origins:
    """This traces the code that runs back to its place in the program.

    Loops run copies of their bodies. A copy is recognised if the program has just one such list.
    """

    def __init__(self, nodes: Nodes, root: int) -> None:
        self._nodes = nodes
        self._points = {root + point: point for point in range(len(nodes))}
        self._lists: dict[int, list[int]] = {}  # These are the points of each size.
        for point, size in enumerate(nodes["size"].tolist()):
            self._lists.setdefault(size, []).append(point)

    def of(self, heap: Nodes, at: int) -> range:
        """Return the points of the program that the code at this place in the heap came from."""
        size = int(heap[at]["size"])
        code = heap[at : at + size].tobytes()

        def is_at(point: int) -> bool:
            return self._nodes[point : point + size].tobytes() == code

        if at not in self._points or not is_at(self._points[at]):
            alike = [*filter(is_at, self._lists.get(size, ()))] if size > 1 else []
            if len(alike) != 1:
                return range(0)
            self._points.update({at + offset: alike[0] + offset for offset in range(size)})
        return range(self._points[at], self._points[at] + size)
