"""Reading and writing users' text files."""

import itertools
import os
import secrets
import shutil
import sys
import time
from contextlib import suppress
from os import PathLike
from pathlib import Path

from push.errors import PushError

MAX_CHARACTERS = 100_000_000

_MAX_BYTES = 4 * MAX_CHARACTERS + 3  # A character takes up to 4 bytes, and a byte-order mark 3.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_IN_USE_ON_WINDOWS = (5, 32, 33)  # Access is denied, the file is open, or part of it is locked.
_RETRY_SECONDS = 0.05
_SILENT_RETRIES = 40  # A virus scanner or a reader usually lets go well within these.


def read_text(path: str | PathLike[str]) -> str:
    """Read a text file, with every kind of line ending as `\\n`. Errors name the file."""
    return _read(_checked(path), path)


def read_standard_input() -> str:
    """Read all of standard input, as `read_text` reads a file."""
    return _read(0, "standard input")


def decode_text(data: bytes, name: object) -> str:
    """Decode UTF-8, UTF-16 with a byte-order mark, or Windows-1252. An error starts with `name`."""
    from charset_normalizer import from_bytes

    # Code and data look like noise to the library's test for natural language, which then refuses
    # or misreads them. With an empty sample to judge, it takes the first encoding that is valid.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise PushError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8")
    return str(match)


def _checked(path: str | PathLike[str]) -> str | PathLike[str]:
    """Refuse what is not a path, since `open` would take a number for a file descriptor."""
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise PushError(f"expected a file's path, not {path!r:.60}")
    return path


def _read(source: str | PathLike[str] | int, name: object) -> str:
    try:
        with open(source, "rb", closefd=source != 0) as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise PushError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > _MAX_BYTES or len(text := decode_text(data, name)) > MAX_CHARACTERS:
        raise PushError(f"{name} is longer than {MAX_CHARACTERS:,} characters")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: str | PathLike[str], text: str) -> None:
    """Write a UTF-8 file whole, or leave it as it was."""
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: str | PathLike[str], contents: bytes) -> None:
    """Write a file whole, or leave it as it was, even if the power fails."""
    target = Path(os.path.realpath(_checked(path)))
    if target.exists() and not target.is_file():
        raise PushError(f"cannot write {path}: it is not an ordinary file")
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        try:
            with draft.open("wb") as file:
                file.write(contents)
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # A file that is replaced keeps its permissions.
                shutil.copymode(target, draft)
            _replace_when_closed(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PushError(f"cannot write {path}: {error.strerror}") from None


def _replace_when_closed(draft: Path, target: Path) -> None:
    """Put the draft in the target's place. Windows refuses while the target is open, so wait."""
    for retries in itertools.count():
        try:
            return os.replace(draft, target)
        except OSError as error:
            in_use = getattr(error, "winerror", None) in _IN_USE_ON_WINDOWS
            if not in_use or not os.access(target, os.W_OK):  # A read-only file would stay so.
                raise
        if retries == _SILENT_RETRIES:
            print(f"Waiting to replace {target}. Close the program that uses it.", file=sys.stderr)
        time.sleep(_RETRY_SECONDS)
