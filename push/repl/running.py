"""Running a line of code in a session, at once or in the debugger."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from push.debugger.debugger import Debugger
from push.debugger.explaining import limit_notes, near_misses
from push.dialects import dialect_named
from push.dialects.parsing import parse
from push.dialects.vocabulary import WORDS
from push.errors import PushError
from push.language.display import counted
from push.language.opcodes import FIRST_WORD, LITERAL, STACK_NAMES, TYPE
from push.language.program import Program, borrow_nodes
from push.language.state import State
from push.language.values import stack_of
from push.repl.catalog import COMMANDS
from push.repl.session import Console, Replay, Session
from push.runtime.running import seed_or_drawn

# A typed line is not a whole program: it would only pile up on CODE, and push the inputs again.
TYPED_LINE_OPTIONS = {"push_code": False, "push_inputs": False}


def run_line(session: Session, text: str, console: Console) -> Session:
    """Run a typed line of code, up to its end or a breakpoint."""
    session = run_last(with_line(session, text, console), console)
    first = text.split()[0].lower()
    if first in COMMANDS and first in map(str.lower, session.state.stacks.get("name", [])[-9:]):
        console.note(f"for the command, type :{first}")
    return session


def with_line(session: Session, text: str, console: Console) -> Session:
    """Parse the text, and make it the session's line to run."""
    program = parse(text, session.dialect if session.settled else None)
    return with_program(session, program, TYPED_LINE_OPTIONS | session.options, console)


def with_program(
    session: Session, program: Program, options: dict[str, Any], console: Console
) -> Session:
    """Make the program the session's line to run, and settle on its dialect if it shows one."""
    refuse_if_paused(session)
    if program.dialect != session.dialect or _shows_its_dialect(program):
        session = in_dialect(session, program.dialect, console)
    replay = Replay(program, session.state, seed_or_drawn(session.seed), options)
    return replace(session, last=replay, seed=_next_seed(session.seed))


def _next_seed(seed: int | None) -> int | None:
    return None if seed is None else (seed + 1) % 2**63


def _shows_its_dialect(program: Program) -> bool:
    """Tell whether the program has an instruction or a type, which shows its dialect."""
    ops = set(borrow_nodes([program])["op"].tolist())
    return any(op == LITERAL + TYPE or (op >= FIRST_WORD and not WORDS[op].foreign) for op in ops)


def refuse_if_paused(session: Session) -> None:
    if session.paused_at is not None:
        raise PushError("code is paused: first :continue it, :stop it here, or :undo it")


def in_dialect(session: Session, name: str, console: Console) -> Session:
    """Settle on a dialect. Values carry over where it has their stack; code does not."""
    dialect = dialect_named(name)
    old = session.state
    if dialect.name == old.dialect:
        return replace(session, settled=True)
    shared = {STACK_NAMES[stack] for stack in dialect.stacks} - {"code", "exec"}
    stacks = {stack: items for stack, items in old.stacks.items() if stack in shared}
    if "name" in stacks:
        stacks["name"] = [dialect.cased(each.lower()) for each in stacks["name"]]
    lost = [stack.upper() for stack, items in old.stacks.items() if items and stack not in shared]
    inputs = old.inputs if all(stack_of(each) in dialect.stacks for each in old.inputs) else ()
    lost += ["the tags" if old.tags else "the bound names"] if old.bindings else []
    lost += ["the output"] if old.printed or old.outputs else []
    lost += ["the inputs"] if inputs != old.inputs else []
    if lost:
        console.note(f"{' and '.join(lost)} did not carry over to {dialect.name}; :undo goes back")
    options = {key: value for key, value in session.options.items() if key != "instructions"}
    state = State(stacks, dialect.name, inputs=inputs)
    return replace(session, state=state, settled=True, options=options, last=None)


def debugger_for(session: Session, console: Console) -> Debugger:
    """Make a debugger for the last line, at the step where it is paused or else at the start."""
    last = session.last
    if last is None:
        raise PushError("there is no line to go through; give one: :debug (2 3 +)")
    origin = last.origin
    debugger = Debugger(last.program, origin.inputs, state=origin, seed=last.seed, **last.options)
    debugger.stop = console.stop
    return debugger.go_to(session.paused_at or 0).forget_notes()


def breakpoints(session: Session) -> Iterator[str]:
    """Yield the breakpoints that mean something in the session's dialect."""
    for text in session.breakpoints:
        with suppress(PushError):
            parse(text, session.dialect)
            yield text


def run_last(session: Session, console: Console) -> Session:
    debugger = debugger_for(session, console).resume(breakpoints(session), here=True)
    return show_position(session, debugger, console)


def show_position(
    session: Session, debugger: Debugger, console: Console, stop: bool = False
) -> Session:
    """Show where the debugger has got to, and pause or end there."""
    state = debugger.state
    if not debugger.finished and not stop:
        show(state, console)
        for note in debugger.notes:
            console.note(note)
        return replace(session, paused_at=debugger.steps)
    notes = [*near_misses(debugger.program, state, ":dialect"), *debugger.notes]
    notes += limit_notes(state, debugger.options, lambda option: f":limits {option} N")
    if session.paused_at is not None:
        console.say(f"{'Stopped' if stop else 'Ended'} after {counted(state.steps, 'step')}.")
    if not debugger.finished or "steps" in state.limits_hit:  # The rest must not run later.
        stacks = {stack: [] if stack == "exec" else items for stack, items in state.stacks.items()}
        state = replace(state, stacks=stacks, pending=[], quoting=False, quoting_name=False)
        if state.open_environments:  # They hold more of the rest.
            tags = {key: code for key, code in state.bindings.items() if key[1] == "exec"}
            state = replace(state, bindings=tags)
    state = replace(state, limits_hit=set())
    show(state, console)
    for note in notes:
        console.note(note)
    return replace(session, state=state, paused_at=None)


def show(state: State, console: Console) -> None:
    console.say(state.to_text(shutil.get_terminal_size((100, 24)).columns))
