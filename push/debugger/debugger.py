"""Stepping through a run, forwards and backwards. Going back replays it with the same seed."""

import dataclasses
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from push.debugger.explaining import MOST_NOTES, why_nothing
from push.debugger.stack_preview import SEEN, StackPreview
from push.debugger.stepping import run_until
from push.dialects import dialect_named, vocabulary
from push.dialects.parsing import as_program
from push.engine.cases import lay_out
from push.engine.collector import collect
from push.engine.layout import FULL, STEPS, UNCOMPILED
from push.errors import PushError, whole_number
from push.language.display import code_text, stack_text, value_text
from push.language.opcodes import EXEC, LIST, OPCODES, STACK_NAMES
from push.language.outputs import output_name
from push.language.program import Program, borrow_nodes
from push.language.state import State
from push.language.tree import NODE, Nodes
from push.runtime.runner import Cancelled, Runner
from push.runtime.running import continuing, seed_or_drawn, starting
from push.runtime.transfer import StateReader

_NOWHERE = np.zeros(0, NODE)
_POINT_WIDTH, _STACK_WIDTH = 24, 48


@dataclasses.dataclass(frozen=True)
class Step:
    """What one step did. `str` gives its line of a trace.

    Attributes:
        number: The step's number, counting from 1.
        point: The text of the code that ran, abbreviated.
        changes: The top items of each stack that the step changed, and each output that it wrote.
        why_nothing: The reason why the step did nothing, or "" if it did something.
    """

    number: int
    point: str
    changes: dict[str, str]
    why_nothing: str

    def __str__(self) -> str:
        changes = " | ".join(f"{stack}: {top or '(empty)'}" for stack, top in self.changes.items())
        outcome = self.why_nothing or changes
        return f"{self.number:>5}  {self.point:<{_POINT_WIDTH}}  {outcome}".rstrip()


class Debugger:
    """A run that you move through yourself, forwards or backwards. It starts before its first step.

    Each method that moves returns the debugger, so calls can be chained.

    Args:
        program: The program, or its text.
        inputs: The values of `in1`, `in2` and so on.
        dialect: The dialect in which to read the text. By default the text decides.
        state: A state to go on from, in place of empty stacks.
        seed: The seed for random instructions. By default one is drawn, and every replay uses it.
        **options: The options of `push.run`, such as `step_limit`.

    Attributes:
        program: The program that is being run.
        options: All of the run's options, with the defaults filled in.
        notes: Why instructions did nothing. Only the first few are explained, each once.
    """

    def __init__(
        self,
        program: Program | str,
        inputs: Sequence[Any] | None = None,
        *,
        dialect: str | None = None,
        state: State | None = None,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        self._inputs, options = starting(inputs, state, options)
        self.program = continuing(program, dialect, state)
        self._dialect = dialect_named(self.program.dialect)
        self.options = self._dialect.options(**options)
        self.stop: threading.Event | None = None  # Once it is set, moving raises Cancelled.
        self._origin = state
        self._seed = seed_or_drawn(seed)
        self._runner = Runner()
        self.forget_notes()._restart()

    @property
    def steps(self) -> int:
        """The number of steps that have been taken."""
        return int(self._runner.m["steps"])

    @property
    def finished(self) -> bool:
        """Whether the program has ended, or been cut off by the limit on steps or on work."""
        m = self._runner.m
        is_spent = self.steps >= self.options.step_limit or m["work"] > m["work_limit"]
        return bool(is_spent or not m["depths"][EXEC])

    @property
    def state(self) -> State:
        """The whole state now. At the end, it is what `push.run` gives."""
        memory = self._runner.memory
        memory.m["marks"][STEPS] = bool(self.finished and memory.depths[EXEC])
        state = StateReader(memory, self._dialect, 0).state(self._inputs)
        state.limits_hit.update(self._origin.limits_hit if self._origin else ())
        return state

    def forget_notes(self) -> "Debugger":
        """Empty `notes`, so that later instructions that do nothing are explained again."""
        self.notes: list[str] = []
        self._unexplained = np.arange(OPCODES) >= LIST
        return self

    def step(self, count: int = 1) -> "Debugger":
        """Go forwards, at most to the end.

        Args:
            count: How many steps to take.
        """
        return self.go_to(self.steps + whole_number("count", count, 0, 2**62))

    def back(self, count: int = 1) -> "Debugger":
        """Go backwards, at most to the start. This replays the run up to that step.

        Args:
            count: How many steps to take back.
        """
        return self.go_to(max(self.steps - whole_number("count", count, 0, 2**62), 0))

    def go_to(self, steps: int) -> "Debugger":
        """Go forwards or backwards to a given step, or to the end if the run is shorter.

        Args:
            steps: How many steps are to have been taken.
        """
        if whole_number("steps", steps, 0, 2**63) < self.steps:
            self._restart()
        self._run(int(steps))
        return self

    def resume(self, breakpoints: Iterable[str] | str = (), *, here: bool = False) -> "Debugger":
        """Run until a breakpoint is the next thing to run, or to the end.

        Args:
            breakpoints: Instructions, names or literals, as a list or with blanks between them.
            here: Whether to stay in place if a breakpoint is already next. By default at least
                one step is taken.
        """
        self._run(self.options.step_limit, self.steps + (not here), self._atoms(breakpoints))
        return self

    def rewind(self, breakpoints: Iterable[str] | str = ()) -> "Debugger":
        """Go back to the last time that a breakpoint was the next thing to run, or to the start.

        Args:
            breakpoints: Instructions, names or literals, as a list or with blanks between them.
        """
        now = self.steps
        stops = self._atoms(breakpoints)
        latest = 0
        self.go_to(0)._run(now, 0, stops)
        while self.steps < now:
            latest = self.steps
            self._run(now, latest + 1, stops)
        return self.go_to(latest)

    def trace(self) -> Iterator[Step]:
        """Take the remaining steps one at a time, and yield a `Step` that says what each did."""
        view = self._view
        watched = np.arange(OPCODES) >= LIST
        stacks = [stack for stack in self._dialect.stacks if stack != EXEC]
        after = [view.signature(stack) for stack in stacks]
        while not self.finished:
            outputs = view.outputs()
            tags = view.tags()
            point = code_text(view.upcoming(), _POINT_WIDTH + 12)
            why = ""
            for _ in self._no_ops(self.steps + 1, 0, _NOWHERE, watched):
                why = self._why_nothing()
            before, after = after, [view.signature(stack) for stack in stacks]
            changes = {
                STACK_NAMES[stack]: stack_text(
                    view.top(stack), new[0], STACK_NAMES[stack], self._dialect.name, _STACK_WIDTH
                )
                for stack, old, new in zip(stacks, before, after, strict=True)
                if old != new
            }
            for output, handle in view.outputs().items():
                if outputs.get(output) != handle:
                    name = output_name(output)
                    value = view.output(output, handle)
                    changes[name] = value_text(value, name, self._dialect.name, _STACK_WIDTH)
            new_tags = view.tags()
            for tag in sorted({tag for tag, _ in tags.items() ^ new_tags.items()})[:SEEN]:
                root = new_tags.get(tag)
                changes[f"tag {tag}"] = code_text(view.code(root), _STACK_WIDTH) if root else ""
            yield Step(self.steps, point, changes, why)

    def __repr__(self) -> str:
        return f"{'ended' if self.finished else 'paused'} at step {self.steps:,}\n{self.state}"

    def _repr_html_(self) -> str:
        return self.state._repr_html_()

    def _restart(self) -> None:
        runner = self._runner
        (cases,) = lay_out([self._inputs])
        runner.load(cases, self._dialect, self.options, self._seed, self._origin)
        runner.start(range(1))
        runner.m["step_limit"] = 0
        runner.resume(borrow_nodes([self.program]))
        self._view = StackPreview(runner.memory, self._dialect)

    def _run(self, last: int, first: int = 0, stops: Nodes = _NOWHERE) -> None:
        memory = self._runner.memory
        for _ in self._no_ops(last, first, stops, self._unexplained):
            self.notes.append(self._why_nothing())
            self._unexplained[memory.nodes[memory.m["current"]]["op"]] = False
            self._unexplained &= len(self.notes) < MOST_NOTES

    def _no_ops(self, last: int, first: int, stops: Nodes, watched: Any) -> Iterator[None]:
        """Run, pausing just after each no-op that is watched."""
        m = self._runner.m
        last = min(last, self.options.step_limit)
        self._check_stop()
        while not run_until(m, last, first, stops, watched):
            if m["reason"]:
                yield
            if m["status"] == UNCOMPILED:
                vocabulary.compile_slot(int(m["slot"]))
            elif m["status"] == FULL:
                collect(self._runner.memory)
            self._check_stop()

    def _check_stop(self) -> None:
        if self.stop and self.stop.is_set():
            raise Cancelled

    def _why_nothing(self) -> str:
        return why_nothing(self._runner.m, self._view, self._dialect, self.options)

    def _atoms(self, breakpoints: Iterable[str] | str) -> Nodes:
        texts = breakpoints.split() if isinstance(breakpoints, str) else breakpoints
        atoms = [as_program(text, self._dialect.name) for text in texts]
        if any(atom.is_list for atom in atoms):
            raise PushError("a breakpoint is one instruction, name or literal, not a list")
        self._breakpoints = atoms  # The nodes are valid only while these are held.
        return borrow_nodes(atoms)
