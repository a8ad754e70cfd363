"""The lock that lets one process at a time write to a run folder."""

import errno
from pathlib import Path
from typing import TYPE_CHECKING

from push.errors import PushError

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK = ".lock"
MARKER = ".writing"  # On a file system without locks, this file exists while a process writes.
_NO_LOCKS = errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP


def acquire_lock(lock_path: Path, marker_path: Path) -> "BaseFileLock":
    """Return a lock that is held, or refuse if another process has it."""
    from filelock import FileLock, SoftFileLock, Timeout

    try:
        try:
            (lock := FileLock(lock_path, timeout=0)).acquire()
            return lock
        except (NotImplementedError, OSError) as error:
            if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
                raise
        (marker := SoftFileLock(marker_path, timeout=0)).acquire()
        return marker
    except Timeout as error:
        # Only a real lock is released when its process is killed, and newer versions of filelock
        # fall back to a marker by themselves.
        raise PushError(
            f"another process is writing to {lock_path.parent}. If you are sure that none is, as "
            f"after a kill on a file system without locks, delete {error.lock_file} and try again"
        ) from None
