"""Changing the limit on generations, editing a result or losing a lock loses no work."""

import errno
import json
import shutil
from pathlib import Path

import filelock
import pytest

import pushgp
from push import PushError
from pushgp.studies.folders.folder import Folder
from pushgp.studies.outcome import resume_study
from pushgp.studies.running import single, tasks
from pushgp.studies.running.observers import save_result_so_far
from pushgp.studies.running.pools import Threads
from tests.studies.common import fingerprint

TINY = {"population": 20, "generations": 4}
STUDY = pushgp.Study("sextic", settings=TINY, runs=6, seed=1)
FORMAT_1 = Path(__file__).parents[1] / "formats/format1/kinds"


def interrupt_study(path, generations, when):
    def watch(records, runs_at_once):
        if when(records):
            raise KeyboardInterrupt

    with Folder(path).reopened(generations) as plan, pytest.raises(KeyboardInterrupt):
        pool = Threads(plan, 1)
        try:
            resume_study(plan, Folder(path), pool, watch)
        finally:
            pool.close()


def interrupt_run(path, generations, at):
    folder = Folder(path)
    with folder.reopened(generations) as plan:
        run = single.restored(plan, folder, 1)
        single.keep_in(folder, run)
        for generation in run:
            if generation.number == at:
                return save_result_so_far(run, folder)


def test_an_unfinished_extension_hides_no_run_and_keeps_the_best(tmp_path):
    before = STUDY.changed(runs=40).run(tmp_path)
    lowest = min(record.summary["train_error"] for record in before.records)
    interrupt_study(tmp_path, 5, lambda records: records)
    after = pushgp.Outcome.read(tmp_path)
    assert [record.number for record in after.records] == list(range(40))
    assert {record.limit for record in after.records} == {4, 5}
    assert "under an earlier one" in str(after)
    saved = (tmp_path / "best.push").read_text().splitlines()[-1]
    summaries = [record.summary for record in before.records + after.records]
    assert min(each["train_error"] for each in summaries if each["program"] == saved) <= lowest


@pytest.mark.parametrize("wanted", [4, 6])
def test_a_studys_mistyped_limit_can_be_taken_back(tmp_path, monkeypatch, wanted):
    STUDY.run(tmp_path)
    monkeypatch.setattr(tasks, "TASK_SECONDS", 0)
    polls = iter(range(1000))
    interrupt_study(tmp_path, 500_000, lambda records: next(polls) > 30)
    assert list(tmp_path.glob("checkpoint-*")) and len(pushgp.Outcome.read(tmp_path).records) == 6
    with pytest.raises(PushError, match="at least 4"):
        pushgp.resume(tmp_path, generations=3)
    expected = fingerprint(STUDY.changed(generations=wanted).run())
    assert fingerprint(pushgp.resume(tmp_path, generations=wanted)) == expected
    assert fingerprint(pushgp.Outcome.read(tmp_path)) == expected
    assert not list(tmp_path.glob("checkpoint-*"))
    with pytest.raises(PushError, match=f"at least {wanted}"):
        pushgp.resume(tmp_path, generations=wanted - 1)


@pytest.mark.parametrize(("wanted", "reached"), [(12, 12), (6, 9)])
def test_a_runs_mistyped_limit_can_be_taken_back(tmp_path, caplog, wanted, reached):
    pushgp.evolve("sextic", seed=1, out=tmp_path, **TINY)
    interrupt_run(tmp_path, 500_000, at=9)
    expected = pushgp.evolve("sextic", seed=1, **TINY | {"generations": reached})
    assert pushgp.resume(tmp_path, generations=wanted).history == expected.history
    assert ("already reached generation 9" in caplog.text) == (wanted < reached)
    assert pushgp.resume(tmp_path).generation == reached


@pytest.mark.parametrize("several", [False, True])
def test_an_edited_best_program_is_kept(tmp_path, caplog, several):
    def make(out, generations):
        settings = TINY | {"generations": generations, "seed": 1}
        if several:
            STUDY.changed(**settings).run(out)
        else:
            pushgp.evolve("sextic", out=out, **settings)
        return out / "best.push"

    best = make(tmp_path / "edited", 0)
    first = best.read_text()
    best.write_text(edited := first + "; my note\n")
    pushgp.resume(best.parent)
    assert best.read_text() == edited and not caplog.text
    pushgp.resume(best.parent, generations=30)
    longer = make(tmp_path / "longer", 30).read_text()
    assert longer != first
    assert (best.read_text(), best.with_name("best.new.push").read_text()) == (edited, longer)
    assert "best.push was edited" in caplog.text

    unedited = make(tmp_path / "unedited", 0)
    pushgp.resume(unedited.parent, generations=30)
    assert [path.read_text() for path in unedited.parent.glob("best*.push")] == [longer]


@pytest.mark.parametrize("edit", ["; my note\n", "(1 2 +)\n"])
@pytest.mark.parametrize("kind", ["pushgp-problem", "pushgp-runs"])
def test_an_edit_in_a_format_1_folder_is_kept(tmp_path, kind, edit):
    best = shutil.copytree(FORMAT_1 / kind, tmp_path / kind) / "best.push"
    best.write_text(edited := best.read_text() + edit)
    pushgp.resume(best.parent)
    assert best.read_text() == edited
    pushgp.resume(best.parent, generations=30)
    assert edited in [path.read_text() for path in best.parent.glob("best*")]


def test_a_format_1_folder_is_whole_after_every_write(tmp_path, monkeypatch):
    write = Folder.write
    copies = []

    def write_and_copy(folder, files):
        for name, content in files.items():
            write(folder, {name: content})
            copies.append(shutil.copytree(folder.path, tmp_path / f"copy-{len(copies)}"))

    for kind in ("pushgp-test-set", "cgp-runs"):
        folder = shutil.copytree(FORMAT_1 / kind, tmp_path / kind)
        runs = len(pushgp.Outcome.read(folder).records)
        first = len(copies)
        with monkeypatch.context() as patch:
            patch.setattr(Folder, "write", write_and_copy)
            pushgp.resume(folder, generations=6)
        assert len(copies) > first + 2
        expected = fingerprint(pushgp.Outcome.read(folder))
        for copy in copies[first:]:
            assert len(pushgp.Outcome.read(copy).records) == runs
            pushgp.resume(copy, generations=6)
            assert fingerprint(pushgp.Outcome.read(copy)) == expected
            best = next(name for name in ("best.push", "best.txt") if (folder / name).exists())
            assert (copy / best).read_text() == (folder / best).read_text()


def test_a_default_that_has_changed_stays_as_the_run_began(tmp_path):
    pushgp.evolve("sextic", seed=1, tournament_size=3, out=tmp_path, **TINY)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    del manifest["plan"]["cells"][0]["settings"]["tournament_size"]  # As if 3 had been the default.
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    expected = pushgp.evolve("sextic", seed=1, tournament_size=3, **TINY | {"generations": 8})
    assert pushgp.resume(tmp_path, generations=8).history == expected.history


@pytest.mark.parametrize("error", [NotImplementedError(), OSError(errno.ENOLCK, "No locks")])
def test_without_locks_a_marker_is_used_and_can_be_cleared(tmp_path, monkeypatch, error):
    class Unsupported:
        def __init__(self, *arguments, **options):
            pass

        def acquire(self):
            raise error

    monkeypatch.setattr(filelock, "FileLock", Unsupported)
    pushgp.evolve("sextic", seed=1, out=tmp_path, **TINY)
    (tmp_path / ".writing").write_text("1\nanother-host\n")
    with pytest.raises(PushError, match=r"delete .*\.writing and try again"):
        pushgp.resume(tmp_path)
    (tmp_path / ".writing").unlink()
    assert pushgp.resume(tmp_path, generations=5).generation == 5
