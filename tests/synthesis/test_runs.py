import dataclasses
import json
import signal
import subprocess

import numpy as np
import pytest

import push
import pushgp
from push.dialects.atoms import Atoms
from pushgp import Problem
from pushgp.evaluation.evaluator import Evaluator
from pushgp.problems import problem_named
from pushgp.problems.psb2 import DECLARATIONS
from pushgp.studies.folders.storing import dumps, loads

from ..processes import environment

X = np.arange(-50, 50)
CUBIC = Problem(X, X**3 + 7 * X**2 + 5)
SMALL = {"method": "lexicase", "population": 100, "generations": 7, "max_size": 40, "seed": 1}
SMALL |= {"simplification_steps": 100}
MIXES = {
    "preset": {},
    "all cases": {"downsample": "none"},
    "informed": {"downsample": "informed", "informed_interval": 3, "informed_rate": 0.1},
    "epsilon": {"selection": "epsilon-lexicase"},
    "fair operators": {"crossover": "fair", "mutation": "fair"},
    "tournament": {"selection": "tournament"},
    "umad on trees": {"operators": "umad=1,fair-crossover=1"},
    "rand": {"extra_atoms": "INTEGER.RAND EXEC.DUP"},
}


def outcome(run):
    list(run)
    return dataclasses.replace(run.result(), seconds=0), run.programs()


def total_error(result, inputs, outputs, program=None):
    rows = np.array(inputs).reshape(len(outputs), -1)
    answers = push.run_cases(program or result.program, rows, **result.options)[0]
    return np.abs(answers - outputs).astype(float).filled(1e12).sum()


@pytest.mark.parametrize("mix", MIXES.values(), ids=MIXES)
def test_a_run_repeats_on_any_workers_from_its_settings_and_from_its_state(mix):
    settings = SMALL | mix | {"population": 1500}
    whole = pushgp.Run(CUBIC, **settings, workers=1)
    wanted = outcome(whole)
    assert outcome(pushgp.Run(CUBIC, **whole.settings.as_dict() | {"workers": 3})) == wanted
    first, second = (
        pushgp.Run(CUBIC, **settings | {"generations": 4}),
        pushgp.Run(CUBIC, **settings),
    )
    outcome(first)
    second.restore(loads(dumps(first.state()), "the state"))
    assert outcome(second) == wanted


def test_the_parts_mix():
    def resolved(**given):
        settings = pushgp.Run(CUBIC, **given).settings
        mix = {name: round(weight, 2) for name, weight in settings.mix.items() if weight}
        return settings.selection, settings.downsample_size, settings.genome, mix

    paper = {"fair-crossover": 0.45, "fair-mutation": 0.45, "reproduction": 0.1}
    assert resolved() == ("tournament", None, "tree", paper)
    assert resolved(method="lexicase") == ("lexicase", 25, "plushy", {"umad": 1})
    assert resolved(method="lexicase", **MIXES["fair operators"]) == ("lexicase", 25, "tree", paper)
    assert resolved(downsample_rate=0.1, operators="umad=1")[:3] == ("tournament", 10, "plushy")


def test_each_error_is_the_programs_own():
    run = pushgp.Run(CUBIC, **SMALL, downsample="none")
    for _ in run:
        errors = [total_error(run.result(), X, CUBIC.outputs, p) for p in run.programs()]
        assert run.population.total_errors.tolist() == pytest.approx(errors)


@pytest.mark.parametrize("rows", [200, 50_000])
def test_passing_a_sample_is_not_solving(rows):
    x = np.arange(rows)
    y = x + (x == rows - 3)
    run = pushgp.Run(Problem(x, y), **SMALL, atoms="IN1 INTEGER.+", downsample_size=5)
    assert all(generation.best_error > 0 for generation in run)
    assert run.population.total_errors.min() == 0
    assert (run.result().solved, run.result().train_error) == (False, 1)


def test_a_large_table_is_run_in_full_only_for_the_result(monkeypatch):
    x = np.random.default_rng(0).integers(-99, 99, 300_000)
    y = x * x + np.random.default_rng(1).integers(0, 9, len(x))
    run, sizes = pushgp.Run(Problem(x, y), **SMALL, downsample="informed", downsample_size=50), []
    score = Evaluator.score

    def noting(self, programs, cases, *rest):
        sizes.append(len(x if cases is None else cases))
        return score(self, programs, cases, *rest)

    monkeypatch.setattr(Evaluator, "score", noting)
    next(generation for generation in run if generation.number == 7)
    assert max(sizes) == 4096
    assert run.result().train_error == pytest.approx(total_error(run.result(), x, y))


@pytest.mark.parametrize("genome", ["plushy", "tree"])
def test_simplifying_keeps_each_answer(genome):
    settings = SMALL | {"genome": genome, "max_size": 200, "simplification_steps": 1000}
    run = pushgp.Run(CUBIC, **settings)
    result, _ = outcome(run)
    before, after = push.run_cases([run.best.program, result.program], X[:, None], **result.options)
    assert np.abs(before - CUBIC.outputs).tolist() == np.abs(after - CUBIC.outputs).tolist()
    assert result.size < run.best.program.size * 0.75


def test_the_test_cases_only_score_the_result():
    cases, settings = [(x, x) for x in range(9)], SMALL | {"atoms": "IN1 INTEGER.+"}
    result = pushgp.evolve(cases, test=[(20, 20), (30, 33)], **settings)
    assert (result.solved, result.test_error, result.success) == (True, 3, False)
    assert result.program == pushgp.evolve(cases, **settings).program


def test_strings_from_examples():
    cases = [(word, word[::-1] + word) for word in ("a", "push", "", "lexicase", "no way")]
    result = pushgp.evolve(cases, method="lexicase", max_size=20, seed=1)
    assert result.run(["stack"]).stacks["string"][-1] == "kcatsstack"


def test_a_stored_problem_keeps_its_types():
    problem = Problem([(push.Char("a"), [], 1)], [("a", [1.5])]).with_test(
        [(["b", [2], 3], ("", []))]
    )
    stored = loads(dumps(problem), "the problem")
    assert stored.input_stacks == problem.input_stacks == stored.test.input_stacks
    assert [t.output for t in stored.test.targets] == [t.output for t in problem.targets]


@pytest.mark.parametrize("name", DECLARATIONS)
def test_the_protocol(name):
    run = pushgp.Run(name, seed=1)
    settings, problem = run.settings, run.problem
    assert (problem.rows, problem.test.rows) == (200, 2000)
    assert problem.inputs.tolist() != problem_named(name).inputs.tolist()
    assert settings.population * settings.downsample_size * (settings.generations + 1) == 6e7
    atoms = Atoms(settings.atoms, "clojush")
    weights = dict(zip(atoms.texts, np.array(atoms.weights) / sum(atoms.weights), strict=True))
    inputs = [f"in{n + 1}" for n in range(problem.input_count)]
    words = [t for t in weights if t in atoms.instructions or t.startswith("output_")]
    assert sum(map(weights.get, inputs)) == pytest.approx(0.15, abs=1e-3)
    assert sum(map(weights.get, words)) == pytest.approx(0.8, abs=1e-3)


def test_the_budget_holds_at_any_rate():
    def generations(**given):
        return pushgp.Run("fuel-cost", **given).settings.generations + 1

    assert generations(downsample="none") == 300
    assert generations(downsample_rate=0.05) == 6000
    assert generations(downsample="informed", downsample_rate=0.05) == 60_000_000 // 10_200
    assert generations(generations=2000) == 2001


def test_ctrl_c_stops_simplification():
    arguments = "pushgp evolve sextic --json --method lexicase --generations 2 --population 50"
    with subprocess.Popen(
        [*arguments.split(), "--seed", "1", "--simplification-steps", "1000000000"],
        env=environment(),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        next(line for line in process.stderr if line.split()[:1] == ["2"])
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        process.send_signal(signal.SIGINT)
        printed, complaints = process.communicate(timeout=60)
    assert process.returncode == 130, complaints
    assert json.loads(printed)["generation"] == 2
