"""Editing a line: history, completion, colours, and more lines while a parenthesis is open."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import HighlightMatchingBracketProcessor
from prompt_toolkit.lexers import Lexer

from push.language.options import OPTION_NAMES
from push.repl.catalog import COMMANDS
from push.repl.lexing import TOKEN, still_open
from push.repl.session import Session

if TYPE_CHECKING:
    from push.dialects import Dialect

_STYLES = {
    "comment": "ansibrightblack",
    "literal": "ansicyan",
    "instruction": "ansigreen bold",
    "command": "ansimagenta",
}
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")


class _History(FileHistory):
    """The lines typed so far. They are kept between sessions if their file can be written."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            super().store_string(string)


class Editor(Completer, Lexer):
    """Reads lines at a prompt, and completes and colours them for the session's dialect."""

    def __init__(self) -> None:
        self.dialects: Mapping[str, Dialect] = {}  # It is empty until the engine has loaded.
        self._session = Session.empty()
        self._shown = False
        keys = KeyBindings()
        keys.add("enter", filter=~is_searching)(_enter)
        self._prompt: PromptSession[str] = PromptSession(
            history=_History(os.environ.get("PUSH_HISTORY") or Path.home() / ".push_history"),
            completer=self,
            lexer=self,
            key_bindings=keys,
            multiline=True,
            complete_while_typing=False,
            reserve_space_for_menu=4,
            input_processors=[HighlightMatchingBracketProcessor()],
            prompt_continuation=lambda width, *_: "... ".rjust(width),
        )

    def read(self, session: Session, once_shown: Callable[[], None]) -> str:
        """Read a line. `once_shown` is called when the very first prompt is on the screen."""

        def rendered(app: object) -> None:
            if not self._shown:
                self._shown = True
                once_shown()

        self._session = session
        if not self._shown:
            self._prompt.app.after_render += rendered
        return self._prompt.prompt([("bold", session.prompt)])

    def _possible_dialects(self) -> list[Dialect]:
        session = self._session
        return [
            d for d in self.dialects.values() if d.name == session.dialect or not session.settled
        ]

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: list(self._coloured(document.lines[number]))

    def _coloured(self, line: str) -> Iterator[tuple[str, str]]:
        at = 0
        for token in TOKEN.finditer(line):
            kind = token.lastgroup if token.lastgroup != "symbol" else self._kind(token[0].lower())
            yield "", line[at : token.start()]
            yield _STYLES.get(kind or "", ""), token[0]
            at = token.end()
        yield "", line[at:]

    def _kind(self, symbol: str) -> str:
        if symbol.startswith(":") and symbol[1:] in COMMANDS:
            return "command"
        listed = re.sub(r"(?<=_)[0-9]+$", "0", symbol)  # One word stands for all of its tags.
        if any(symbol in d.words or listed in d.words for d in self._possible_dialects()):
            return "instruction"
        literal = _NUMBER.fullmatch(symbol) or any(
            symbol in d.literals for d in self._possible_dialects()
        )
        return "literal" if literal else "name"

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor.lstrip()
        command, blank, rest = before.partition(" ")
        if blank and command in (":load", ":save", ":import"):
            yield from PathCompleter(expanduser=True).get_completions(
                Document(rest.lstrip()), event
            )
            return
        word = re.split(r"[\s()]", before)[-1].lower()
        choices = self._choices(command if blank else command[:1])
        if not blank and not any(choice.startswith(word) for choice in choices):
            choices |= self._choices("")  # Propeller's instructions start as commands do.
        starting = [choice for choice in choices if choice.lower().startswith(word)]
        for choice in starting or [choice for choice in choices if word in choice.lower()]:
            yield Completion(choice, -len(word), display_meta=choices[choice])

    def _choices(self, command: str) -> dict[str, str]:
        """Map each word that could come next to its meaning."""
        if command == ":":
            return {f":{name}": meaning for name, (_, meaning) in COMMANDS.items()}
        state = self._session.state
        fixed = {":dialect": self.dialects, ":limits": OPTION_NAMES, ":stacks": state.stacks}
        if command in fixed:
            return dict.fromkeys(fixed[command], "")
        choices = {name: "a bound name" for name, _ in state.bindings if not state.tags}
        for dialect in self._possible_dialects():
            for spelling, word in list(dialect.words.items()):
                choices[dialect.cased(spelling)] = next(iter(word.variants.values())).meaning
            choices = dict.fromkeys(map(dialect.cased, dialect.literals), "") | choices
        return choices


def _enter(event: KeyPressEvent) -> None:
    buffer = event.current_buffer
    if still_open(buffer.text):
        buffer.insert_text("\n")
    else:
        buffer.validate_and_handle()
