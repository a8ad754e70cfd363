"""The manifest: a run folder's plan as JSON, with the format and the versions that wrote it."""

import dataclasses
import json
import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import msgspec

from pushgp.core.stored_data import blaming
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.folders.storing import FORMAT, dumps, from_json, in_this_format, pack

MANIFEST = "manifest.json"
PROBLEMS = "problems.npz"


@dataclass(frozen=True)
class Manifest:
    versions: dict[str, str]
    problems: list[str] | None  # Their names, or None if they are stored in `PROBLEMS`.
    instructions: list[str]  # The user's own, as `module:name`.
    plan: StudyPlan  # It lacks the problems.


class _Labels(msgspec.Struct):
    problem: str


class _Settings(msgspec.Struct):
    """The settings that every system has, and that tables rely on."""

    population: int
    generations: int


def versions() -> dict[str, str]:
    """Return the versions of Python and of the libraries that a run's result depends on."""
    libraries = {name: version(name) for name in ("pushgp", "numpy", "numba")}
    return libraries | {"python": platform.python_version()}


def read_manifest(text: bytes, source: object, find: Callable[[str], Any]) -> Manifest:
    """Return a checked manifest. `find` is given the name of each function in it."""
    with blaming(source):
        fields = from_json(in_this_format(text, json.loads(text)["format"], source), find=find)
        fields["plan"]["problems"] = []
        manifest = msgspec.convert(fields, Manifest)
        for cell in manifest.plan.cells:
            msgspec.convert(cell.labels, _Labels)
            msgspec.convert(cell.resolved, _Settings)
        plan = manifest.plan
        if plan.system.endswith("/table-run") != plan.layout.endswith("/table"):
            raise ValueError("its system and its layout do not agree")
        return manifest


def plan_files(plan: StudyPlan, made_with: dict[str, str]) -> dict[str, str | bytes]:
    """Return the files that hold a plan. The manifest comes last, since it makes a folder whole."""
    named = all(isinstance(problem, str) for problem in plan.problems)
    fields = {field.name: getattr(plan, field.name) for field in dataclasses.fields(plan)}
    fields["cells"] = [vars(cell) for cell in plan.cells]
    del fields["problems"]
    manifest = {
        "format": FORMAT,
        "versions": made_with,
        "problems": plan.problems if named else None,
        "instructions": plan.instructions(),
        "plan": fields,
    }
    data = {} if named else {PROBLEMS: dumps(plan.problems)}
    return {**data, MANIFEST: json.dumps(pack(manifest), indent=1) + "\n"}
