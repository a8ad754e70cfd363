"""Folders whose files have been edited, and sealed again where they have checksums."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import pushgp
from push import PushError
from pushgp.studies.folders.storing import dumps, loads

TESTS = Path(__file__).parents[1]
RUN, STUDY = TESTS / "formats/format1/run", TESTS / "formats/format1/study"
TABLE = TESTS / "your_data/format_1/pushgp-table"


def edited(source, name, folder, change):
    path = shutil.copytree(source, folder / "copy") / name
    if path.suffix == ".npz":
        change(fields := loads(path.read_bytes(), path))
        path.write_bytes(dumps(fields))
    else:
        first, *rest = path.read_text().splitlines() if "jsonl" in name else [path.read_text()]
        change(fields := json.loads(first))
        path.write_text("\n".join([json.dumps(fields), *rest, ""]))
    return path.parent


@pytest.mark.parametrize(
    "change",
    [
        lambda state: state.pop("nodes"),
        lambda state: state.update(nodes=np.concatenate([state["nodes"]] * 2)),
        lambda state: state.pop("errors"),
        lambda state: state.update(counterexamples=np.array([5])),
        lambda state: state.update(best_genome="( 1"),
        lambda state: state.update(history=[]),
        lambda state: state["history"][0].update(best_size=10**400),
        lambda state: state["history"][0].update(best_error="low"),
    ],
)
def test_a_checkpoint_of_format_1(tmp_path, change):
    folder = edited(RUN, "checkpoint.npz", tmp_path, lambda fields: change(fields["state"]))
    with pytest.raises(PushError, match=r"checkpoint.npz is damaged.* again from its seed"):
        pushgp.resume(folder, generations=4)


@pytest.mark.parametrize(
    ("part", "name", "change"),
    [
        ("population", "totals", lambda array: array * np.nan),
        ("population", "by_case", lambda array: array[1:]),
        ("population", "sample", lambda array: array + 100),
        ("population", "made_by", lambda array: array + 100),
        ("population", "genomes", lambda stored: stored | {"nodes": stored["nodes"][1:-1]}),
        ("best", "error", lambda error: -1.0),
        ("best", "counterexamples", lambda array: np.array([100])),
    ],
)
def test_a_checkpoint(tmp_path, part, name, change):
    small = {"population": 20, "generations": 1, "downsample_size": 5, "simplification_steps": 0}
    pushgp.evolve("sextic", method="lexicase", seed=1, out=tmp_path / "run", **small)

    def damage(fields):
        fields["state"][part][name] = change(fields["state"][part][name])

    folder = edited(tmp_path / "run", "checkpoint.npz", tmp_path, damage)
    with pytest.raises(PushError, match=r"checkpoint.npz is damaged.* again from its seed"):
        pushgp.resume(folder, generations=4)


def test_a_stored_table_with_a_short_column(tmp_path):
    def shorten(problems):
        column = problems[0].train.inputs[0]
        vars(column)["values"] = column.values[1:]

    with pytest.raises(PushError, match=r"problems.npz is damaged"):
        pushgp.resume(edited(TABLE, "problems.npz", tmp_path, shorten))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("runs.jsonl", lambda r: r.update(number=4), "line 1 of .* has no run 4"),
        (
            "runs.jsonl",
            lambda r: r["summary"].update(size="8"),
            "line 1 of .* `str` .*size",
        ),
        ("runs.jsonl", lambda r: r["curves"]["mean_size"].pop(), "line 1 of .*its curves"),
        (
            "manifest.json",
            lambda m: m["plan"]["cells"][0].pop("labels"),
            "missing .*`labels`",
        ),
        ("manifest.json", lambda m: m["plan"].update(layout="pushgp/run"), "is not a layout"),
        ("manifest.json", lambda m: m["plan"].update(system="cgp/table-run"), "do not agree"),
    ],
)
@pytest.mark.parametrize("use", [pushgp.report, pushgp.resume])
def test_a_studys_text_files(tmp_path, name, change, message, use):
    with pytest.raises(PushError, match=message):
        use(edited(STUDY, name, tmp_path, change))


def test_a_stored_table_whose_dates_are_no_mapping(tmp_path):
    folder = edited(TABLE, "problems.npz", tmp_path, lambda tables: vars(tables[0]).update(dates=3))
    with pytest.raises(PushError, match=r"problems.npz is damaged"):
        pushgp.resume(folder)
