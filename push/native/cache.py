"""The folder of compiled code, which keeps one file for each fingerprint.

Numba's own cache notices changes to a kernel's file only, and never hits for a closure over
compiled functions. Here a name is a fingerprint of all that goes into the code, so a file is
never stale, and processes never write different things to one file.

A file starts with a checksum of the rest, because running damaged machine code would crash the
process. A damaged file, or nowhere to keep one, only means compiling again.
"""

import hashlib
import os
import secrets
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba
from platformdirs import user_cache_path

from push.native.activity import compiling as compiling

MOST_BYTES = 500 * 2**20
LONGEST_UNUSED = 90 * 24 * 3600  # This is in seconds.

_SUFFIXES = (".kernel", ".unit", ".part")
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_HOUR = 3600


def cache_folders() -> list[Path]:
    """List the folders that hold kernels. A new kernel goes in the first that can be written."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "pushgp")]
    return [Path(__file__).with_name("__pycache__"), user_cache_path("pushgp", appauthor=False)]


@cache
def writable_folder() -> Path | None:
    """Return the folder that takes new files, if any does, having cleared it of old ones."""
    for folder in cache_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            probe = _draft_in(folder)
            probe.touch()
            probe.unlink()
            _evict_now_and_then(folder)
            return folder
    return None


def read(name: str) -> bytes | None:
    """Return what was stored under a name, and note that it is still in use."""
    for folder in cache_folders():
        with suppress(OSError), open(folder / name, "rb") as file:
            checksum = file.read(_CHECKSUM_BYTES)
            contents = file.read()
            if checksum == _checksum(name, contents):
                if os.fstat(file.fileno()).st_mtime < time.time() - _HOUR:
                    with suppress(OSError):
                        os.utime(folder / name)
                return contents
    return None


def write(name: str, contents: bytes) -> None:
    """Store a file if that can be done. It is not synced, as the checksum shows any loss."""
    if folder := writable_folder():
        draft = _draft_in(folder)
        try:
            draft.write_bytes(_checksum(name, contents) + contents)
            draft.replace(folder / name)
        except OSError:
            with suppress(OSError):
                draft.unlink()


def evict(folder: Path) -> None:
    """Remove the files that have long been unused, and the least recently used of any excess."""
    files = []
    for path in folder.iterdir():
        if path.suffix in _SUFFIXES:
            with suppress(OSError):  # Another process may be evicting too.
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
    total = 0
    for last_use, size, path in sorted(files, reverse=True):
        total += size
        if total > MOST_BYTES or last_use < time.time() - LONGEST_UNUSED:
            with suppress(OSError):
                path.unlink()


def _evict_now_and_then(folder: Path) -> None:
    stamp = folder / "last-eviction"
    with suppress(OSError):
        if not stamp.exists() or stamp.stat().st_mtime < time.time() - _HOUR:
            stamp.touch()
            evict(folder)


def _draft_in(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(8)}.part"


def _checksum(name: str, contents: bytes) -> bytes:
    return hashlib.sha256(name.encode() + contents).digest()
