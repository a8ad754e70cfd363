"""Compiling on every core.

A run says what it expects to need, which costs nothing until a kernel turns out to be missing.
Worker processes then compile the expected kernels into the cache, while this process goes on and
compiles whatever it needs next. It never waits for a worker, so one that fails costs only time.

A worker is a new interpreter, and not a fork. It imports this project and nothing of the user's.
"""

import atexit
import gc
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from push.native import cache
from push.native.activity import compiling
from push.plumbing.workers import count_workers

MOST_WORKERS = 8  # Each takes a second to start, and a few hundred megabytes.
_JOBS_A_WORKER = 8
_WORKER = "import sys; sys.path[:] = sys.argv[1:]; import push.native.parallel as p; p.work()"


class Job(NamedTuple):
    """A call that compiles something. For a worker to make it, it must be ours and picklable."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    is_users: bool = False  # It reaches a user's code, so only this process can make the call.


class _Missing(BaseException):
    """Ends a call that was only to find out whether it would compile."""


_only_asking = ContextVar("only_asking", default=False)
_expected: deque[Callable[[], Iterable[Job]]] = deque(maxlen=8)
_team: "_Team | None" = None
_may_start_workers = True


def expect(jobs: Callable[[], Iterable[Job]]) -> None:
    """Say what will soon be needed. `jobs` is called only if something has to be compiled."""
    _expected.append(jobs)


@contextmanager
def compiling_kernel(name: str) -> Iterator[None]:
    """Surround the compiling of a kernel that the cache lacks, under its file's name."""
    if _only_asking.get():
        raise _Missing(name)
    if _may_start_workers and _expected and not (_team and _team.is_working):
        _share_expected()
    if team := _team:
        team.claims.take(name)
    yield
    if team:
        team.claims.finish(name)


def _share_expected() -> None:
    global _team
    missing: dict[str, Job] = {}
    while _expected:
        # These may be an earlier run's jobs. A run that still needs one meets its error by itself.
        with suppress(Exception):
            for job in _expected.pop()():
                if not job.is_users and (name := _first_missing(job)):
                    missing.setdefault(name, job)
    if len(missing) > 1:
        if _team:
            _team.stop()
        with suppress(OSError):  # There is nowhere to keep the claims.
            _team = _Team(missing, None)


def compile_all(jobs: Iterable[Job], cores: int | None = None) -> None:
    """Make every call, sharing them among the cores, and return when all is compiled."""
    global _may_start_workers
    before = _may_start_workers
    _may_start_workers = False
    try:
        missing = {str(number): job for number, job in enumerate(jobs) if _first_missing(job)}
        team = _Team(missing, cores)
        try:
            team.claims.work_through(missing)
            team.wait()
            for name, job in missing.items():
                if not team.claims.is_finished(name):  # Its worker failed.
                    job.function(*job.arguments)
        finally:
            team.stop()
    finally:
        _may_start_workers = before


def _first_missing(job: Job) -> str | None:
    """Make a call as far as the first kernel that it would compile, and return that one's name."""
    token = _only_asking.set(True)
    try:
        job.function(*job.arguments)
    except _Missing as missing:
        return str(missing)
    finally:
        _only_asking.reset(token)
    return None


class _Claims:
    """A folder in which processes note the jobs that they have taken and finished."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def take(self, name: str) -> bool:
        """Take a job, and return whether it was still free."""
        try:
            (self.folder / name).touch(exist_ok=False)
        except (OSError, ValueError):
            return False
        return True

    def finish(self, name: str) -> None:
        with suppress(OSError, ValueError):
            (self.folder / f"{name}.done").touch()

    def is_finished(self, name: str) -> bool:
        return os.path.exists(self.folder / f"{name}.done")

    def work_through(self, jobs: dict[str, Job], go_on: Callable[[], bool] = lambda: True) -> None:
        """Do each job that no other process has taken."""
        for name, job in jobs.items():
            if go_on() and self.take(name):
                job.function(*job.arguments)
                self.finish(name)


class _Team:
    """The workers for some jobs. They stop when the jobs run out, or when this process ends."""

    def __init__(self, jobs: dict[str, Job], cores: int | None) -> None:
        self.claims = _Claims(Path(tempfile.mkdtemp(prefix="push-compile-")))
        self._names = list(jobs)
        self._workers: list[subprocess.Popen[bytes]] = []
        self._lock: Any = None
        atexit.register(self.stop)
        compiling.follow(self._left, len(jobs))
        shared = {name: job for name, job in jobs.items() if not job.is_users}
        spare_cores = count_workers(cores) - 1
        count = min(spare_cores, MOST_WORKERS, -(-len(shared) // _JOBS_A_WORKER))
        with suppress(OSError):  # This process can do it all.
            if count and _can_start_python() and self._take_turn():
                for _ in range(count):
                    self._workers.append(_start_worker())
        orders = pickle.dumps((os.getpid(), self.claims.folder, shared))
        self._overseer = threading.Thread(target=self._oversee, args=[orders], daemon=True)
        self._overseer.start()

    @property
    def is_working(self) -> bool:
        return self._overseer.is_alive()

    def wait(self) -> None:
        self._overseer.join()

    def stop(self) -> None:
        for worker in self._workers:
            worker.kill()
            worker.wait()
        compiling.follow(None, 0)
        shutil.rmtree(self.claims.folder, ignore_errors=True)
        atexit.unregister(self.stop)

    def _left(self) -> int:
        return sum(not self.claims.is_finished(name) for name in self._names)

    def _take_turn(self) -> bool:
        """Let only one process have workers for a cache, as a cluster may start hundreds."""
        from filelock import FileLock

        if not (folder := cache.writable_folder()):
            return False
        self._lock = FileLock(folder / "workers.lock", timeout=0, thread_local=False)
        with suppress(NotImplementedError):  # This file system has no locks.
            self._lock.acquire()
        return bool(self._lock.is_locked)

    def _oversee(self, orders: bytes) -> None:
        for worker in self._workers:
            assert worker.stdin
            with suppress(OSError), worker.stdin:
                worker.stdin.write(orders)
        for worker in self._workers:
            worker.wait()
        if self._lock:
            self._lock.release()


def _can_start_python() -> bool:
    """Tell whether the executable is Python. That of a frozen program would run the program."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and not getattr(sys, "frozen", False)


def _start_worker() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-c", _WORKER, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C then reaches only its parent, which stops it.
    )


def work() -> None:
    """Be a worker: read the jobs from standard input, and do them while the parent lives."""
    global _may_start_workers
    _may_start_workers = False
    parent, folder, jobs = pickle.load(sys.stdin.buffer)
    gc.freeze()

    def has_parent() -> bool:
        # On Windows, the parent may be a launcher, and its number stays the same when it ends.
        return os.name == "nt" or os.getppid() == parent

    _Claims(folder).work_through(jobs, has_parent)
    if not has_parent():  # It was killed, and so could not tidy up.
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)  # Freeing Numba's objects would keep the parent waiting.
