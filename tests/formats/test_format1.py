"""Files in format 1 must keep opening. Never make them again: a new format gets a new folder."""

import shutil
from pathlib import Path

import pytest

import push
import pushgp
from push.repl import session_file

STORED = Path(__file__).parent / "format1"
SQUARE_PLUS = "( IN1 INTEGER.* INTEGER.DUP ( IN1 ) INTEGER.SWAP INTEGER.+ )"  # x^2 + x
CASES = [([x], x**3 + x + 7) for x in range(5)]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def test_a_program():
    saved = push.load(STORED / "program.push")
    assert (saved.program.dialect, saved.extras) == ("push3", {"by": "Ada"})
    assert [saved.run([x]).stacks["integer"] for x in (9, 12)] == [[81], [100]]


def test_a_session():
    state = session_file.loads((STORED / "session.push").read_text())
    assert (state.stacks["float"], state.stacks["boolean"]) == ([2.5], [True])
    assert list(map(str, state.stacks["code"])) == ["( 1 X )"]
    assert push.run("( SQUARE IN1 )", state=state).stacks["integer"] == [49, 6]


def test_a_lone_run(stored):
    folder = stored / "run"
    assert SQUARE_PLUS in pushgp.report(folder).read_text(encoding="utf-8")
    assert push.load(folder / "best.push").run([5]).stacks["integer"][-1] == 30
    result = pushgp.resume(folder)
    assert (str(result.program), result.generation) == (SQUARE_PLUS, 2)
    assert result.train_error == sum(y - (x * x + x) for [x], y in CASES)
    assert result.seconds == 0.026242810997246124  # so it was restored, not made again
    longer = pushgp.resume(folder, generations=6)
    assert (longer.history[:3], len(longer.history)) == (result.history, 7)
    assert longer.train_error <= result.train_error


def test_a_study_with_three_runs_finished_and_one_under_way(stored):
    folder = stored / "study"
    before = pushgp.Outcome.read(folder)
    rows = [(row["mutation"], row["runs"], row["successes"]) for row in before.table()]
    assert rows == [("fair", 2, 0), ("naive", 1, 0)]
    assert [(r.summary["seed"], r.summary["size"]) for r in before.records] == [
        (1, 8),
        (1, 8),
        (2, 18),
    ]
    assert "(type * nth (type) append =)" in pushgp.report(folder).read_text(encoding="utf-8")
    after = pushgp.resume(folder)
    assert [r.summary for r in after.records[:3]] == [r.summary for r in before.records]
    assert [r.summary["generation"] for r in after.records] == [3] * 4
