"""A folder of every kind that format 1 had. Never make them again: a new format gets new folders.

`expected.json` has what each held and predicted when it was written. Every run has a population
of 12 and a limit of 2 generations.
"""

import json
import shutil
from pathlib import Path

import pytest

import cgp
import push
import pushgp
from push.plumbing.importing import import_module
from pushgp.studies import plots

KINDS = Path(__file__).parent / "format1/kinds"
EXPECTED = json.loads((KINDS / "expected.json").read_text())


@pytest.fixture
def own_code():
    return import_module(str(KINDS / "own_code.py"))


@pytest.fixture(params=EXPECTED)
def folder(request, tmp_path, own_code):
    return shutil.copytree(KINDS / request.param, tmp_path / request.param)


def runs_in(folder):
    summaries = [record.summary for record in pushgp.Outcome.read(folder).records]
    return [[each["seed"], each["generation"], each["train_error"]] for each in summaries]


def check_predictions(folder, own_code):
    expected = EXPECTED[folder.name]
    match expected["kind"]:
        case "study":
            return
        case "model":
            model = pushgp.load(folder)
            answers = [model(*row) for row in expected["rows"]]
        case "program":
            saved = push.load(folder / "best.push")
            assert [saved.run(row).stacks["integer"] for row in expected["rows"]] == (
                expected["answers"]
            )
            return
        case "tree":
            text = (folder / "best.txt").read_text()
            functions = [own_code.halfway] if "halfway" in text else ()
            # This file has no header to say that its `/`, `sqrt` and `log` are protected.
            tree = cgp.from_format_1(cgp.parse(text, expected["names"], functions))
            answers = tree.predict(expected["rows"])
    close = [pytest.approx(a, rel=1e-12) if type(a) is float else a for a in expected["answers"]]
    assert list(answers) == close


def test_it_opens_and_predicts_the_same(folder, own_code):
    assert runs_in(folder) == EXPECTED[folder.name]["runs"]
    check_predictions(folder, own_code)


def test_it_resumes_goes_further_and_reports(folder, own_code, monkeypatch):
    before = pushgp.Outcome.read(folder)
    alone = before.plan.kind == "run"
    log = (folder / "log.jsonl").read_text().splitlines() if alone else []

    pushgp.resume(folder)
    assert [run[:2] for run in runs_in(folder)] == [r[:2] for r in EXPECTED[folder.name]["runs"]]
    check_predictions(folder, own_code)

    pushgp.resume(folder, generations=4)
    after = pushgp.Outcome.read(folder)
    assert len(after.records) == len(before.records)
    assert all(record.limit == 4 or record.summary["solved"] for record in after.records)
    if alone and "ace" not in folder.name:  # ACE starts again, as longer runs teach other weights.
        longer = (folder / "log.jsonl").read_text().splitlines()
        assert len(longer) == 5 or after.records[0].summary["solved"]
        for old, new in zip(log, longer, strict=False):
            assert json.loads(old).items() <= json.loads(new).items()

    # Drawing is slow and is tested elsewhere, so this only works out each line.
    monkeypatch.setattr(plots, "draw", lambda plot, rows: str([plot.line(row) for row in rows]))
    assert before.plan.name in pushgp.report(folder).read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", ["cgp-ace-table"], indirect=True)
def test_a_resumed_ace_experiment_predicts_the_same(folder):
    expected = EXPECTED[folder.name]
    assert pushgp.resume(folder).predict(expected["rows"]) == pytest.approx(expected["answers"])
