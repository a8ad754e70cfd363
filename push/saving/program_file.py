"""Programs in files: readable text, under a header that says how to run it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from push.dialects.parsing import as_program, parse
from push.errors import ParseError, PushError
from push.language.program import Program
from push.language.state import State
from push.plumbing.files import read_text, write_text
from push.runtime.running import run
from push.saving.header import header_for, read_header

NO_CODE = re.compile(r"(?:\s|;[^\r\n]*+)*+")


@dataclass(frozen=True)
class SavedProgram:
    program: Program
    options: dict[str, Any] = field(default_factory=dict)  # keywords for `push.run`
    extras: dict[str, Any] = field(default_factory=dict)

    def run(self, inputs: Sequence[Any] = (), **options: Any) -> State:
        """Run the program with its saved options, except where others are given."""
        return run(self.program, inputs, **(self.options | options))


def save(
    path: str | PathLike[str],
    program: Program | str,
    options: Mapping[str, Any] | None = None,
    extras: Mapping[str, Any] | None = None,
) -> None:
    """Write a program with its dialect, `push.run`'s options, and any JSON values of your own."""
    write_text(path, dumps(program, options, extras))


def dumps(
    program: Program | str,
    options: Mapping[str, Any] | None = None,
    extras: Mapping[str, Any] | None = None,
) -> str:
    """The text that `save` writes."""
    program = as_program(program)
    header = header_for("program", program.dialect, [program], options or {}, extras or {})
    return f"{header}{program}\n"


def load(path: str | PathLike[str], dialect: str | None = None) -> SavedProgram:
    """Read a saved program, or plain Push text. Nothing is imported, and nothing runs."""
    text = read_text(path)
    with naming(path):
        return loads(text, dialect)


def loads(text: str, dialect: str | None = None) -> SavedProgram:
    """As `load`, from text."""
    header = read_header(text)
    if header.kind != "program":
        raise PushError("it is a saved session, not a program; open it in the REPL with :load")
    if dialect and header.dialect and dialect.lower() != header.dialect:
        raise PushError(f"it was saved as {header.dialect}, and cannot be read as {dialect}")
    if header.dialect and NO_CODE.fullmatch(text):
        raise PushError("it has a header but no program; it may have been cut short")
    return SavedProgram(parse(text, header.dialect or dialect), header.options, header.extras)


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """Put a file's name in front of any error."""
    try:
        yield
    except PushError as error:
        raise PushError(f"{path}{',' if isinstance(error, ParseError) else ':'} {error}") from None
