"""The `:python` command."""

import threading

from push.errors import PushError
from push.language.datatypes import DATATYPES
from push.language.opcodes import DATA, STACK_NAMES
from push.language.values import stack_of
from push.repl.running import with_line
from push.repl.session import Console, Session
from push.runtime.running import run


def python(session: Session, text: str, console: Console) -> Session:
    """Print code, or the last line, as a function of the inputs. The session does not change."""
    from push.formulas.programs import translated_for_rows

    line = (with_line(session, text, Console(_silenced())) if text else session).last
    if line is None:
        raise PushError("there is no line to write as Python; give code, as in :python (2 3 +)")
    inputs = line.origin.inputs
    state = run(line.program, inputs, seed=0, **line.options)
    places = [
        STACK_NAMES[stack] for stack in (*DATA, *DATATYPES) if state.stacks.get(STACK_NAMES[stack])
    ]
    places = [*state.outputs, *["printed"] * bool(state.printed)] or places
    if not places:
        raise PushError(
            "on empty stacks this code leaves no value; set inputs with :inputs, and read them "
            "with in1, in2 and so on"
        )
    columns = [(f"in{at}", STACK_NAMES[stack_of(value) or 0]) for at, value in enumerate(inputs, 1)]
    outputs = {place: place for place in places}
    found = translated_for_rows(line.program, columns, outputs, line.options, [inputs])
    console.say(found.python().rstrip())
    if len(places) > 1:
        console.note(f"the function returns {', '.join(places)}")
    if any(line.origin.stacks.values()) or line.origin.bindings:
        console.note("the function starts from empty stacks, without what earlier lines left")
    return session


def _silenced() -> threading.Event:
    """Return a stop that is already set, since notes on a change of dialect would not come true."""
    stop = threading.Event()
    stop.set()
    return stop
