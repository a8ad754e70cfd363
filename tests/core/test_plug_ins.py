"""Users' own selection, sampling, errors and representations, and what happens when they go
wrong.
"""

import json
import runpy

import numpy as np
import pytest

import cgp
import pushgp
from push import PushError
from pushgp import operators
from pushgp.core import selection
from tests.core.systems import SMALL, X, Y, every_system, finished
from tests.processes import ROOT, command

FAULT = {}


def flaky_selection(errors, count, rng):
    return FAULT["selection"](errors, count) if FAULT else selection.tournament(errors, count, rng)


@every_system
@pytest.mark.parametrize("name", selection.SELECTIONS)
def test_a_users_selection_is_served_as_a_built_in_one_is(system, name):
    def own(errors, count, rng):
        assert errors.shape == (60, len(X) if "lexicase" in name else 1)
        chosen = selection.SELECTIONS[name](errors, count, rng)
        errors[:] = -1  # It has a copy, so this does no harm.
        return list(chosen)

    own = own if "lexicase" in name else selection.by_total(own)
    assert system.evolve(selection=own).history == system.evolve(selection=name).history
    assert system.run(selection=selection.SELECTIONS[name]).settings.selection == name


def test_a_fixed_epsilon():
    errors, rng = np.array([[0.0], [1.0], [3.0], [50.0]]), np.random.default_rng(0)
    for epsilon, passing in (0, {0}), (1, {0, 1}), (10, {0, 1, 2}):
        assert set(selection.epsilon_lexicase(errors, 200, rng, epsilon=epsilon)) == passing
    run = pushgp.Run("sextic", selection="epsilon-lexicase", epsilon=0, **SMALL)
    assert finished(run).history == pushgp.evolve("sextic", selection="lexicase", **SMALL).history
    with pytest.raises(PushError, match="epsilon goes with epsilon-lexicase"):
        pushgp.Run("sextic", epsilon=1)


@every_system
def test_a_users_sampler_picks_the_cases(system):
    def in_turn(run, count, rng):
        return (np.arange(count) + count * len(run.history)) % run.case_count

    run = system.run(downsample=in_turn, downsample_size=5)
    assert [run.population.cases[0] for _ in run] == [0, 5, 10, 15, 20]
    result = run.result()
    assert result.train_error == pytest.approx(system.errors(run, result.program).sum())


def test_a_built_in_operator_is_the_same_as_a_function_or_by_name():
    given = {"atoms": "in1 integer_add exec_dup", "dialect": "clojush", "umad_rate": 0.3, **SMALL}
    by_name = pushgp.evolve("sextic", operators={"umad": 1}, **given)
    for function in operators.umad, "pushgp.operators:umad":
        assert pushgp.evolve("sextic", operators={function: 1}, **given).history == by_name.history


def test_trees_take_a_test_set_and_users_errors():
    problem = cgp.Problem(X, Y, "x")
    result = cgp.evolve(problem, test=[(20, 0), (30, 1)], **SMALL)
    assert result.test_error == pytest.approx(abs(result.predict([20, 30]) - [0, 1]).sum())
    result = cgp.evolve(problem, error=lambda answer, wanted: abs(answer - wanted) ** 0.5, **SMALL)
    assert result.train_error == pytest.approx((abs(result.predict(X) - Y) ** 0.5).sum())
    result = cgp.evolve(
        problem, error=lambda tree: [abs(tree.size - 5), 1], selection="lexicase", **SMALL
    )
    assert (result.size, result.train_error) == (5, 1)


@pytest.mark.parametrize("error", ["absolute", "squared", "scaled"])
def test_down_sampled_trees_report_their_error_on_all_the_cases(error):
    x = np.random.default_rng(0).uniform(1, 2, 6000)
    result = cgp.evolve(cgp.Problem(x, np.sin(x), error=error), downsample_size=9, **SMALL)
    misses = abs(result.predict(x) - np.sin(x))
    assert result.train_error == pytest.approx(
        misses.sum() if error == "absolute" else np.mean(misses**2)
    )
    assert result.history[-1].best_error >= 0.8 * result.train_error


def fails(*arguments):
    return 1 / 0


def gives(value):
    def wrong(*arguments):
        return value

    return wrong


@every_system
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"selection": fails}, "selection fails failed: ZeroDivisionError"),
        ({"selection": gives([0, 1])}, r"selection wrong gave an array of shape \(2,\), where 120"),
        ({"selection": gives(None)}, "selection wrong gave None"),
        ({"selection": gives([60] * 120)}, "selection wrong gave the index 60, which is out of"),
        ({"selection": gives([-1] * 120)}, "selection wrong gave the index -1"),
        ({"selection": gives([0.5] * 120)}, "selection wrong gave values of type float64"),
        ({"downsample": fails}, "downsample fails failed: ZeroDivisionError"),
        ({"downsample": gives([30])}, "downsample wrong gave the index 30"),
        ({"downsample": gives([])}, "downsample wrong gave an array of shape"),
        ({"metrics": fails}, "metric fails failed"),
        ({"metrics": gives("high")}, "metric wrong gave 'high'"),
        ({"metrics": [gives(1), gives(2)]}, "two metrics have the same name"),
        ({"callback": fails}, "callback fails failed"),
        ({"selection": 3}, "must be a name, a function or module:name"),
        ({"elitism": 60}, "must be below the population"),
        ({"initial": [3]}, "is text or a"),
        ({"max_seconds": -1}, "max_seconds must be a number"),
    ],
)
def test_a_fault_names_its_function(system, settings, message):
    with pytest.raises(PushError, match=message):
        system.evolve(**settings)


@every_system
@pytest.mark.parametrize(
    ("errors", "message"),
    [
        ([1] * 59, r"the shape must be \(60,\)"),
        (np.ones((60, 2, 2)), "the shape must be"),
        ([-1] * 60, "not negative"),
        (["1"] * 60, "must be numbers"),
        ([[1]] * 59 + [[1, 2]], "rows of one length"),
    ],
)
def test_wrong_errors_are_refused_and_can_be_told_again(system, errors, message):
    run = system.run()
    with pytest.raises(PushError, match=r"call ask\(\) first"):
        run.tell(errors)
    run.ask()
    with pytest.raises(PushError, match=message):
        run.tell(errors)
    assert run.tell([np.nan] * 59 + [2]).best_error == 2


@every_system
def test_a_folder_resumes_after_a_users_function_has_failed(system, tmp_path, monkeypatch):
    system.evolve(selection=flaky_selection, generations=2, out=tmp_path)
    monkeypatch.setitem(FAULT, "selection", fails)
    with pytest.raises(PushError, match="selection flaky_selection failed"):
        pushgp.resume(tmp_path, generations=4)
    FAULT.clear()
    assert pushgp.resume(tmp_path).history == system.evolve(selection=flaky_selection).history


def test_a_folder_keeps_what_a_callback_changed_and_takes_more_time(tmp_path):
    def shrink(run):
        run.update(population=20, problem=pushgp.Problem(X, X * X, name="other"))

    first = pushgp.evolve(
        pushgp.Problem(X, Y), callback=shrink, out=tmp_path, **SMALL | {"max_seconds": 0}
    )
    assert first.generation == pushgp.resume(tmp_path).generation == 0
    longer = pushgp.resume(tmp_path, max_seconds=100)
    assert (longer.generation, longer.individuals) == (4, 60 + 4 * 20)


MINE = """
def truncation(errors, count, rng):
    return rng.choice(errors.sum(axis=1).argsort(kind="stable")[:5], count)

def first_cases(run, count, rng):
    return range(count)

def largest(population):
    return population.sizes.max()
"""


@pytest.mark.parametrize(("name", "seed"), [("pushgp", "(dup *)"), ("cgp", "x*x")])
def test_commands_and_study_files_take_plug_ins(tmp_path, name, seed):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "seed.txt").write_text(f"; my seed\n{seed}\n")
    flags = "--selection mine:truncation --downsample mine:first_cases --downsample-size 4 --seed 1"
    flags += (
        " --metrics mine:largest --metrics median-error --population 30 --generations 2 --elitism 1"
    )
    done = command(
        name,
        "evolve",
        "sextic",
        *flags.split(),
        "--initial",
        "seed.txt",
        "--out",
        "run",
        cwd=tmp_path,
    )
    assert done.returncode == 0 and "median-error" in done.stderr, done.stderr
    (tmp_path / "seed.txt").unlink()
    assert "--import" in command(name, "resume", "run", "--generations", 3, cwd=tmp_path).stderr
    assert (
        command(
            name, "resume", "run", "--generations", 3, "--import", "mine", cwd=tmp_path
        ).returncode
        == 0
    )
    log = [json.loads(line) for line in (tmp_path / "run/log.jsonl").read_text().splitlines()]
    assert [line["metrics"]["largest"] for line in log] == [line["largest_size"] for line in log]
    assert len(log) == 4

    (tmp_path / "mine.toml").write_text(
        f'problems = ["sextic"]\nruns = 2\npopulation = 20\ngenerations = 2\ninitial = ["{seed}"]\n'
        'metrics = ["mine:largest"]\n[vary]\nselection = ["lexicase", "mine:truncation"]\n'
    )
    done = command(name, "study", "mine.toml", "--json", cwd=tmp_path)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["selection"] for row in rows] == ["lexicase", "truncation"], done.stderr
    assert all(any("largest" in key and row[key] for key in row) for row in rows)


@pytest.mark.parametrize(
    ("name", "text", "simpler"),
    [("pushgp", "(dup n1 * (true))", "(dup *)"), ("cgp", "x*x + (x - x)", "x*x")],
)
def test_the_simplify_command(tmp_path, name, text, simpler):
    (tmp_path / "program.txt").write_text(text)
    done = command(name, "simplify", tmp_path / "program.txt", "sextic")
    assert done.stdout.strip() == simpler, done.stderr


@pytest.mark.parametrize("package", [pushgp, cgp])
def test_a_run_on_a_table_takes_the_same_keywords(package, tmp_path):
    def halve(run):
        seen.append(len(run.population))
        run.update(population=20)

    seen, table = [], ROOT / "examples/rentals.csv"
    given = SMALL | {"generations": 40, "metrics": "median-error", "lineage": True, "elitism": 1}
    result = package.evolve(table, callback=halve, out=tmp_path, **given)
    assert seen == [60] + [20] * 40 and "median-error" in result.table()[-1]
    assert result.lineage[0].generation == 0
    resumed = pushgp.resume(tmp_path)
    assert (resumed.program, resumed.lineage) == (result.program, result.lineage)


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        ("dalex", "p, successes"),
        *(
            (name, "Solved: True")
            for name in "ancestry islands novelty counterexamples adaptive_umad bit_strings".split()
        ),
    ],
)
def test_an_example_runs(example, printed, tmp_path, monkeypatch, capsys):
    path = ROOT / "examples" / f"{example}.py"
    assert len(path.read_text().splitlines()) <= 40
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    runpy.run_path(str(path), run_name="__main__")
    assert printed in capsys.readouterr().out
    assert (tmp_path / "dalex.png").exists() == (example == "dalex")
