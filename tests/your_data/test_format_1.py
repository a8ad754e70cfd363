"""Folders as format 1 wrote them. Every later release must open them, so never make them anew.

The tables' rows follow `area = width*depth + 2`. Each run bred 2 generations, and does not stop
when it is solved.
"""

import json
import shutil
from itertools import product
from pathlib import Path

import pytest

import cgp
import pushgp
from tests.your_data.conftest import call, predicted, written

KEPT = Path(__file__).with_name("format_1")


def copied(name):
    return shutil.copytree(KEPT / name, Path(name))


@pytest.mark.parametrize("name", ["cgp-problem", "cgp-table", "pushgp-table"])
def test_it_opens_and_goes_on_from_its_checkpoint(name, monkeypatch):
    folder = copied(name)
    (before,), log = pushgp.Outcome.read(folder).records, (folder / "log.jsonl").read_text()
    assert (before.summary["solved"], before.summary["generation"]) == (True, 2)
    with monkeypatch.context() as patch:  # so that it cannot start again from its seed
        patch.delattr(pushgp.core.Run, "step")
        assert str(pushgp.resume(folder).program) == before.summary["program"]
    after = json.loads(call("pushgp", "resume", folder, "--generations", 4, "--json").stdout)
    assert (after["seed"], after["solved"], after["generation"]) == (1, True, 4)
    assert after["individuals"] == before.summary["individuals"] // 3 * 5
    lines = (folder / "log.jsonl").read_text().splitlines()
    kept = [json.loads(line) | {"metrics": {}} for line in log.splitlines()]
    assert ([*map(json.loads, lines[:3])], len(lines)) == (kept, 5)


@pytest.mark.parametrize("name", ["cgp-table", "pushgp-table"])
def test_a_tables_folder_predicts_before_and_after_resuming(name):
    folder, table = copied(name), written("new.csv", "depth width", [(10, 3), (0.5, 9)])
    assert predicted(folder, table) == ["predicted_area", "32.0", "6.5"]
    pushgp.resume(folder, generations=4)
    assert predicted(folder, table) == ["predicted_area", "32.0", "6.5"]


def test_a_problems_tree_predicts_and_its_weights_load():
    folder, rows = copied("cgp-problem"), list(product([False, True], repeat=3))
    saved = cgp.parse((folder / "best.txt").read_text(), ["a0", "d0", "d1"])
    learnt = cgp.evolve("3-multiplexer", constraints=folder / "constraints.cgp", generations=0)
    assert learnt.weights == pushgp.resume(folder).weights
    assert learnt.weights["if[0]"] == {"a0": 1}
    for tree in saved, pushgp.resume(folder, generations=4).program:
        assert tree.predict(rows).tolist() == [d1 if a0 else d0 for a0, d0, d1 in rows]


def test_a_comment_above_a_formula_leaves_its_header_alone(tmp_path):
    saved = Path(__file__).parent / "format_1/cgp-table/best.txt"
    (tmp_path / "area.txt").write_text("; my model\n" + saved.read_text())
    assert pushgp.load(tmp_path / "area.txt")(width=3.0, depth=4.0) == 14.0
