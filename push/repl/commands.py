"""What the REPL does with a line: run it as code, or obey its command."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from push.debugger import reference
from push.dialects import DIALECTS, dialect_named
from push.dialects.atoms import enabled_atoms
from push.dialects.clojure import is_propeller
from push.dialects.inputs import as_declared, read_input, read_items
from push.dialects.parsing import parse
from push.errors import PushError, unknown
from push.language.datatypes import DATATYPES
from push.language.display import cut, item_text, visible
from push.language.options import OPTION_NAMES, Options
from push.plumbing.importing import import_module
from push.repl import catalog, debugging, exporting, running, session_file
from push.repl.lexing import split_commands
from push.repl.session import Console, Quit, Session
from push.runtime.extending import users_instructions
from push.saving.comment_header import has_no_code
from push.saving.header import has_header, read_header, read_saved_file
from push.saving.program_file import loads, naming

_COMMAND = re.compile(r"\s*(?::(\S*)|(help|quit|exit)(?!\S))(.*)", re.DOTALL | re.IGNORECASE)
_FIRST_KEYWORD = re.compile(r"\s*(:[^\s();]*)")
_MEANING_OF_NONE = {
    "number_limit": "each type's 64-bit range",
    "instructions": "all that are built in",
    "arithmetic": "the dialect's own",
}


def respond(session: Session, line: str, console: Console) -> Session:
    """Answer a line, or several that were pasted together, and return the new session."""
    if has_header(line):
        return _open_text(session, line, console).after(session)
    for entry in split_commands(line, _is_command):
        session = _respond(session, entry, console)
    return session


def _is_command(line: str) -> bool:
    """Tell whether the line starts with a colon that is not part of a Propeller instruction."""
    start = _FIRST_KEYWORD.match(line)
    return start is not None and not is_propeller(start[1])


def _respond(session: Session, line: str, console: Console) -> Session:
    match = _COMMAND.fullmatch(line)
    if match and (match[2] or _is_command(line)):
        name = (match[1] or match[2] or "").lower()
        text = match[3].strip()
        name = catalog.SHORT.get(name, name)
        if name not in _ACTIONS:
            raise unknown("command", f":{name}", (f":{each}" for each in _ACTIONS))
        takes = catalog.COMMANDS[name][0]
        if (text and not takes) or (not text and takes[:1].isalpha()):
            raise PushError(f":{name} takes {takes or 'nothing after it'}")
        after = _ACTIONS[name](session, text, console)
        if name in ("undo", "break", "unbreak"):
            return after
    elif not has_no_code(line):
        after = running.run_line(session, line, console)
    elif session.paused_at is not None and not line.strip():
        after = debugging.step(session, "", console)
    else:
        return session
    return after if after is session else after.after(session)


def _help(session: Session, text: str, console: Console) -> Session:
    if not text:
        console.say(catalog.summary())
    for topic in text.split():
        if topic.lstrip(":") in catalog.COMMANDS and topic != "instructions":
            takes, meaning = catalog.COMMANDS[topic.lstrip(":")]
            console.say(f":{topic.lstrip(':')} {takes}\n    {meaning}")
        else:
            console.say(reference.describe(topic, session.dialect if session.settled else None))
    return session


def _instructions(session: Session, text: str, console: Console) -> Session:
    console.say(reference.listing(dialect_named(session.dialect)))
    return session


def _stacks(session: Session, text: str, console: Console) -> Session:
    paused = session.paused_at is not None
    state = running.debugger_for(session, console).state if paused else session.state
    if not text:
        running.show(state, console)
        return session
    stack = text.lower()
    known = session_file.stack_names(session.dialect)
    if stack not in known:
        raise unknown("stack", text, known)
    items = state.stacks.get(stack, [])
    for index, item in enumerate(items):  # Each is shown with the depth that yank takes.
        whole = visible(item_text(item, stack, state.dialect))
        console.say(f"{len(items) - 1 - index:>5}  {whole}")
    if not items:
        console.say("(empty)")
    return session


def _undo(session: Session, text: str, console: Console) -> Session:
    if not session.earlier:
        raise PushError("there is nothing to undo")
    *earlier, before = session.earlier
    running.show(before.state, console)
    return replace(before, earlier=tuple(earlier), breakpoints=session.breakpoints)


def _reset(session: Session, text: str, console: Console) -> Session:
    options = {key: value for key, value in session.options.items() if key != "instructions"}
    fresh = replace(Session.empty(session.preset, session.seed), options=options)
    running.show(fresh.state, console)
    return replace(fresh, breakpoints=session.breakpoints)


def _dialect(session: Session, text: str, console: Console) -> Session:
    if text:
        running.refuse_if_paused(session)
        session = running.in_dialect(session, text, console)
    now = session.dialect if session.settled else "not chosen yet; the first instruction decides"
    console.say(f"dialect: {now}" + ("" if text else f" (of {', '.join(DIALECTS)})"))
    return session


def _limits(session: Session, text: str, console: Console) -> Session:
    shown = OPTION_NAMES
    if text:
        running.refuse_if_paused(session)
        given, value = [*re.split(r"\s*=\s*|\s+", text, maxsplit=1), ""][:2]
        name = _option_name(given)
        options = {key: each for key, each in session.options.items() if key != name}
        if value and value.lower() != "default":
            options[name] = getattr(Options.of(**{name: _option_value(name, value)}), name)
        if name == "instructions":
            enabled_atoms(session.dialect, options.get(name))  # This refuses unknown ones.
        session = replace(session, options=options) if value else session
        shown = (name,)
    settings = dialect_named(session.dialect).options(
        **(running.TYPED_LINE_OPTIONS | session.options)
    )
    for name in shown:
        console.say(f"{name:<14}{_option_text(name, getattr(settings, name))}")
    return session


def _option_name(given: str) -> str:
    name = given.lower().lstrip("-").replace("-", "_")
    for candidate in (name, f"{name.removesuffix('s')}_limit"):
        if candidate in OPTION_NAMES:
            return candidate
    raise unknown("option", given, OPTION_NAMES)


def _option_value(name: str, text: str) -> Any:
    for read in () if name == "instructions" else (int, float):
        try:
            return read(text.replace(",", ""))
        except ValueError:
            pass
    return {"true": True, "false": False}.get(text.lower(), text)


def _option_text(name: str, value: Any) -> str:
    if value is None:
        return _MEANING_OF_NONE[name]
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return cut(" ".join(value), 80)
    return str(value).lower() if isinstance(value, bool) else f"{value:,}"


def _inputs(session: Session, text: str, console: Console) -> Session:
    if text:
        running.refuse_if_paused(session)
        if not session.settled and (dialect := parse(text).dialect) != session.dialect:
            session = running.in_dialect(session, dialect, console)
        items = read_items(text, session.dialect)
        inputs = tuple(read_input(str(item), session.dialect) for item in items)
        session = replace(session, state=replace(session.state, inputs=inputs), last=None)
    texts = session_file.input_texts(session.state)
    named = [f"in{number} = {cut(each, 80)}" for number, each in enumerate(texts, 1)]
    console.say("\n".join(named) or "(no inputs)")
    return session


def _save(session: Session, text: str, console: Console) -> Session:
    running.refuse_if_paused(session)
    session_file.save(_path(text), session)
    console.say(f"saved {_path(text)}")
    return session


def _load(session: Session, text: str, console: Console) -> Session:
    contents = read_saved_file(_path(text))
    with naming(_path(text)):
        return _open_text(session, contents, console)


def _open_text(session: Session, text: str, console: Console) -> Session:
    """Restore a saved session. Or run a program as `push run` would, but on these stacks."""
    running.refuse_if_paused(session)
    header = read_header(text)
    if header.kind == "session":
        state = session_file.loads(text)
        running.show(state, console)
        return replace(session, state=state, settled=True, options=header.options, last=None)
    saved = loads(text)
    if not saved.has_header and session.settled and saved.program.dialect == "push1":
        saved = loads(text, session.dialect)  # Nothing in the file says otherwise.
    limits = {
        key: value for key, value in saved.options.items() if key not in running.TYPED_LINE_OPTIONS
    }
    if header.dialect:
        session = running.in_dialect(session, header.dialect, console)
    inputs = tuple(as_declared(session.state.inputs, saved.extras))
    session = replace(session, state=replace(session.state, inputs=inputs))
    session = running.with_program(session, saved.program, session.options | saved.options, console)
    if limits:
        console.note("the file's limits now apply; :limits shows them")
    return running.run_last(replace(session, options=session.options | limits), console)


def _path(text: str) -> str:
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return os.path.expanduser(text[1:-1] if quoted else text)


def _import(session: Session, text: str, console: Console) -> Session:
    name = Path(_path(text)).stem if _path(text).endswith(".py") else text
    modules = [each.function.__module__ for each in users_instructions().values()]
    if name in modules or any(each.origin.startswith(f"{name}:") for each in DATATYPES.values()):
        sys.modules.pop(name, None)  # An edited file must be read again.
    import_module(_path(text))
    names = dict.fromkeys(each.name for each in users_instructions().values())
    console.say(f"your instructions: {' '.join(names) or 'none'}")
    if DATATYPES:
        console.say(f"your types: {' '.join(each.name for each in DATATYPES.values())}")
    return session


def _quit(session: Session, text: str, console: Console) -> Session:
    raise Quit


_ACTIONS: dict[str, Callable[[Session, str, Console], Session]] = {
    "help": _help,
    "instructions": _instructions,
    "stacks": _stacks,
    "undo": _undo,
    "reset": _reset,
    "dialect": _dialect,
    "limits": _limits,
    "inputs": _inputs,
    "save": _save,
    "load": _load,
    "import": _import,
    "python": exporting.python,
    "trace": debugging.trace,
    "debug": debugging.debug,
    "step": debugging.step,
    "back": debugging.back,
    "continue": debugging.resume,
    "rewind": debugging.rewind,
    "stop": debugging.stop,
    "break": debugging.add_breakpoints,
    "unbreak": debugging.remove_breakpoints,
    "quit": _quit,
}
