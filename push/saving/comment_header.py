"""The comment lines that begin every saved file: programs, sessions and formulas alike.

    ; push program 1
    ; dialect: push3
    ; options: {"step_limit": 150}

The title line gives the kind of file and the version of its format. Each field's value is JSON, or
else plain text. People may add comments and blank lines above, among and below these lines.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from push.errors import PushError

_KEY = r"[a-z][a-z0-9_]*"
_FIELD = re.compile(rf";[;\s]*({_KEY})\s*:\s*(.*)", re.IGNORECASE)
_TITLE = re.compile(r";[;\s]*(\w+)\s+(\w+)\s+([0-9]{1,9})")
_LEADING_COMMENTS = re.compile(r"(?:\s|;[^\r\n]*+)*+")
_COMMENT = re.compile(r";[^\r\n]*")
# Running a file without one of these fields would give other results than it was saved with.
_VITAL_FIELD = re.compile(
    r'^[ \t]*+;[; \t]*+(options|inputs|needs)[ \t]*:[ \t]*\{"', re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True)
class CommentHeader:
    """A header as it stands in a file, before its fields are given any meaning."""

    kind: str  # This is two words in lower case, such as "push program".
    version: int
    fields: dict[str, Any]


def write_header(kind: str, version: int, fields: Mapping[str, Any]) -> str:
    """Return a header's lines. A field called `dialect` is a bare word, and all others are JSON."""
    lines = [f"{kind} {version}"]
    for key, value in fields.items():
        if not isinstance(key, str) or not re.fullmatch(_KEY, key):
            raise PushError(f"{key!r} cannot name a field of a saved {kind}")
        try:
            text = value if key == "dialect" else json.dumps(value, default=np.generic.item)
        except (TypeError, ValueError):
            raise PushError(f"{key} must be a JSON value, not {value!r:.60}") from None
        lines.append(f"{key}: {text}")
    return "".join(f"; {line}\n" for line in lines)


def find_header(text: str, versions: Mapping[str, Collection[int]]) -> CommentHeader | None:
    """Read the text's header, or return None if it has none.

    `versions` gives each kind of file to look for, and the versions of it that can be read.
    """
    title = _find_title(text, versions)
    if title is None:
        _refuse_stray_field(text, 0, len(text))
        return None
    kind, version, end = title
    if version not in versions[kind]:
        known = " and ".join(map(str, versions[kind]))
        raise PushError(f"its format is version {version}, and this release reads {known}")
    _refuse_stray_field(text, 0, end)
    _refuse_stray_field(text, _start_of_code(text), len(text))
    return CommentHeader(kind, version, read_fields(text[end:]))


def kind_of(text: str, kinds: Collection[str]) -> str | None:
    """Tell which of these kinds of file the text's title names, without checking anything else."""
    title = _find_title(text, kinds)
    return title[0] if title else None


def read_fields(text: str) -> dict[str, Any]:
    """Read the fields among the comments with which the text starts."""
    fields: dict[str, Any] = {}
    plain: dict[str, str] = {}  # These may be people's own comments, so JSON outranks them.
    for comment in _leading_comments(text):
        if match := _FIELD.fullmatch(comment[0].rstrip()):
            key = match[1].lower()
            try:
                value = json.loads(match[2])
            except (ValueError, RecursionError):
                if _VITAL_FIELD.match(comment[0]):
                    raise PushError(f"its `{key}` line is not a valid JSON object") from None
                plain.setdefault(key, match[2])
                continue
            if fields.setdefault(key, value) != value and isinstance(value, dict):
                raise PushError(f"it has two different `{key}` lines; keep one")
    return plain | fields


def has_no_code(text: str) -> bool:
    """Tell whether the text has only comments and blanks."""
    return _start_of_code(text) == len(text)


def _start_of_code(text: str) -> int:
    leading = _LEADING_COMMENTS.match(text)
    return leading.end() if leading else 0


def _leading_comments(text: str) -> Iterator[re.Match[str]]:
    return _COMMENT.finditer(text, 0, _start_of_code(text))


def _find_title(text: str, kinds: Collection[str]) -> tuple[str, int, int] | None:
    """Return the kind, the version, and where the title line ends."""
    for index, comment in enumerate(_leading_comments(text)):
        title = _TITLE.fullmatch(comment[0].rstrip())
        if title and (kind := f"{title[1]} {title[2]}".lower()) in kinds:
            # Lower down and with no field after it, "; push program 2" is only someone's comment.
            later = (each[0] for each in _leading_comments(text[comment.end() :]))
            if index == 0 or any(map(_FIELD.match, later)):
                return kind, int(title[3]), comment.end()
            return None
    return None


def _refuse_stray_field(text: str, start: int, end: int) -> None:
    """Refuse a field that would be ignored because its header was damaged or moved."""
    if stray := _VITAL_FIELD.search(text, start, end):
        line = text.count("\n", 0, stray.start()) + 1
        raise PushError(
            f"its `{stray[1]}` line (line {line}) is outside a header. A header starts with a line "
            "such as `; push program 1`, and only comments may stand above or inside it"
        )
