"""Tables, saved models, estimators, checkpoints and reports, from Python and as commands."""

import csv
import io
import json
import warnings
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
from threadpoolctl import threadpool_limits

import cgp
import pushgp
from benchmarks.timing import Peers, command, scaling
from pushgp.run import Run
from pushgp.studies.folders.checkpoints import checkpoint_of, restore
from pushgp.studies.folders.folder import Folder
from pushgp.studies.running.batch import RECORDS
from pushgp.tables import read_table

BRIEF = {"generations": 3, "seed": 1, "workers": 1}
BRIEF_FLAGS = [f"--{name}={value}" for name, value in BRIEF.items()]
_DISTINCT = 100_000  # longer files repeat their rows, to be quick to make


def arrays(rows, inputs=9):
    rng = np.random.default_rng(rows)
    x = rng.uniform(-50, 50, (rows, inputs)).round(3)
    return x, (x[:, 0] * x[:, 1] / 9 + x[:, 2] + rng.normal(0, 5, rows)).round(2)


def numbers(rows, inputs=9):
    names = [*(f"x{number}" for number in range(inputs)), "y"]
    return names, np.column_stack(arrays(rows, inputs)).tolist()


def wide(columns):
    return numbers(100, columns - 1)


def words_and_lists(rows):
    rng = np.random.default_rng(rows)
    lists = (values[: values[0] % 12] for values in rng.integers(999, size=(rows, 12)).tolist())
    return ["text", "list", "y"], [[f'"no. {sum(v):x}", he said', v, len(v)] for v in lists]


def table_file(make, rows, suffix="csv"):
    """Its path, in the working folder."""
    path = Path(f"{make.__name__}-{rows}.{suffix}")
    if not path.exists():
        (names, records), head, body = make(min(rows, _DISTINCT)), "", io.StringIO()
        if suffix == "csv":
            head = ",".join(names) + "\n"
            csv.writer(body).writerows(records)
        else:
            body.writelines(json.dumps(dict(zip(names, r, strict=True))) + "\n" for r in records)
        path.write_text(head + body.getvalue() * max(1, rows // _DISTINCT))
    return path


def new_folder():
    return Path(mkdtemp(dir="."))


def tables():
    def reading(make, suffix):
        return lambda size: partial(read_table, table_file(make, size, suffix))

    def writing(rows):
        table = read_table(table_file(numbers, rows))
        return lambda: table.write_csv(io.StringIO(), {"predicted": table.targets[0].values / 7})

    for feature, make, suffix, sizes, unit in (
        ("Read CSV, 10 numbers a row", numbers, "csv", [100, 10_000, 1_000_000], "row"),
        ("Read CSV, quoted text and lists", words_and_lists, "csv", [100, 10_000, 100_000], "row"),
        ("Read CSV, 100 wide rows", wide, "csv", [10, 100, 1000], "column"),
        ("Read JSON Lines, 10 numbers a row", numbers, "jsonl", [100, 10_000, 100_000], "row"),
        ("Read JSON Lines, text and lists", words_and_lists, "jsonl", [100, 10_000], "row"),
    ):
        scaling(feature, "Python", sizes, unit, reading(make, suffix))
    scaling("Write CSV, 11 numbers a row", "Python", [100, 10_000, 100_000], "row", writing)


def models():
    def predicting(model):
        return lambda rows: partial(model.predict, arrays(rows)[0])

    def calling(calls):
        rows = arrays(calls)[0].tolist()
        return lambda: [model(*row) for row in rows]

    def fitting(kind, as_target):
        def prepare(rows):
            x, y = arrays(rows)
            return partial(kind(generations=3, random_state=1).fit, x, as_target(y))

        return prepare

    pushgp.evolve(table_file(numbers, 1000), out=(folder := new_folder()), **BRIEF)
    model, sizes = pushgp.load(folder), [1, 1000, 100_000, 1_000_000]
    scaling("Load a saved model", "Python", [1], "model", lambda _: partial(pushgp.load, folder))
    scaling("Call a model, a row at a time", "Python", [1, 100], "row", calling)
    scaling("A model's predict", "Python", sizes, "row", predicting(model))
    for kind, as_target in (
        (pushgp.PushRegressor, np.asarray),
        (pushgp.PushClassifier, lambda y: y > np.median(y)),
        (cgp.CGPRegressor, np.asarray),
    ):
        prepare, name = fitting(kind, as_target), kind.__name__
        scaling(f"{name}.fit, 3 generations", "estimator", [10, *sizes[1:]], "row", prepare)
        scaling(f"{name}.predict", "estimator", sizes, "row", predicting(prepare(1000)()))

    def predict(rows):
        return command("pushgp", "predict", folder, table_file(numbers, rows))

    def evolve(rows):
        arguments = "pushgp", "evolve", table_file(numbers, rows), *BRIEF_FLAGS, "--out"
        return lambda: command(*arguments, new_folder())()

    scaling("pushgp predict", "command", [100, 1_000_000], "row", predict, False)
    scaling("pushgp evolve TABLE, 3 generations", "command", [100, 100_000], "row", evolve, False)


def folders():
    def begun(population):
        run = Run("sextic", population=population, **BRIEF | {"generations": 1})
        list(run)
        return run

    def writing(population):
        run = begun(population)
        return lambda: Folder(".").write({"checkpoint": checkpoint_of(run)})

    def resuming(population):
        settings = (run := begun(population)).settings.as_dict()
        checkpoint = checkpoint_of(run)
        return lambda: restore(Run("sextic", **settings), checkpoint, "the checkpoint")

    study = pushgp.Study("sextic", {"mutation": ["naive", "fair"]}, {}, {"population": 50}, 5, 1)
    outcome = study.run(workers=1)

    def finished(runs):
        """A study's folder, in which the same ten runs come again and again."""
        folder = Folder(new_folder())
        with folder.created(replace(outcome.plan, runs=runs // 2)):
            lines = (replace(outcome.records[n % 10], number=n).line() for n in range(runs))
            folder.write({RECORDS: "".join(lines)})
        return folder.path

    populations, runs = [100, 1000, 10_000, 100_000], [10, 1000, 10_000]
    scaling("Write a checkpoint", "Python", populations, "individual", writing)
    scaling("Resume from a checkpoint", "Python", populations, "individual", resuming)
    scaling("Report", "Python", runs, "run", lambda n: partial(pushgp.report, finished(n)))
    for name in ("report", "resume"):
        work = command("pushgp", name, finished(10))
        scaling(f"pushgp {name}", "command", [10], "run", lambda _, work=work: work, False)


def starts():
    for arguments in (
        "--help",
        "problems",
        "evolve sextic --population 100 --generations 1",
        "study size-fair --population 10 --runs 1",
        "fairness fair-mutation --tolerance 1",
    ):
        work = command("pushgp", *arguments.split())
        feature = f"Warm start: pushgp {arguments.split()[0]}"
        scaling(feature, "command", [1], "call", lambda _, work=work: work)


@threadpool_limits.wrap(1)
def run(peers: Peers):
    with TemporaryDirectory() as scratch, chdir(scratch), warnings.catch_warnings(action="ignore"):
        for part in (tables, models, folders, starts):
            part()
