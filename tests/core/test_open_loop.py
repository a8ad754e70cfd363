"""Ask and tell, the view of a generation, seeds, migrants and changes during a run."""

import dataclasses

import numpy as np
import pytest

import cgp
import push
import pushgp
from push import PushError
from pushgp.studies.folders.storing import dumps, loads
from tests.core.systems import SMALL, X, Y, every_system, finished

METHODS = [{}, {"selection": "lexicase"}, {"downsample_size": 8, "elitism": 2}]


@every_system
@pytest.mark.parametrize("method", METHODS, ids=str)
def test_a_generation_shows_what_running_its_programs_gives(system, method):
    run, kept = system.run(**method), []
    for _ in run:
        kept.append(run.population)
    for now in kept:  # They are read last, so later generations must not have overwritten them.
        assert len(now.cases) == method.get("downsample_size", len(X))
        for index, program in enumerate(now.programs):
            answers = system.answers(run, program)[now.cases]
            np.testing.assert_array_equal(now.outputs[index].filled(np.nan), answers)
            assert now.errors[index] == pytest.approx(system.errors(run, program, now.cases))
        assert now.total_errors == pytest.approx(now.errors.sum(axis=1))


@every_system
def test_parents_are_those_that_the_children_came_from(system):
    def first(receiver, donor, rng):
        return receiver

    def second(receiver, donor, rng):
        return donor

    run = system.run(
        operators={first: 1, second: 1, "reproduction": 1}, crossover=None, mutation=None
    )
    run.step()
    before = run.population
    assert (before.parents == -1).all()
    run.step()
    now = run.population
    assert set(now.operators) == {"first", "second", "reproduction"}
    for child, (mother, father), operator in zip(
        now.genomes, now.parents, now.operators, strict=True
    ):
        assert child == before.genomes[father if operator == "second" else mother]
        assert (father == -1) == (operator == "reproduction")


@every_system
@pytest.mark.parametrize("method", [*METHODS, {"downsample": "informed"}], ids=str)
def test_ask_score_and_tell_make_the_same_run_as_iterating(system, method):
    own = system.run(**method)
    while not own.finished:
        programs = own.ask()
        assert own.ask() == programs
        own.tell(own.score(programs))
    assert own.history == finished(system.run(**method)).history


def test_the_errors_of_boolean_trees_behave_as_an_array():
    run, built_in = (cgp.Run("6-multiplexer", **SMALL) for _ in range(2))
    while not run.finished:
        run.tell(run.score(run.ask()))
    assert run.history == finished(built_in).history
    programs = run.ask()
    errors = run.score(programs)
    wanted = np.array(
        [tree.predict(run.problem.inputs) != run.problem.outputs for tree in programs]
    )
    assert errors.shape == wanted.shape and (errors == wanted).all()
    errors += 1
    errors[0] = 0
    assert run.tell(errors).best_error == 0
    assert run.population.total_errors[1:].tolist() == (wanted.sum(axis=1)[1:] + 64).tolist()


@every_system
def test_told_errors_drive_selection_and_the_result(system):
    run = system.run(generations=8, simplification_steps=50)
    while not run.finished:
        run.tell([abs(program.size - 9) + 0.5 for program in run.ask()])
    assert (run.result().size, run.result().train_error, run.result().solved) == (9, 0.5, False)
    assert np.median(abs(run.population.sizes - 9)) <= 2


@every_system
def test_errors_that_were_changed_in_place_are_used(system):
    run = system.run()
    errors = run.score(run.ask())
    errors[7] = 0
    assert run.tell(errors).best_error == 0 and run.best.index == 7


def test_a_run_needs_no_problem_if_it_is_told_its_errors():
    runs = (
        pushgp.Run(atoms="1 +", dialect="push1", **SMALL),
        cgp.Run(cgp.Problem(names="a b"), **SMALL),
    )
    for run in runs:
        assert run.tell([program.size for program in run.ask()]).best_error == run.best.size
        with pytest.raises(PushError, match="no problem to score"):
            run.step()


@every_system
def test_seeds_start_in_generation_0(system):
    run = system.run(initial=[system.square, system.solution], stop_when_solved=True)
    result = finished(run).result()
    assert (result.solved, result.generation, run.best.operator) == (True, 0, "initial")
    assert run.population.errors[0] == pytest.approx(abs(X * X - Y))
    assert (
        run.population.programs[2:] == finished(system.run(generations=0)).population.programs[2:]
    )


@pytest.mark.parametrize(
    ("seed", "program"),
    [
        ("(exec_if (1 exec_dup (2)) (3) 4)", None),
        ("(exec_if () (in1) exec_k (1) ())", None),
        ("exec_if 1 close 2", "(exec_if (1) (2))"),
        ("(exec_if 1 2 3)", "(exec_if (1) (2) 3)"),
        ("(1 (2 (exec_if)) 3)", "(1 2 exec_if () () 3)"),
    ],
)
def test_a_seed_becomes_the_plushy_genome_that_spells_it(seed, program):
    run = pushgp.Run("sextic", method="lexicase", dialect="clojush", initial=seed, population=2)
    assert str(run.ask()[0]) == (program or seed)
    again = pushgp.Run("sextic", **run.settings.as_dict())
    assert again.ask() == run.ask()


def test_seeds_choose_the_dialect_and_are_refused_in_another():
    problem = pushgp.Problem(X, Y)
    assert pushgp.Run(problem, initial=["(in1 float_dup)"]).settings.dialect == "clojush"
    for seed in "(in1 float_dup)", "(dup *)", push.parse("(dup *)"):
        with pytest.raises(PushError, match="the run's dialect is push3"):
            pushgp.Run(problem, dialect="push3", initial=[seed])


def test_seeds_and_children_obey_the_types():
    with pytest.raises(PushError, match="does not obey the constraints"):
        cgp.Run("kinematics", initial=["s + v"])
    assert cgp.evolve("kinematics", initial=["s + v*t + a*t*t/2"], population=5).solved

    def hoist(tree, rng):
        return tree.subtree(rng.integers(tree.size))

    run = finished(cgp.Run("kinematics", operators={hoist: 1}, **SMALL))
    assert run.history[1].punts > 0
    for tree in run.programs():  # A length doubles when the unit of length is halved.
        one, two = (tree.predict([[unit * 3, unit * 5, unit * 7, 2]])[0] for unit in (1, 2))
        assert two == pytest.approx(2 * one, nan_ok=True)


@every_system
def test_the_elite_is_copied_unchanged(system):
    run, last = system.run(elitism=3, selection="proportionate"), None
    for _ in run:
        now = run.population
        if last:
            best = np.argsort(last.total_errors, kind="stable")[:3]
            assert (
                now.genomes[:3] == last.genomes[best]
                and now.parents[:3, 0].tolist() == best.tolist()
            )
            assert now.total_errors[:3].tolist() == last.total_errors[best].tolist()
        last = now


@every_system
@pytest.mark.parametrize("method", METHODS, ids=str)
def test_migrants_are_scored_and_can_be_selected(system, method):
    home, away = finished(system.run(**method)), finished(system.run(seed=2))
    migrants = [away.population.genomes[0], away.population.programs[1], system.solution]
    home.replace([5, 2, 9], migrants)
    now = home.population
    assert now.programs[[5, 2]] == away.population.programs[:2]
    for index in 5, 2, 9, 0:
        assert now.errors[index] == pytest.approx(
            system.errors(home, now.programs[index], now.cases)
        )
    assert home.result().solved
    home.step()
    assert 9 in home.population.parents


@every_system
def test_migrants_need_errors_where_the_errors_were_told(system):
    run = system.run()
    run.tell(np.full(len(run.ask()), 3))
    with pytest.raises(PushError, match="the migrants' errors too"):
        run.replace([0], [system.square])
    run.replace([0], [system.square], errors=[1])
    assert run.best.error == 1 and run.population.total_errors[:2].tolist() == [1, 3]


@every_system
@pytest.mark.parametrize("method", METHODS, ids=str)
def test_a_new_problem_scores_everything_again(system, method):
    run = system.run(initial=[system.solution, system.square], stop_when_solved=True, **method)
    run.step()
    assert run.finished
    run.update(problem=system.problem(X * X + 1))
    assert not run.finished and 0 < run.result().train_error <= len(X)
    now = run.population
    assert now.errors[0] == pytest.approx(abs(Y - X * X - 1)[now.cases])
    result = finished(run).result()
    wanted = system.errors(run, result.program, outputs=X * X + 1).sum()
    assert result.train_error == pytest.approx(wanted)


@every_system
def test_settings_change_and_survive_a_checkpoint(system):
    whole, resumed = system.run(lineage=True), system.run(lineage=True)
    whole.step()
    whole.update(population=25, selection="lexicase", operators="fair-mutation", downsample_size=6)
    assert list(whole.step().operators) == ["fair-mutation"]
    assert whole.population.errors.shape == (25, 6)
    resumed.restore(loads(dumps(whole.state()), "the state"))
    one, other = (
        dataclasses.replace(finished(run).result(), seconds=0) for run in (whole, resumed)
    )
    assert one == other and one.individuals == 60 + 4 * 25


@every_system
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed cannot change"),
        ({"max_size": 2}, "max_size"),
        ({"elitsm": 1}, "did you mean"),
    ],
)
def test_a_refused_change_leaves_the_run_as_it_was(system, change, message):
    run = system.run()
    run.step()
    with pytest.raises(PushError, match=message):
        run.update(**change)
    with pytest.raises(AttributeError, match=r"run.update\(problem="):
        run.problem = system.problem(X)
    assert finished(run).history == finished(system.run()).history


def test_a_new_limit_changes_the_errors_of_the_best_so_far():
    run = pushgp.Run(pushgp.Problem(X, X * X), initial="(in1 in1 float_mult)", population=1)
    assert run.step().best_error == 0
    run.update(step_limit=2)
    assert not run.result().solved


@pytest.mark.parametrize(
    "make", [pushgp.Run, lambda error, **k: cgp.Run(cgp.Problem(names="a", error=error), **k)]
)
def test_the_results_error_is_its_error_now(make):
    wanted = [3]
    run = make(lambda program: abs(program.size - wanted[0]), **SMALL | {"generations": 20})
    for generation in run:
        if generation.number == 10:
            assert run.result().solved
            wanted[0] = 7
            assert run.result().train_error == 4
    assert run.result().train_error == abs(run.result().size - 7) == run.best.error


@every_system
def test_lineage_holds_exactly_the_ancestors(system):
    run = system.run(lineage=True, generations=40)
    kept = [run.population for _ in run]
    wanted, indices = [], {run.best.index}
    for number in range(run.best.generation, -1, -1):
        wanted = [
            (number, index, kept[number].genomes[index]) for index in sorted(indices)
        ] + wanted
        indices = set(kept[number].parents[list(indices)].ravel()) - {-1}
    assert len(wanted) > 2
    assert [(each.generation, each.index, each.genome) for each in run.result().lineage] == wanted
    assert run.history == finished(system.run(generations=40)).history


@every_system
def test_metrics_are_what_their_names_say(system):
    run = system.run(metrics=["error-diversity program-diversity", "median-error", len])
    for generation in run:
        now = run.population
        assert generation.metrics == {
            "error-diversity": len({tuple(row) for row in now.errors.tolist()}) / 60,
            "program-diversity": len(set(now.programs)) / 60,
            "median-error": np.median(now.total_errors),
            "len": 60,
        }
    assert run.result().table()[-1]["len"] == 60


@every_system
def test_a_time_budget_gives_a_generation_that_repeats_the_run(system):
    timed = system.evolve(max_seconds=0.05, generations=None)
    assert timed.seconds >= 0.05
    assert system.evolve(generations=timed.generation).history == timed.history


@every_system
def test_a_callback_can_stop_the_run_and_a_bar_shows_it(system, capsys):
    result = system.evolve(callback=lambda run: len(run.history) == 3 and run.stop(), progress=True)
    assert result.generation == 2
    assert "generation 2, best error" in capsys.readouterr().err


@every_system
def test_score_and_simplify_need_no_run(system):
    problem = system.problem(Y)
    errors = system.package.score([system.square, system.solution], problem)
    assert errors.tolist() == [abs(X * X - Y).tolist(), [0] * len(X)]
    padded = (
        "x*x + (x - x)*3"
        if system.package is cgp
        else "(in1 true in1 1 (not) float_mult 2)".replace("not", "boolean_not")
    )
    assert str(system.package.simplify(padded, problem)) == system.square
