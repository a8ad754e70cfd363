"""Programs in files: readable text, under a header that says how to run it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from push.dialects.inputs import as_declared
from push.dialects.parsing import as_program, parse
from push.errors import ParseError, PushError
from push.language.program import Program
from push.language.state import State
from push.runtime.running import run
from push.saving.comment_header import has_no_code
from push.saving.header import header_for, read_header, read_saved_file, write_saved_file


@dataclass(frozen=True)
class SavedProgram:
    """A program that was read from a file, with what the file's header says.

    Attributes:
        program: The program.
        options: The keywords for `push.run` with which it was saved.
        extras: The header's other fields, by name.
        has_header: Whether the file had a header, and was not only plain Push text.
    """

    program: Program
    options: dict[str, Any] = field(default_factory=dict)
    extras: dict[str, Any] = field(default_factory=dict)
    has_header: bool = False

    def run(self, inputs: Sequence[Any] = (), **options: Any) -> State:
        """Run the program with its saved options.

        Args:
            inputs: The values of `in1`, `in2` and so on. If the file lists the inputs' types, they
                are checked, and an integer becomes a float where a float is wanted.
            **options: Keywords of `push.run`, which take the place of the saved ones.

        Returns:
            The state in which the program ends.
        """
        inputs = as_declared(inputs, self.extras)
        return run(self.program, inputs, **(self.options | options))


def save(
    path: str | PathLike[str],
    program: Program | str,
    options: Mapping[str, Any] | None = None,
    extras: Mapping[str, Any] | None = None,
) -> None:
    """Write a program to a text file, under a header that says how to run it.

    Args:
        path: The file to write. If it exists, it must be empty or hold a saved program.
        program: The program, or its text.
        options: Keywords of `push.run` that the program is to run with, such as `step_limit`.
        extras: JSON values of your own to store in the header, under names in lower case.

    Raises:
        PushError: The file holds something else or cannot be written, or an argument is invalid.
            The file is then as it was.
    """
    write_saved_file(path, "program", dumps(program, options, extras))


def dumps(
    program: Program | str,
    options: Mapping[str, Any] | None = None,
    extras: Mapping[str, Any] | None = None,
) -> str:
    """Return the text that `save` writes."""
    program = as_program(program)
    header = header_for("program", program.dialect, [program], options or {}, extras or {})
    return f"{header}{program}\n"


def load(path: str | PathLike[str], dialect: str | None = None) -> SavedProgram:
    """Read a saved program, or a file of plain Push text. Nothing is imported, and nothing runs.

    Args:
        path: The file, in UTF-8, UTF-16 or Windows-1252.
        dialect: The dialect of a plain file. By default its text decides, as in `push.parse`.

    Returns:
        The program with its saved options and extras. Its `run` method uses those options.

    Raises:
        PushError: The file cannot be read, is not a program, was saved in another dialect, or
            needs an instruction that has not been declared.
    """
    text = read_saved_file(path)
    with naming(path):
        return loads(text, dialect)


def loads(text: str, dialect: str | None = None) -> SavedProgram:
    """Do what `load` does, with a file's text."""
    header = read_header(text)
    if header.kind != "program":
        raise PushError("it is a saved session, not a program; open it in the REPL with :load")
    if dialect and header.dialect and dialect.lower() != header.dialect:
        raise PushError(f"it was saved as {header.dialect}, and cannot be read as {dialect}")
    if header.dialect and has_no_code(text):
        raise PushError("it has a header but no program; it may have been cut short")
    program = parse(text, header.dialect or dialect)
    return SavedProgram(program, header.options, header.extras, header.dialect is not None)


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """Put a file's name in front of any error."""
    try:
        yield
    except PushError as error:
        raise PushError(f"{path}{',' if isinstance(error, ParseError) else ':'} {error}") from None
