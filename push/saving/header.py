"""What the header of a saved program or session means: its dialect, options and instructions.

    ; push program 1
    ; dialect: push3
    ; options: {"step_limit": 150}
    ; needs: {"gcd": "number_theory:gcd"}

Any other field belongs to whoever saved the file.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np

from push.dialects import Dialect, dialect_named
from push.dialects.dialect import fold
from push.errors import PushError
from push.language.datatypes import DATATYPES, datatype_named, datatype_of
from push.language.opcodes import LITERAL, OUTPUT
from push.language.options import Options
from push.language.program import Program, borrow_nodes
from push.plumbing.files import read_text, write_text
from push.plumbing.importing import reference_to
from push.saving.comment_header import find_header, kind_of, write_header

VERSION = 1

_VERSIONS = {"push program": [VERSION], "push session": [VERSION]}
_TYPE = "type "  # In `needs`, this comes before the name of a user's type.
_RESERVED_FIELDS = ("dialect", "options", "needs")


@dataclass(frozen=True)
class Header:
    """A checked header. `str` gives its lines."""

    kind: str  # This is "program" or "session".
    dialect: str | None = None  # It is None for plain text, which has no header.
    options: dict[str, Any] = field(default_factory=dict)  # These are keywords for `push.run`.
    needs: dict[str, str] = field(default_factory=dict)  # It maps spellings to `module:name`.
    extras: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        for key in self.extras:
            if key in _RESERVED_FIELDS:
                raise PushError(f"{key!r} cannot name a field of a saved {self.kind}")
        ours = {"dialect": self.dialect, "options": self.options, "needs": self.needs}
        fields = {key: value for key, value in ours.items() if value} | self.extras
        return write_header(f"push {self.kind}", VERSION, fields)


def header_for(
    kind: str,
    dialect: str,
    code: Iterable[Program],
    options: Mapping[str, Any],
    extras: Mapping[str, Any],
    values: Iterable[Any] = (),
) -> Header:
    """Make the header of a file of `code` and `values`. An option that is None is left out."""
    for name, given in (("options", options), ("extras", extras)):
        if not isinstance(given, Mapping):
            raise PushError(f"{name} must be a dict, not {given!r:.60}")
    checked = Options.of(**options)
    chosen = {name: getattr(checked, name) for name in options if options[name] is not None}
    opcodes = set(np.unique(borrow_nodes(code)["op"]).tolist())
    enabled = set(map(fold, checked.instructions or ()))
    words = [
        word
        for spelling, word in dialect_named(dialect).words.items()
        if word.foreign and (word.opcode in opcodes or spelling in enabled)
    ]
    datatypes = [
        *(each for word in words for each in word.datatypes),
        *(each for stack, each in DATATYPES.items() if {LITERAL + stack, OUTPUT + stack} & opcodes),
        *filter(None, map(datatype_of, values)),
    ]
    needs = {f"{_TYPE}{each.name}": each.origin for each in datatypes} | {
        word.spelling: reference_to(word.variant(0)[0].function)
        for word in words
        if not word.comes_with_type
    }
    return Header(kind, dialect, chosen, needs, dict(extras))


def has_header(text: str) -> bool:
    """Tell whether the text starts as a saved program or session does."""
    return kind_of(text, _VERSIONS) is not None


def read_header(text: str) -> Header:
    """Read and check a text's header. Text without one is a plain program."""
    found = find_header(text, _VERSIONS)
    if found is None:
        return Header("program")
    fields = dict(found.fields)
    if "dialect" not in fields:
        raise PushError("its header has no `dialect` line, such as `; dialect: push3`")
    dialect = dialect_named(fields.pop("dialect"))
    options = fields.pop("options", {})
    needs = fields.pop("needs", {})
    for key, value in (("options", options), ("needs", needs)):
        if not isinstance(value, dict):
            raise PushError(f"its `{key}` line must be a JSON object, not {value!r:.60}")
    Options.of(**options)
    _check_declared(needs, dialect)
    return Header(found.kind.removeprefix("push "), dialect.name, options, needs, fields)


def read_saved_file(path: str | PathLike[str]) -> str:
    """Read the text of a program or session. An empty file is a failed save, and not `()`."""
    text = read_text(path)
    if not text.strip():
        raise PushError(f"{path} is empty")
    return text


def write_saved_file(path: str | PathLike[str], kind: str, text: str) -> None:
    """Write a saved program or session. It may replace only an empty file or one of its kind."""
    if isinstance(path, str | PathLike) and os.path.isfile(path) and _holds_other_work(path, kind):
        raise PushError(
            f"{path} exists and is not a saved {kind}; choose another name, or delete it first"
        )
    write_text(path, text)


def _holds_other_work(path: str | PathLike[str], kind: str) -> bool:
    try:
        text = read_text(path)
    except PushError:
        return True
    return bool(text.strip()) and kind_of(text, _VERSIONS) != f"push {kind}"


def _check_declared(needs: dict[str, Any], dialect: Dialect) -> None:
    """Opening a file runs no code, so the user must have imported what it needs."""
    for spelling, reference in needs.items():
        word = dialect.words.get(fold(spelling))
        name = spelling.removeprefix(_TYPE)
        is_type = name != spelling
        if not (datatype_named(name) if is_type else word and word.foreign):
            module = ascii(str(reference).rpartition(":")[0])[1:-1]
            raise PushError(
                f"it needs the {'type' if is_type else 'instruction'} {name!r} from the module "
                f"{module}. If you trust that module, "
                f"give `--import {module}` (or its file's path), or import it first"
            )
