import dataclasses
import io
import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import push
import pushgp
from push import PushError
from pushgp.studies.folders.folder import Folder
from pushgp.studies.folders.storing import dumps, loads
from tests.processes import command
from tests.studies.common import SMALL, contents, fingerprint, json_lines, timeless

CASES = [(x, x**3 + 7 * x + 31) for x in range(8)]
STUDY = pushgp.Study(["sextic"], {"mutation": ["fair", "naive"]}, settings=SMALL, runs=2, seed=1)


def squared_error(answer, wanted):
    return (answer * 1.0 - wanted) ** 2


def prune(program, rng):
    return program.subtree(int(rng.integers(program.size)))


@pytest.fixture
def run(tmp_path):
    pushgp.evolve("sextic", seed=1, out=tmp_path / "run", **SMALL)
    return tmp_path / "run"


@pytest.fixture
def study(tmp_path):
    STUDY.run(tmp_path / "study")
    return tmp_path / "study"


def refused(folder, message, **options):
    before = contents(folder)
    with pytest.raises(PushError, match=message):
        pushgp.resume(folder, **options)
    assert contents(folder) == before


def test_what_a_run_folder_holds(run):
    result = pushgp.evolve("sextic", seed=1, **SMALL)
    manifest = json.loads((run / "manifest.json").read_text())
    assert (manifest["format"], manifest["plan"]["seed"]) == (2, 1)
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["plan"]["cells"][0]["resolved"]["tournament_size"] == 7
    log = json_lines((run / "log.jsonl").read_text())
    assert log == [*map(dataclasses.asdict, result.history)]
    best = push.load(run / "best.push")
    assert best.program == result.program and best.run([3]).stacks == result.run([3]).stacks


def test_an_extended_run_is_the_longer_run_with_the_users_cases_and_functions(tmp_path):
    given = {"cases": CASES, "error": squared_error, "seed": 2, "population": 100}
    given["operators"] = {prune: 1, "fair-crossover": 3}
    pushgp.evolve(generations=2, out=tmp_path, **given)
    longer = pushgp.evolve(generations=6, **given)
    flags = "--json", "--import", __name__
    printed = command("pushgp", "resume", tmp_path, "--generations", 6, *flags).stdout
    assert timeless(json.loads(printed)) == timeless(longer.summary())
    assert pushgp.resume(tmp_path).history == longer.history  # the new limit was stored
    refused(tmp_path, "at least 6", generations=5)


def test_an_extended_study_is_the_longer_study(study):
    longer = fingerprint(STUDY.changed(generations=12).run())
    assert fingerprint(pushgp.resume(study, generations=12)) == longer
    assert fingerprint(pushgp.Outcome.read(study)) == longer


def test_a_scripts_own_instruction_is_found_again(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import push, pushgp\n"
        "@push.instruction(python=True)\n"
        "def thrice(a: int) -> int:\n"
        "    return 3 * a\n"
        "if __name__ == '__main__':\n"
        "    cases, given = [(x, 3 * x) for x in range(5)], {'population': 30, 'seed': 1}\n"
        "    pushgp.evolve(cases, atoms='thrice:2 in1', out='run', **given)\n"
        "    assert pushgp.resume('run').solved\n"
        "    pushgp.evolve(cases, atoms=[thrice, 'in1'], out='again', **given)\n"
        "    assert pushgp.resume('again').solved\n"
    )
    assert command("python", "mine.py", cwd=tmp_path).returncode == 0
    resumed = command("pushgp", "resume", "run", "--import", "mine", cwd=tmp_path)
    assert "thrice" in resumed.stdout.lower()
    refused(tmp_path / "run", "needs 'mine:thrice'.*--import mine")
    assert pushgp.report(tmp_path / "run").exists()  # which imports nothing of the user's


@pytest.mark.parametrize(
    "given",
    [{"error": lambda answer, wanted: 0}, {"operators": {lambda program, rng: program: 1}}],
)
def test_what_cannot_be_stored_is_refused_first(tmp_path, given):
    with pytest.raises(PushError, match="cannot store the function <lambda>"):
        pushgp.evolve(CASES, out=tmp_path / "run", **SMALL, **given)
    assert not (tmp_path / "run").exists()


def test_nothing_is_overwritten(run, tmp_path):
    before = contents(run)
    for place, message in (
        (run, "already holds"),
        (tmp_path, "not empty"),
        (run / "log.jsonl", "cannot make"),
    ):
        with pytest.raises(PushError, match=message):
            pushgp.evolve("sextic", out=place, **SMALL)
        with pytest.raises(PushError, match=message):
            STUDY.run(place)
    assert contents(run) == before and [path.name for path in tmp_path.iterdir()] == ["run"]


def test_one_process_writes_at_a_time(run):
    with Folder(run).reopened():
        done = command("pushgp", "resume", run)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: another process is writing to {run}.")


def test_a_damaged_checkpoint_is_refused_and_can_be_done_without(run):
    whole, expected = (run / "checkpoint.npz").read_bytes(), pushgp.resume(run).history
    flipped = whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]
    for damaged in (b"", whole[:10], whole[: len(whole) // 2], whole[:-1], flipped):
        (run / "checkpoint.npz").write_bytes(damaged)
        refused(run, r"checkpoint.npz is damaged or cut short", generations=20)
    (run / "checkpoint.npz").unlink()
    assert pushgp.resume(run).history == expected


def test_newer_formats_are_refused(run):
    with np.load(run / "checkpoint.npz") as archive:
        arrays = dict(archive)
    np.savez(run / "checkpoint.npz", **arrays | {"format": 3})
    refused(run, "checkpoint.npz is in format 3, from a newer pushgp")
    (run / "manifest.json").write_text('{"format": 3}')
    refused(run, "manifest.json is in format 3, from a newer pushgp")


def test_another_runs_checkpoint_is_refused(run, tmp_path):
    pushgp.evolve("sextic", seed=1, population=50, generations=1, out=tmp_path / "other")
    shutil.copy(tmp_path / "other/checkpoint.npz", run)
    refused(run, "whose population is 50, not 150")


@pytest.mark.parametrize("system", ["os:system", "pushgp.run:Run", "cgp/os"])
def test_only_our_own_systems_are_imported(run, system):
    manifest = run / "manifest.json"
    manifest.write_text(manifest.read_text().replace("pushgp/run", system))
    refused(run, "is not part of pushgp")


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 1}', '{"format": 1, "plan": {"cells": []}}']
)
def test_a_damaged_manifest_is_refused(run, text):
    (run / "manifest.json").write_text(text)
    refused(run, "manifest.json is damaged")


def test_a_torn_last_record_is_made_again_but_other_damage_is_refused(study):
    expected, records = fingerprint(pushgp.Outcome.read(study)), study / "runs.jsonl"
    records.write_bytes(records.read_bytes()[:-40])
    assert len(pushgp.Outcome.read(study).records) == 3
    assert fingerprint(pushgp.resume(study)) == fingerprint(pushgp.Outcome.read(study)) == expected
    (study / "checkpoint-9.npz").write_bytes(b"PK")
    refused(study, "checkpoint-9.npz is damaged")
    records.write_bytes(records.read_bytes()[5:])
    refused(study, r"line 1 of .*runs.jsonl is damaged")


_keys = st.text(max_size=3) | st.sampled_from(["$array", "$function"]) | st.integers()
_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: (
        st.tuples(inner) | st.lists(inner, max_size=3) | st.dictionaries(_keys, inner, max_size=3)
    ),
)


@given(_values)
def test_stored_values_come_back(value):
    assert loads(dumps(value), "it") == value


def test_arrays_come_back_without_pickles():
    ragged = np.fromiter([[1, 2], "a", [3]], object)
    data = dumps([ragged, np.eye(2, dtype=np.int8)])
    first, second = loads(data, "it")
    assert first.tolist() == ragged.tolist()
    assert second.dtype == np.int8 and second.tolist() == [[1, 0], [0, 1]]
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        assert all(array.dtype != object for array in archive.values())


def test_another_systems_folder_is_served_too(tmp_path):
    start = "cgp evolve 6-multiplexer --population 50 --seed 1 --json --generations".split()
    command(*start, 2, "--out", tmp_path)
    resumed = command("pushgp", "resume", tmp_path, "--generations", 4, "--json").stdout
    assert timeless(json.loads(resumed)) == timeless(json.loads(command(*start, 4).stdout))
    assert "6-multiplexer" in pushgp.report(tmp_path).read_text()


@pytest.mark.parametrize(
    "cases",
    [
        [((1, 2.5, True), 3), ((2, 0.5, False), 4)],
        [(push.Char("a"), push.Char("b")), (push.Char("c"), push.Char("d"))],
        [(("a", [1.5]), (1, 2)), (("", []), (3, 4))],
        [(([1, 2],), [1, 2]), (([3, 4],), [3, 4])],
        [("007", ("x", [True])), ("\0", ("", []))],
    ],
)
def test_cases_keep_their_types_when_stored(cases):
    def described(problem):
        targets = [(t.output, t.stack, t.values.tolist()) for t in problem.targets]
        return problem.input_stacks, repr(np.asarray(problem.inputs, object).tolist()), targets

    problem = pushgp.Problem.from_cases(cases).with_test(cases)
    raw, stored = loads(dumps([cases, problem]), "it")
    for copy in (pushgp.Problem.from_cases(raw), stored, stored.test):
        assert described(copy) == described(problem)
