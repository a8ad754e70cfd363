"""A session's state as text: a header, then a line for each stack and each bound name.

integer: 1 2 3
bound exec SQUARE: ( INTEGER.DUP INTEGER.* )
"""

from dataclasses import replace
from typing import Any

from push.dialects import dialect_named
from push.dialects.inputs import read_input, read_items, value_on
from push.dialects.parsing import MAX_POINTS
from push.errors import ParseError, PushError, unknown
from push.language.display import item_text
from push.language.opcodes import STACK_NAMES, output_stack
from push.language.outputs import register_named
from push.language.program import Program
from push.language.state import State
from push.repl.session import Session
from push.runtime.running import run
from push.saving.header import header_for, read_header, write_saved_file

_IN_HEADER = {"printed": str, "quoting": bool, "quoting_name": bool}


def stack_names(dialect: str) -> list[str]:
    return [STACK_NAMES[stack] for stack in dialect_named(dialect).stacks]


def input_texts(state: State) -> list[str]:
    return [item_text(value, "input", state.dialect) for value in state.inputs]


def save(path: str, session: Session) -> None:
    """Write a session's state and options. An existing file must be a saved session."""
    state = session.state
    code = [*state.stacks.get("code", []), *state.bindings.values()]
    others = sum(len(items) for stack, items in state.stacks.items() if stack != "code")
    if sum(item.size for item in code) + others >= MAX_POINTS:
        raise PushError(f"cannot save a state of {MAX_POINTS:,} points or more")
    extras = {key: getattr(state, key) for key in _IN_HEADER if getattr(state, key)}
    lines = [f"inputs: {' '.join(input_texts(state))}"] if state.inputs else []
    for stack, items in state.stacks.items():
        if items:
            texts = (item_text(item, stack, state.dialect) for item in items)
            lines.append(f"{stack}: {' '.join(texts)}")
    lines += [f"bound {table} {name}: {value}" for (name, table), value in state.bindings.items()]
    lines += [f"{name}: {item_text(v, name, state.dialect)}" for name, v in state.outputs.items()]
    values = [*state.inputs, *state.outputs.values()]
    values += [items[0] for items in state.stacks.values() if items]
    header = header_for("session", state.dialect, code, session.options, extras, values)
    write_saved_file(path, "session", str(header) + "".join(f"{line}\n" for line in lines))


def loads(text: str) -> State:
    """Read the state from a saved session's text."""
    header = read_header(text)
    extras: dict[str, Any] = {k: header.extras.get(k, kind()) for k, kind in _IN_HEADER.items()}
    for key, kind in _IN_HEADER.items():
        if not isinstance(extras[key], kind):
            raise PushError(f"its `{key}` line cannot be {extras[key]!r:.60}")
    state = State({}, header.dialect or "", **extras)
    inputs = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith(";"):
            try:
                inputs += _read_line(line, state)
            except PushError as error:
                problem = error.problem if isinstance(error, ParseError) else error
                raise PushError(f"line {number}: {problem}") from None
    # The engine checks that all of it fits, and gives it back in its usual form.
    options = header.options | {"push_code": False, "push_inputs": False, "step_limit": 1}
    calm = replace(state, quoting=False)  # Otherwise the empty program would be quoted.
    return replace(run("", inputs, dialect=state.dialect, state=calm, **options), **extras)


def _read_line(line: str, state: State) -> list[Any]:
    """Put the line's items in the state, or return them if they are inputs."""
    label, colon, text = line.partition(": " if ": " in line else ":")
    words = label.lower().split()
    known = stack_names(state.dialect)
    is_binding = len(words) == 3 and words[0] == "bound" and words[1] in known
    if not colon or not (is_binding or len(words) == 1):
        raise PushError("expected a stack's name, a colon, and its items")
    items = read_items(text, state.dialect)
    if words == ["inputs"]:
        return [read_input(str(item), state.dialect) for item in items]
    register = register_named(words[0])
    if (is_binding or register) and len(items) != 1:
        raise PushError(f"expected one item, not {len(items):,}")
    if is_binding:
        _values(items, words[1])
        state.bindings[words[2], words[1]] = items[0]
    elif register:
        state.outputs[words[0]] = _values(items, STACK_NAMES[output_stack(register)])[0]
    elif words[0] in known and words[0] != "exec":
        state.stacks.setdefault(words[0], []).extend(_values(items, words[0]))
    else:
        raise unknown("stack", words[0], (name for name in known if name != "exec"))
    return []


def _values(items: tuple[Program, ...], stack: str) -> list[Any]:
    if stack in ("code", "exec"):
        return list(items)
    values = [value_on(STACK_NAMES.index(stack), item) for item in items]
    if any(value is None for value in values):
        raise PushError(f"every item here must be a literal of type {stack.upper()}")
    return values
