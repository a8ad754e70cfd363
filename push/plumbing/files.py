"""Reading and writing users' text files."""

import os
import secrets
import shutil
from contextlib import suppress
from os import PathLike
from pathlib import Path

from push.errors import PushError

MAX_CHARACTERS = 100_000_000


def read_text(path: str | PathLike[str]) -> str:
    """A UTF-8 file's text, or an error that names the file and the cause."""
    return _read(_checked(path), path)


def read_standard_input() -> str:
    return _read(0, "standard input")


def _checked(path: str | PathLike[str]) -> str | PathLike[str]:
    """`open` would take a number for a file descriptor, and close it."""
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise PushError(f"expected a file's path, not {path!r:.60}")
    return path


def _read(source: str | PathLike[str] | int, path: object) -> str:
    try:
        with open(source, encoding="utf-8-sig", closefd=source != 0) as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise PushError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PushError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > MAX_CHARACTERS:
        raise PushError(f"{path} is longer than {MAX_CHARACTERS:,} characters")
    return text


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
            with suppress(OSError):  # a file that is replaced keeps its permissions
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PushError(f"cannot write {path}: {error.strerror}") from None
