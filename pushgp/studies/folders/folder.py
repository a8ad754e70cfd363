"""A run folder. Each file is replaced whole or grows by whole lines, so a kill harms nothing."""

import json
import os
import platform
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from push.errors import PushError
from push.plumbing.files import write_bytes
from pushgp.core.validation import blaming, require
from pushgp.studies.folders.plan import Cell, Plan
from pushgp.studies.folders.storing import (
    FORMAT,
    dumps,
    find_function,
    from_json,
    in_this_format,
    loads,
    pack,
)

MANIFEST, PROBLEMS, LOCK = "manifest.json", "problems.npz", ".lock"
_DRAFTS = "." + "[0-9a-f]" * 16 + ".part"  # what a kill leaves of `write_bytes`
_CELL = {
    "labels": {"problem": str},
    "problem": int,
    "settings": dict,
    "resolved": {"population": int, "generations": int},
}
_MANIFEST = {
    "versions": dict,
    "instructions": [str],
    "plan": {"name": str, "cells": [_CELL], "until_solved": bool, "system": str, "layout": str},
}

Item = TypeVar("Item")
Place = str | os.PathLike[str]


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("pushgp", "numpy", "numba")}
    return libraries | {"python": platform.python_version()}


class Folder:
    """Anyone may read a folder. To write to it, use `created` or `reopened`, which lock it."""

    def __init__(self, path: Place) -> None:
        if not isinstance(path, str | os.PathLike):
            raise PushError(f"out must be a folder's path, not {path!r:.60}")
        self.path = Path(path)

    def command(self, name: str) -> str:
        """The `pushgp` command of that name for this folder, ready to paste into a shell."""
        return f"pushgp {name} {shlex.quote(str(self.path))}"

    @contextmanager
    def created(self, plan: Plan) -> Iterator[None]:
        files = _plan_files(plan, versions())  # what cannot be stored is refused first
        with _explained("make the folder", self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            self._refuse_if_used()
        with self._locked():
            self._refuse_if_used()
            self.write(files)
            yield

    @contextmanager
    def reopened(self, generations: int | None = None) -> Iterator[Plan]:
        """The plan, with the user's code imported, and extended to `generations` if given."""
        self.manifest()
        with self._locked():
            manifest = self.manifest(find_function)
            for reference in manifest["instructions"]:
                find_function(reference)
            problems = manifest["problems"] or self.load(PROBLEMS)
            if problems is None:
                raise PushError(f"{self.path / PROBLEMS} is missing")
            with blaming(self.path / (MANIFEST if manifest["problems"] else PROBLEMS)):
                require(problems, list, "problems")
                plan = Plan(**vars(manifest["plan"]) | {"problems": problems})
            yield plan if generations is None else plan.extended(generations)

    def revise(self, plan: Plan) -> None:
        """Store the plan of a reopened folder, once its other files have proved readable."""
        manifest = self.manifest()
        limits = [[c.resolved["generations"] for c in p.cells] for p in (plan, manifest["plan"])]
        if limits[0] != limits[1]:
            self.write({MANIFEST: _plan_files(plan, manifest["versions"])[MANIFEST]})

    def manifest(self, find: Callable[[str], Any] = str) -> dict[str, Any]:
        """Its `plan` lacks the problems, and none of the user's code is imported without `find`."""
        path, text = self.path / MANIFEST, self.read(MANIFEST)
        if text is None:
            raise PushError(f"{self.path} is not a run folder: it has no {MANIFEST}")
        with blaming(path):
            upgraded = in_this_format(text, json.loads(text)["format"], path)
            require(fields := from_json(upgraded, find=find), _MANIFEST)
            plan = fields["plan"] | {"cells": [Cell(**cell) for cell in fields["plan"]["cells"]]}
            needed = {name: fields[name] for name in ("versions", "instructions", "problems")}
            return needed | {"plan": Plan(problems=[], **plan)}

    def read(self, name: str) -> bytes | None:
        with _explained("read", self.path / name), suppress(FileNotFoundError, NotADirectoryError):
            return (self.path / name).read_bytes()
        return None

    def load(self, name: str) -> Any:
        """What `dumps` stored in a file, or `None` if there is no such file."""
        data = self.read(name)
        return None if data is None else loads(data, self.path / name)

    def lines(self, name: str, read: Callable[[Any], Item], mend: bool = False) -> list[Item]:
        """A file of JSON Lines, without a torn last line. `mend` cuts that from the file too."""
        path, items, end = self.path / name, [], 0
        with _explained("read", path), suppress(FileNotFoundError), open(path, "rb") as file:
            for number, line in enumerate(file, 1):
                if line.endswith(b"\n"):
                    end += len(line)
                    with blaming(f"line {number} of {path}"):
                        items += [read(json.loads(line))] if line.strip() else []
                elif mend:
                    os.truncate(path, end)
        return items

    def write(self, files: Mapping[str, str | bytes]) -> None:
        for name, content in files.items():
            write_bytes(self.path / name, content.encode() if isinstance(content, str) else content)

    def append(self, name: str, line: str) -> None:
        with _explained("write", self.path / name), open(self.path / name, "ab") as file:
            file.write(line.encode())

    def remove(self, name: str) -> None:
        with _explained("remove", self.path / name):
            (self.path / name).unlink(missing_ok=True)

    def _refuse_if_used(self) -> None:
        if (self.path / MANIFEST).exists():
            raise PushError(
                f"{self.path} already holds results; "
                f"go on with `{self.command('resume')}`, or choose another folder"
            )
        names = set(os.listdir(self.path))
        leftovers = {LOCK, PROBLEMS} if LOCK in names else set()  # of a start that was killed
        if any(not fnmatch(name, _DRAFTS) for name in names - leftovers):
            raise PushError(f"{self.path} is not empty; choose a new or an empty folder")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / LOCK, timeout=0)  # the system releases it if we are killed
        with _explained("lock", self.path):
            try:
                lock.acquire()
            except Timeout:
                raise PushError(f"another process is writing to {self.path}") from None
        try:
            for leftover in self.path.glob(_DRAFTS):
                self.remove(leftover.name)
            yield
        finally:
            lock.release()


def _plan_files(plan: Plan, made_by: dict[str, str]) -> dict[str, str | bytes]:
    """The manifest comes last: with it, the folder is whole."""
    named = all(isinstance(problem, str) for problem in plan.problems)
    fields = vars(plan) | {"cells": [vars(cell) for cell in plan.cells]}
    del fields["problems"]
    manifest = {
        "format": FORMAT,
        "versions": made_by,
        "problems": plan.problems if named else None,
        "instructions": plan.instructions(),
        "plan": fields,
    }
    data = {} if named else {PROBLEMS: dumps(plan.problems)}
    return {**data, MANIFEST: json.dumps(pack(manifest), indent=1) + "\n"}


@contextmanager
def _explained(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PushError(f"cannot {action} {path}: {error.strerror or error}") from None
