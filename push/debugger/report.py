"""What `push run` does with its arguments, and prints."""

import json
import shutil
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from push.debugger.debugger import Debugger
from push.debugger.explaining import limit_notes, missing_inputs, near_misses
from push.language.program import Program
from push.language.state import State
from push.runtime.running import run


def show_run(
    program: Program,
    inputs: Sequence[Any],
    trace: bool,
    as_json: bool,
    explain_no_ops: bool,
    **arguments: Any,
) -> None:
    """Run a program, and print its state.

    Notes go to standard error, as does a trace that would spoil the JSON. Evolved programs are full
    of instructions that do nothing, so `explain_no_ops` says whether those deserve notes.
    """
    if as_json and not trace:
        state = run(program, inputs, **arguments)
        notes = list(near_misses(program, state))
    else:
        debugger = Debugger(program, inputs, **arguments)
        out = sys.stderr if as_json else sys.stdout
        out.writelines(f"{step}\n" for step in (debugger.trace() if trace else ()))
        state = debugger.resume().state
        notes = list(near_misses(program, state))
        notes += debugger.notes if explain_no_ops else missing_inputs(program, len(inputs))
        notes += limit_notes(state, debugger.options, lambda name: f"--{name.replace('_', '-')}")
    if as_json:
        _print_json(state)
    else:
        print(state.to_text(shutil.get_terminal_size((100, 24)).columns))
    _print_notes(notes)


def _print_json(state: State) -> None:
    """Print the state piece by piece, since a stack can hold many copies of large code."""
    line = {"stacks": state.stacks, "printed": state.printed, "steps": state.steps}
    line["limits_hit"] = sorted(state.limits_hit)
    line |= {"outputs": state.outputs} if state.outputs else {}
    json.dump(line, sys.stdout, default=lru_cache(maxsize=64)(str))
    print()


def _print_notes(notes: Iterable[str]) -> None:
    sys.stdout.flush()
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
