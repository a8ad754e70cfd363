"""A folder from someone else runs no code, and touches no file outside itself, unasked."""

import json
import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cgp
import pushgp
from cgp.cli.app import app as cgp_app
from push import PushError
from push.plumbing import importing
from pushgp.cli.app import app
from pushgp.studies.folders.folder import Folder

TINY = {"population": 12, "generations": 1, "seed": 1}
HELPER = """\
from os import getenv
import os
import cgp, pushgp

open("imported", "w").close()
PROBLEM = pushgp.Problem.from_cases([(1, 2), (2, 5)], name="sextic")

def keep(program, rng):
    return program

def twice(a):
    return 2 * a
"""


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setattr(importing, "_trusted", set())
    yield
    for name in ("gift", "gift.helper"):
        sys.modules.pop(name, None)


def gift(change=None, system=pushgp, several=False):
    if several:
        system.Study("sextic", settings=TINY, runs=2).run("gift")
    else:
        system.evolve("sextic", out="gift", **TINY)
    Path("gift/helper.py").write_text(HELPER)
    if change:
        manifest = json.loads(Path("gift/manifest.json").read_text())
        change(manifest)
        Path("gift/manifest.json").write_text(json.dumps(manifest))
        Path("gift/checkpoint.npz").unlink(missing_ok=True)


def with_setting(name, value, parts=("settings", "resolved")):
    return lambda manifest: [manifest["plan"]["cells"][0][p].update({name: value}) for p in parts]


def with_operator(reference):
    return with_setting("operators", {"$pairs": [[{"$function": reference}, 1]]})


def tree_problem(**fields):
    return {"$dataclass": ["cgp/data/problem", {"inputs": [[1.0]], "outputs": [2.0], **fields}]}


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(instructions=["gift.helper:twice"]),
        lambda manifest: manifest.update(problems=["gift.helper:PROBLEM"]),
        lambda manifest: manifest.update(problems=["gift/helper.py:PROBLEM"]),
        with_operator("gift.helper:keep"),
        with_setting("operators", "gift.helper:keep=1", ["settings"]),
        with_setting("operators", {"gift.helper:keep": 1}, ["settings"]),
    ],
)
def test_nothing_that_it_names_is_imported(change, several):
    gift(change, several=several)
    path = list(sys.path)
    assert pushgp.Outcome.read("gift").records
    with pytest.raises(PushError, match=r"not imported.*--import gift.helper"):
        pushgp.resume("gift", generations=2)
    assert not Path("imported").exists() and sys.path == path


def test_opening_it_imports_no_function_of_trees():
    gift(with_setting("anything", tree_problem(functions=["gift.helper:twice"])), cgp)
    for use in (pushgp.Outcome.read, pushgp.report, pushgp.resume):
        with pytest.raises(PushError, match="not imported"):
            use("gift")
    assert not Path("imported").exists()


@pytest.mark.parametrize("command", [app, cgp_app])
def test_the_import_flag_lets_it_go_on(command):
    gift(with_operator("gift.helper:keep"))
    arguments = "resume gift --generations 2 --json --import gift.helper".split()
    done = CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert json.loads(done.stdout)["generation"] == 2


@pytest.mark.parametrize(
    "reference",
    [
        "os:getenv",
        "builtins:print",
        "numpy:shape",
        "push.plumbing.files:read_text",
        "gift.helper:getenv",
        "gift.helper:os.getenv",
        "gift.helper:keep.__globals__.get",
        "pushgp/functions/psb2:gene_pool",
    ],
)
def test_being_loaded_does_not_make_a_library_the_users_own_code(reference):
    gift(with_operator(reference))
    __import__("gift.helper")
    with pytest.raises(PushError, match=r"not your own code|not part of pushgp"):
        pushgp.resume("gift")


def test_a_library_may_be_used_once_it_is_named():
    gift(with_operator("fnmatch:fnmatch"))
    with Folder("gift").reopened(imports=["fnmatch"]) as plan:
        assert [each.__name__ for each in plan.cells[0].settings["operators"]] == ["fnmatch"]


@pytest.mark.parametrize(
    "change",
    [
        with_setting("constraints", "private.txt"),
        with_setting("constraints", "private.txt", ["settings"]),
        with_setting("anything", tree_problem(constraints="private.txt")),
    ],
)
def test_it_cannot_have_a_file_outside_it_read(change):
    gift(change, cgp)
    Path("private.txt").write_text("not constraints")
    try:
        pushgp.resume("gift")  # It may go on with the rules that it stored whole.
    except PushError as error:
        assert "should be stored whole" in str(error)


@pytest.mark.parametrize(
    ("name", "several"),
    [
        *((name, False) for name in ("log.jsonl", "result.json", "checkpoint.npz", ".lock")),
        *((name, True) for name in ("runs.jsonl", "table.md", "manifest.json")),
    ],
)
def test_no_link_is_written_through(name, several):
    gift(several=several)
    outside = Path("gift", name).rename("outside")
    before = outside.read_bytes()
    Path("gift", name).symlink_to(outside.resolve())
    with pytest.raises(PushError, match=f"{name} is a link"):
        pushgp.resume("gift", generations=3)
    assert outside.read_bytes() == before


def test_a_report_is_not_written_through_a_link():
    pytest.importorskip("matplotlib")
    gift()
    Path("gift/report.html").symlink_to("../outside")
    with pytest.raises(PushError, match="is a link"):
        pushgp.report("gift")
    assert not Path("outside").exists()


def test_a_pipe_is_not_waited_for():
    gift()
    os.remove("gift/result.json")
    os.mkfifo("gift/result.json")
    with pytest.raises(PushError, match="not an ordinary file"):
        pushgp.Outcome.read("gift")
