"""Run folders, study files and saved models, damaged as bytes and as structures.

An input is a line that names a sample folder and one of its files, then that file's new contents.
Archives are also taken apart and sealed again, so that the damage lies behind good checksums.
"""

import io
import json
import shutil
import tempfile
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np

import cgp
import pushgp
from push import PushError
from pushgp.cli.driver import Driver
from pushgp.studies import plots
from pushgp.studies.folders.checkpoints import checkpoint_of
from pushgp.studies.folders.folder import Folder
from tests.fuzzing.mutation import mutate

WORDS = [
    *"run runs study in1 in9 float vector_float string exact lexicase plushy ( population".split(),
    *("cgp/run", "pushgp/run", "pushgp/table-run"),
    *("pushgp/layout/table", "cgp/layout/standard", "pushgp/data/column"),
]
VALUES = [
    *(None, True, 0, 1, -1, 2, 7, 10**9, 2**63, 10**400, 0.5, -1e308, "", "\ud800", [], {}, [[]]),
    *({"$float": "nan"}, {"$array": 0}, {"$tuple": [1]}, {"$char": "ab"}, [1, 2], {"a": 1}),
]
STUDY = """problems = ["sextic", "even-3-parity"]
runs = 2
seed = 1
population = 8
operators = {fair-mutation = 3, reproduction = 1}
[vary]
max_size = [20, 30]
[variants.small]
tournament_size = 2
"""
_PUSH1 = {"atoms": "in1 + * dup 1..3", "dialect": "push1"}
SCRATCH = tempfile.TemporaryDirectory()
ROOT = Path(SCRATCH.name)


def _make_samples():
    """Few atoms, so that little has to be compiled."""
    small = {"population": 12, "generations": 2, "seed": 1, "workers": 1}
    cases, push1 = [([x], x**3 + 7) for x in range(30)], small | _PUSH1
    numbers, words = ROOT / "numbers.csv", ROOT / "words.csv"
    numbers.write_text("a,b,y\n" + "".join(f"{x},{x % 7}.5,{x * x % 11}.25\n" for x in range(40)))
    words.write_text("s,v,y\n" + "".join(f"w{x},[{x} 1],{x * 7}w\n" for x in range(40)))
    pushgp.evolve(cases, out=ROOT / "tree", **push1)
    informed = {"method": "lexicase", "downsample": "informed", "simplification_steps": 5}
    pushgp.evolve(cases, out=ROOT / "plushy", **push1, **informed)
    pushgp.evolve(numbers, out=ROOT / "noisy", atoms="in1 in2 float_add float_mult", **small)
    exact = {"atoms": "in1 in2 string_concat", "simplification_steps": 5}
    pushgp.evolve(words, out=ROOT / "exact", **small, **exact)
    cgp.evolve("6-multiplexer", out=ROOT / "cgp", adapt="ams", **small)
    cgp.evolve(numbers, out=ROOT / "formula", functions="+ *", **small)
    study = pushgp.Study("sextic", {"mutation": ["fair", "naive"]}, {}, push1, runs=2)
    run = study.run(ROOT / "study").plan.start(3, 1)
    next(iter(run))
    records = sorted((ROOT / "study/runs.jsonl").read_text().splitlines(keepends=True))
    unfinished = {"runs.jsonl": "".join(records[:3]), "checkpoint-3.npz": checkpoint_of(run)}
    Folder(ROOT / "study").write(unfinished | {"study.toml": STUDY})
    unread = ".lock", "checksums.json", "constraints.cgp", "table.csv", "table.md", "runs.csv"
    return {
        f"{path.parent.name}/{path.name}": path.read_bytes()
        for path in sorted(ROOT.glob("*/*"))
        if path.name not in unread
    }


SAMPLES = _make_samples()
WEIGHTS = [3 if name.endswith(("npz", "toml", "runs.jsonl")) else 1 for name in SAMPLES]


def generate(rng):
    (name,) = rng.choices(list(SAMPLES), WEIGHTS)
    data, chance = SAMPLES[name], rng.random()
    if chance < 0.03:
        data = rng.choice([v for k, v in SAMPLES.items() if Path(k).suffix == Path(name).suffix])
    elif name.endswith("npz") and chance < 0.9:
        data = _resealed(rng, data)
    elif name.endswith("manifest.json") and chance < 0.7:
        data = _edited_json(rng, data)
    elif name.endswith(("result.json", "jsonl")) and chance < 0.7:
        lines = data.splitlines()
        lines[at] = _edited_json(rng, lines[at := rng.randrange(len(lines))])
        data = b"\n".join([*lines, b""])
    else:
        data = mutate(rng, data, WORDS)
    return name.encode() + b"\n" + data


def _edited_json(rng, text):
    return json.dumps(_edited(rng, json.loads(text))).encode()


def _edited(rng, value):
    """With one part, at any depth, replaced, removed or repeated."""
    if not isinstance(value, list | dict) or not value or rng.random() < 0.1:
        if isinstance(value, str) and rng.random() < 0.5:
            return mutate(rng, value.encode(), WORDS).decode(errors="ignore")
        return rng.choice(VALUES if rng.random() < 0.8 else WORDS)
    keys = list(value if isinstance(value, dict) else range(len(value)))
    (key,) = rng.choices(keys, [len(str(value[key])) ** 0.4 + 1 for key in keys])
    if (chance := rng.random()) < 0.06:
        del value[key]
    elif chance < 0.1:
        value[key] = value[rng.choice(keys)]
    else:
        value[key] = _edited(rng, value[key])
    return value


def _resealed(rng, data):
    members, file = dict(np.load(io.BytesIO(data))), io.BytesIO()
    name = "json" if rng.random() < 0.5 else rng.choice(list(members))
    if name == "json":
        members[name] = np.frombuffer(_edited_json(rng, members[name].tobytes()), np.uint8)
    else:
        members[name] = _edited_array(rng, members[name], list(members.values()))
    np.savez(file, **members)
    return file.getvalue()


def _edited_array(rng, array, others):
    flat = array.reshape(-1)
    numbers = flat[rng.choice(flat.dtype.names)] if flat.dtype.names else flat
    if len(numbers) and rng.random() < 0.6:
        new = rng.choice([0, 1, 2, 3, -1, 40, 10**6, 2**31 - 1, np.nan, -np.inf, 1e308])
        with np.errstate(all="ignore"):
            numbers[rng.randrange(len(numbers))] = np.array(new).astype(numbers.dtype)
        return flat.reshape(array.shape)
    rows = np.atleast_1d(array)
    others = [*others, flat, rows[1:], rows[:0], rows[..., :1], rows.T, np.concatenate([rows] * 9)]
    with np.errstate(all="ignore"):
        return rng.choice([*others, *map(numbers.astype, ("f4", "i1", "u8", ">i8", "U3", "?"))])


def check(data):
    name, _, contents = data.partition(b"\n")
    path, folder = Path(name.decode()), ROOT / "damaged"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / path.parent, folder)
    (folder / path.name).write_bytes(contents)
    screen = io.StringIO()
    with redirect_stdout(screen), redirect_stderr(screen), warnings.catch_warnings(action="ignore"):
        if path.suffix == ".toml":
            pushgp.Study.from_toml(folder / path.name).plan()
        elif path.stem == "best":
            _predict(pushgp.load(folder))
        else:
            if path.suffix != ".npz":
                with suppress(PushError):
                    _report(folder, drawn=len(data) % 40 == 0)
            _resume(folder)


def _predict(model):
    values = {"string": "w", "integer": 3, "float": 0.5, "boolean": True}
    answer = model(*(values.get(kind, []) for kind in model.inputs.values()))
    ((name, text),) = model.files().items()
    (ROOT / name).write_text(text, encoding="utf-8")
    again = pushgp.load(ROOT / name)
    assert (again.inputs, again.targets) == (model.inputs, model.targets)
    assert repr(again(*(values.get(kind, []) for kind in model.inputs.values()))) == repr(answer)


def _report(folder, drawn):
    """Drawing takes a hundred times as long as the rest, so mostly only the lines are made."""

    def undrawn(plot, rows):
        return str([plot.line(row) for row in rows])

    with patch.object(plots, "draw", plots.draw if drawn else undrawn):
        pushgp.report(folder)


def _resume(folder):
    """A plan that now asks for much work is no fault, and is left alone."""
    plan = Folder(folder).manifest().plan
    asked = [plan.total, *(value for cell in plan.cells for value in cell.settings.values())]
    if not any(isinstance(value, int | float) and value > 100 for value in asked):
        Driver(folder).resume(generations=4, workers=1)


for _name, _contents in SAMPLES.items():  # each sample must pass, which also compiles what it needs
    with suppress(*[PushError] * _name.startswith(("tree/best", "plushy/best", "cgp/best"))):
        check(_name.encode() + b"\n" + _contents)
