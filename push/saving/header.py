"""The comment lines that begin a saved file and say how to read the rest.

    ; push program 1
    ; dialect: push3
    ; options: {"step_limit": 150}
    ; needs: {"gcd": "number_theory:gcd"}

A value is JSON, or else plain text. Any other field is the writer's own.
"""

import io
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from push.dialects import Dialect, dialect_named
from push.dialects.dialect import fold
from push.errors import PushError
from push.language.options import Options
from push.language.program import Program
from push.plumbing.importing import reference_to

VERSION = 1

TITLE = re.compile(r"\s*;+\s*push (program|session) ([0-9]{1,9})[ \t]*(?=[\r\n]|$)", re.IGNORECASE)
_KEY = r"[a-z][a-z0-9_]*"
_FIELD = re.compile(rf";+\s*({_KEY})\s*:(.*)", re.IGNORECASE)
_OURS = ("dialect", "options", "needs")


@dataclass(frozen=True)
class Header:
    kind: str  # "program" or "session"
    dialect: str | None = None
    options: dict[str, Any] = field(default_factory=dict)  # keywords for `push.run`
    needs: dict[str, str] = field(default_factory=dict)  # `module:name` by spelling
    extras: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        for key in self.extras:
            if key in _OURS or not re.fullmatch(_KEY, key):
                raise PushError(f"{key!r} cannot name a field of a saved {self.kind}")
        ours = {"options": self.options, "needs": self.needs}
        fields = {key: value for key, value in ours.items() if value} | self.extras
        lines = [f"push {self.kind} {VERSION}", f"dialect: {self.dialect}"]
        for key, value in fields.items():
            try:
                lines.append(f"{key}: {json.dumps(value, default=np.generic.item)}")
            except (TypeError, ValueError):
                raise PushError(f"{key} must be a JSON value, not {value!r:.60}") from None
        return "".join(f"; {line}\n" for line in lines)


def header_for(
    kind: str,
    dialect: str,
    code: Iterable[Program],
    options: Mapping[str, Any],
    extras: Mapping[str, Any],
) -> Header:
    """The header for a file that holds `code`. Options that are None are left to the dialect."""
    for name, given in (("options", options), ("extras", extras)):
        if not isinstance(given, Mapping):
            raise PushError(f"{name} must be a dict, not {given!r:.60}")
    checked = Options.of(**options)
    chosen = {name: getattr(checked, name) for name in options if options[name] is not None}
    opcodes = {op for program in code for op in np.unique(program.nodes["op"]).tolist()}
    enabled = set(map(fold, checked.instructions or ()))
    needs = {
        spelling: reference_to(next(iter(word.variants.values())).function)
        for spelling, word in dialect_named(dialect).words.items()
        if word.foreign and (word.opcode in opcodes or spelling in enabled)
    }
    return Header(kind, dialect, chosen, needs, dict(extras))


def read_header(text: str) -> Header:
    """A text's header, checked. Text without one is a plain program."""
    title = TITLE.match(text)
    if not title:
        return Header("program")
    if int(title[2]) != VERSION:
        raise PushError(f"its format is version {title[2]}, and this release reads {VERSION}")
    fields = read_fields(text[title.end() :])
    dialect = dialect_named(fields.pop("dialect", None))
    options, needs = fields.pop("options", {}), fields.pop("needs", {})
    for key, value in (("options", options), ("needs", needs)):
        if not isinstance(value, dict):
            raise PushError(f"its `{key}` line must be a JSON object, not {value!r:.60}")
    Options.of(**options)
    _check_declared(needs, dialect)
    return Header(title[1].lower(), dialect.name, options, needs, fields)


def read_fields(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for line in map(str.strip, io.StringIO(text, newline=None)):
        if line and not line.startswith(";"):
            break
        if match := _FIELD.fullmatch(line):
            try:
                value = json.loads(match[2])
            except (ValueError, RecursionError):
                value = match[2].strip()
            fields.setdefault(match[1].lower(), value)
    return fields


def _check_declared(needs: dict[str, Any], dialect: Dialect) -> None:
    """Opening a file runs no code, so the user must have imported what it needs."""
    for spelling, reference in needs.items():
        word = dialect.words.get(fold(spelling))
        if word is None or not word.foreign:
            module = ascii(str(reference).rpartition(":")[0])[1:-1]
            raise PushError(
                f"it needs the instruction {spelling!r} from the module {module}. If you trust "
                f"that module, give `--import {module}` (or its file's path), or import it first"
            )
