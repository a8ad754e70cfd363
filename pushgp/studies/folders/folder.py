"""A run folder. Each file is replaced whole or grows by whole lines, so a kill harms nothing.

A folder may come from someone else. Opening one therefore imports nothing, and no link in it is
written through.
"""

import dataclasses
import json
import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from inspect import isfunction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from push.errors import PushError
from push.plumbing.files import write_bytes
from push.plumbing.importing import (
    import_module,
    import_name,
    importing_nothing,
    not_imported,
    reference_to,
)
from pushgp.core.stored_data import blaming
from pushgp.studies.folders.locking import LOCK, MARKER, acquire_lock
from pushgp.studies.folders.manifest import (
    MANIFEST,
    PROBLEMS,
    Manifest,
    plan_files,
    read_manifest,
    versions,
)
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.folders.storing import find_function, loads

_DRAFTS = "." + "[0-9a-f]" * 16 + ".part"  # This is what a kill leaves of `write_bytes`.

Item = TypeVar("Item")
FilePath = str | os.PathLike[str]


class Folder:
    """Anyone may read a folder. To write to it, use `created` or `reopened`, which lock it."""

    def __init__(self, path: FilePath) -> None:
        if not isinstance(path, str | os.PathLike):
            raise PushError(f"out must be a folder's path, not {path!r:.60}")
        self.path = Path(path)

    def command(self, name: str) -> str:
        """Return the `pushgp` command of that name for this folder, ready to paste in a shell."""
        return f"pushgp {name} {shlex.quote(str(self.path))}"

    @contextmanager
    def created(self, plan: StudyPlan) -> Iterator[None]:
        """Make and lock a new folder for a plan."""
        files = plan_files(plan, versions())  # What cannot be stored is refused first.
        with _explained("make the folder", self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            self._refuse_if_used()
        with self._locked():
            self._refuse_if_used()
            self.write(files)
            yield

    @contextmanager
    def reopened(
        self, generations: int | None = None, imports: Iterable[FilePath] | FilePath = ()
    ) -> Iterator[StudyPlan]:
        """Lock the folder and give its plan, with `generations` as the limit if that is given.

        The modules in `imports` are imported first. Nothing else is, until the block ends.
        """
        for module in [imports] if isinstance(imports, str | os.PathLike) else imports:
            import_module(os.fspath(module))
        self.manifest()  # No lock file is left in what is not a run folder.
        with self._locked(), importing_nothing(self.path):
            manifest = self.manifest(find_function)
            self._check_instructions(manifest.instructions)
            problems = manifest.problems or self._stored_problems()
            with blaming(self.path / (MANIFEST if manifest.problems else PROBLEMS)):
                plan = dataclasses.replace(manifest.plan, problems=problems).as_begun()
            yield plan if generations is None else plan.with_limit(generations)

    def revise(self, plan: StudyPlan) -> None:
        """Store a reopened folder's new limit. Call this once its files have proved readable."""
        manifest = self.manifest()
        if [cell.limit for cell in plan.cells] != [cell.limit for cell in manifest.plan.cells]:
            self.write({MANIFEST: plan_files(plan, manifest.versions)[MANIFEST]})

    def manifest(self, find: Callable[[str], Any] = str) -> Manifest:
        """Return the manifest. Functions in it stay names unless `find` is given."""
        if (text := self.read(MANIFEST)) is None:
            raise PushError(f"{self.path} is not a run folder: it has no {MANIFEST}")
        with importing_nothing(self.path):
            return read_manifest(text, self.path / MANIFEST, find)

    def read(self, name: str) -> bytes | None:
        """Return a file's contents, or `None` if there is no such file."""
        with _explained("read", self.path / name), suppress(FileNotFoundError, NotADirectoryError):
            return self._readable(name).read_bytes()
        return None

    def lines(self, name: str, read: Callable[[Any], Item], mend: bool = False) -> list[Item]:
        """Read a file of JSON Lines, without a torn last line. `mend` cuts that off the file."""
        path = self.path / name
        items = []
        end = 0
        with (
            _explained("read", path),
            suppress(FileNotFoundError),
            open(self._readable(name), "rb") as file,
        ):
            for number, line in enumerate(file, 1):
                if line.endswith(b"\n"):
                    end += len(line)
                    with blaming(f"line {number} of {path}"):
                        items += [read(json.loads(line))] if line.strip() else []
                elif mend:
                    os.truncate(self._writable(name), end)
        return items

    def write(self, files: Mapping[str, str | bytes]) -> None:
        """Write each file whole, in the order given."""
        for name, content in files.items():
            write_bytes(self._writable(name), as_bytes(content))

    def append(self, name: str, line: str) -> None:
        with _explained("write", self.path / name), open(self._writable(name), "ab") as file:
            file.write(line.encode())

    def remove(self, name: str) -> None:
        with _explained("remove", self.path / name):
            (self.path / name).unlink(missing_ok=True)

    def _readable(self, name: str) -> Path:
        """Refuse a pipe or a device, which might never end."""
        path = self.path / name
        if os.path.exists(path) and not path.is_file():
            raise PushError(f"{path} is not an ordinary file")
        return path

    def _writable(self, name: str) -> Path:
        if os.path.islink(path := self.path / name):
            raise PushError(
                f"{path} is a link, and writing to it could change a file outside the folder; "
                "replace it with a copy, or delete it"
            )
        return self._readable(name)

    def _stored_problems(self) -> list[Any]:
        path = self.path / PROBLEMS
        if (data := self.read(PROBLEMS)) is None:
            raise PushError(f"{path} is missing")
        with blaming(path):
            return msgspec.convert(loads(data, path), list)

    def _check_instructions(self, needed: list[str]) -> None:
        from push.runtime.extending import users_instructions

        declared = {reference_to(each.function) for each in users_instructions().values()}
        for reference in needed:
            if reference not in declared:
                with importing_nothing(self.path):  # It may be a function that makes constants.
                    if not isfunction(import_name(reference)):
                        raise not_imported(self.path, reference)

    def _refuse_if_used(self) -> None:
        if (self.path / MANIFEST).exists():
            raise PushError(
                f"{self.path} already holds results; "
                f"go on with `{self.command('resume')}`, or choose another folder"
            )
        names = set(os.listdir(self.path))
        if names & {LOCK, MARKER}:  # A start that was killed may have left these.
            names -= {LOCK, MARKER, PROBLEMS}
        if any(not fnmatch(name, _DRAFTS) for name in names):
            raise PushError(f"{self.path} is not empty; choose a new or an empty folder")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with _explained("lock", self.path):
            lock = acquire_lock(self._writable(LOCK), self._writable(MARKER))
        try:
            for leftover in self.path.glob(_DRAFTS):
                self.remove(leftover.name)
            yield
        finally:
            lock.release()


def as_bytes(content: str | bytes) -> bytes:
    """Return the contents of a file as they are written."""
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


@contextmanager
def _explained(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PushError(f"cannot {action} {path}: {error.strerror or error}") from None
