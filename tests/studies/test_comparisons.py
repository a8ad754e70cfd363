"""Comparing rows, against oracles that count every arrangement; and tables and metrics."""

import functools
import itertools
import math
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console
from typer.testing import CliRunner

import cgp
import pushgp
from cgp.cli.app import app as cgp_app
from push import PushError
from pushgp.cli.app import app as pushgp_app
from pushgp.cli.progress import GenerationTable
from pushgp.studies.folders.plan import PlannedRow, StudyPlan
from pushgp.studies.folders.record import Record, curves_of
from pushgp.studies.labels import baseline_labels, label_of
from pushgp.studies.running.pools import Threads
from pushgp.studies.significance import fisher, holm, mann_whitney
from tests.studies.common import fingerprint, json_lines

TINY = {"population": 20, "generations": 2}


def counted_fisher(first, second):
    total = sum(first) + sum(second)
    ways = [math.comb(len(first), k) * math.comb(len(second), total - k) for k in range(total + 1)]
    return sum(way for way in ways if way <= ways[sum(first)]) / sum(ways)


def counted_mann_whitney(first, second):
    values = [*first, *second]
    beaten = [sum(2 * (a > b) + (a == b) for b in values) for a in values]
    sums = [sum(group) for group in itertools.combinations(beaten, len(first))]
    tail = min(sum(each <= sums[0] for each in sums), sum(each >= sums[0] for each in sums))
    return min(1, Fraction(2 * tail, len(sums)))


def closed_bonferroni(p_values):
    """Holm's method is the closure of Bonferroni's over every set of hypotheses."""
    every = range(len(p_values))
    sets = [group for size in every for group in itertools.combinations(every, size + 1)]
    return [
        max(min(1, len(group) * min(p_values[j] for j in group)) for group in sets if i in group)
        for i in every
    ]


@given(*[st.lists(st.booleans(), min_size=2, max_size=40)] * 2)
def test_fishers_test(first, second):
    assert fisher(first, second) == pytest.approx(counted_fisher(first, second))


@settings(max_examples=60)
@given(*[st.lists(st.sampled_from([0, 1, 2.5, 7, 1e12, math.inf]), min_size=2, max_size=6)] * 2)
def test_the_mann_whitney_test(first, second):
    assert mann_whitney(first, second) == pytest.approx(float(counted_mann_whitney(first, second)))


def test_the_mann_whitney_test_on_many_runs():
    first, second = np.random.default_rng(1).integers(0, 9, (2, 30)) + np.array([[0], [1]])
    values = np.concatenate([first, second])
    beaten = np.sign(values[:, None] - values).sum(axis=1)
    shuffled = np.random.default_rng(2).permuted(np.tile(beaten, (40_000, 1)), axis=1)
    share = np.mean(abs(shuffled[:, :30].sum(axis=1)) >= abs(beaten[:30].sum()))
    assert mann_whitney(first, second) == pytest.approx(share, abs=0.01)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_holms_correction(p_values):
    assert holm(p_values) == pytest.approx(closed_bonferroni(p_values))


ERRORS = {
    ("a", "x"): [9, 8, 7, 7, None, 5],
    ("a", "y"): [0, 0, 0, 0, 0, 0],
    ("a", "z"): [0, 0, 3, 8, 1, 2],
    ("b", "x"): [0, 0, 0, 4, 4, 1],
    ("b", "y"): [6, 5, 0, 9, 9, 0],
    ("b", "z"): [1, 1, 1, 1, 1, 1],
}


def made_up_outcome(metrics=lambda run: {}):
    resolved = {"population": 10, "generations": 1, "operators": {"umad": 1}}
    cells = [PlannedRow({"problem": p, "variant": v}, 0, {}, resolved) for p, v in ERRORS]
    records = []
    for number, error in enumerate(itertools.chain(*zip(*ERRORS.values(), strict=True))):
        summary = {"seed": number // 6, "solved": error == 0, "generation": 1, "program": "()"}
        summary |= {"size": number, "train_error": error, "test_error": None, "seconds": 0}
        history = [
            SimpleNamespace(best_error=99, mean_size=3, metrics={}),
            SimpleNamespace(best_error=error, mean_size=4, metrics=metrics(number)),
        ]
        records.append(Record(number, 1, 1 if error == 0 else None, summary, curves_of(history)))
    return pushgp.Outcome(StudyPlan("study", "made up", [], cells, 0, 6), records)


@pytest.mark.parametrize("baseline", [None, "z"])
def test_each_row_is_tested_against_its_problems_baseline(baseline):
    outcome = made_up_outcome().compared_with(baseline)
    table = {(row["problem"], row["variant"]): row for row in outcome.table()}
    others = [key for key in ERRORS if key[1] != (baseline or "x")]
    assert [key for key, row in table.items() if not row["baseline"]] == others
    for figure, oracle, value in (
        ("successes", counted_fisher, lambda error: error == 0),
        ("median_train_error", counted_mann_whitney, lambda e: math.inf if e is None else e),
    ):
        samples = {key: list(map(value, errors)) for key, errors in ERRORS.items()}
        raw = [float(oracle(samples[key], samples[key[0], baseline or "x"])) for key in others]
        assert [table[key][f"{figure}_p_uncorrected"] for key in others] == pytest.approx(raw)
        corrected = closed_bonferroni(raw)
        assert [table[key][f"{figure}_p"] for key in others] == pytest.approx(corrected)
        assert all(f"| {p:.3f} |" in str(outcome) for p in corrected)
        assert f"{figure}_p" in outcome.files()["table.csv"]


def test_only_the_columns_and_notes_that_apply_are_shown():
    shown = str(made_up_outcome())
    assert "Holm" in shown and "effort" in shown
    assert not any(word in shown.lower() for word in ("punt", "replications", "size change"))
    alone = pushgp.Study("sextic", settings=TINY, runs=2, seed=1).run()
    assert "Holm" not in str(alone) and "baseline" not in alone.table()[0]
    assert "punt" in str(alone)


def test_a_metric_has_a_column_a_test_a_plot_and_a_curve():
    outcome = made_up_outcome(lambda run: {"x[0]": float(run)} if run % 6 != 2 else {})
    means = [row["metrics.x[0]"] for row in outcome.table()]
    assert means == [15, 16, None, 18, 19, 20]
    assert outcome.table()[1]["metrics.x[0]_p"] > 0
    plot = outcome.layout.plots[-1]
    np.testing.assert_array_equal(plot.line(outcome.rows[1]), [np.nan, 16])
    frame = pytest.importorskip("pandas").DataFrame(outcome.curves())
    last = frame.query("generation == 1 and problem == 'b'").groupby("variant")["metrics.x[0]"]
    assert (len(frame), last.mean().tolist()) == (72, [18, 19, 20])


def test_a_single_run_shows_its_metrics(capsys):
    table = GenerationTable(Console(), {"generation": lambda generation: generation.number})
    table.add(SimpleNamespace(number=0, metrics={"program-diversity": 0.25}))
    lines = capsys.readouterr().out.splitlines()
    assert [line.split() for line in lines] == [["generation", "program-diversity"], ["0", "0.25"]]
    assert len(lines[0]) == len(lines[1])


def dalex(errors, count, rng, spread=1):
    raise NotImplementedError


ROWS = [
    {"problem": "p", "selection": selection, "umad_rate": rate, "elitism": elitism}
    for selection, rate, elitism in itertools.product(["lexicase", "dalex"], [0.1, 1], [0, 1])
]


@pytest.mark.parametrize(
    ("baseline", "labels"),
    [
        ("Lexicase", {"selection": "lexicase"}),
        (dalex, {"selection": "dalex"}),
        ("mine:dalex", {"selection": "dalex"}),
        (".10", {"umad_rate": 0.1}),
        ("umad-rate=1.0, selection=dalex", {"umad_rate": 1, "selection": "dalex"}),
        ({"selection": dalex, "elitism": 0}, {"selection": "dalex", "elitism": 0}),
    ],
)
def test_ways_to_name_a_baseline(baseline, labels):
    assert baseline_labels(baseline, ROWS) == labels


@pytest.mark.parametrize(
    ("baseline", "message"),
    [
        ("1", "could mean"),
        ("fair", "matches no row"),
        ("", "no row"),
        ("problem=p", "own baseline"),
    ],
)
def test_a_baseline_that_names_no_one_row_is_refused(baseline, message):
    with pytest.raises(PushError, match=message):
        baseline_labels(baseline, ROWS)


@pytest.mark.parametrize("own", [{"selection": dalex}, {"metrics": ("median-error", dalex)}])
def test_runs_that_call_a_users_function_go_one_at_a_time(own):
    plan = pushgp.Study("sextic").plan()
    assert Threads(plan, 4).runs_at_once(30) == 4
    cell = replace(plan.cells[0], resolved=plan.cells[0].resolved | own)
    assert Threads(replace(plan, cells=[cell]), 4).runs_at_once(30) == 1
    assert label_of(functools.partial(dalex, spread=3)) == "dalex(spread=3)"


@pytest.mark.parametrize(("system", "app"), [(pushgp, pushgp_app), (cgp, cgp_app)])
def test_a_study_of_tables(tmp_path, monkeypatch, system, app):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{x * x % 7}.5,{x}.25,{x % 5}.5\n" for x in range(40))
    (tmp_path / "t.csv").write_text("y,a,b\n" + rows)
    (tmp_path / "s.toml").write_text(
        'problems = ["t.csv", {table = "t.csv", name = "other", target = "b"}]\n'
        'target = "y"\nruns = 2\nseed = 1\npopulation = 20\ngenerations = 2\nbaseline = 2\n'
        "[vary]\nmax_size = [40, 60]\n"
    )
    arguments = "study s.toml --baseline max_size=60 --json --out out".split()
    table = json_lines(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert [row["baseline"] for row in table] == [False, True] * 2
    assert 0 < table[0]["test_error_p"] <= 1
    for row, target in zip(table[::2], "yb", strict=True):
        runs = [system.evolve("t.csv", target=target, max_size=40, seed=s, **TINY) for s in (1, 2)]
        assert row["test_error"] == pytest.approx(np.mean([run.test_error for run in runs]))
    study = system.Study.from_toml("s.toml").changed(baseline=60, generations=3)
    longer = study.run()
    (tmp_path / "t.csv").unlink()
    resumed = pushgp.resume("out", generations=3)
    assert (fingerprint(resumed), resumed.table()) == (fingerprint(longer), longer.table())


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (pushgp.Study(["sextic", "t.csv"]), "not both"),
        (cgp.Study("sextic", settings={"target": "y"}), "target goes with a table"),
        (cgp.Study([{"table": "t.csv", "targte": "y"}]), "did you mean 'target'"),
        (pushgp.Study([{"target": "y"}]), "needs its path"),
        (pushgp.Study("missing.csv"), "missing.csv"),
    ],
)
def test_a_bad_study_of_tables_is_refused(study, message):
    with pytest.raises(PushError, match=message):
        study.plan()
