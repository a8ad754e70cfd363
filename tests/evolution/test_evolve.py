import itertools
import statistics

import pytest

import push
import pushgp
from pushgp.problems import problem_named

SMALL = {"population": 300, "generations": 5, "seed": 1}


def outcome(result):
    return result.program, result.train_error, result.history


@pytest.mark.parametrize("extra", [[], ["rand"] * 5], ids=["paper", "with rand"])
@pytest.mark.parametrize("problem", ["sextic", "6-multiplexer"])
def test_a_seed_fixes_a_run_on_any_number_of_workers(problem, extra):
    settings = {"population": 3000, "generations": 6, "seed": 3, "extra_atoms": extra}
    one, two, three = (pushgp.evolve(problem, workers=count, **settings) for count in (1, 2, 3))
    assert outcome(one) == outcome(two) == outcome(three)
    assert outcome(one) != outcome(pushgp.evolve(problem, **settings | {"seed": 4}))


def test_fair_operators_solve_sextic_with_smaller_programs():
    sizes = {}
    for style in ("fair", "naive"):
        runs = [pushgp.evolve("sextic", seed=s, crossover=style, mutation=style) for s in range(20)]
        solved = [result for result in runs if result.solved]
        for result, x in itertools.product(solved, range(10)):
            assert result.run([x]).stacks["integer"][-1] == x**6 - 2 * x**4 + x**2
        sizes[style] = [result.size for result in solved]
    assert len(sizes["fair"]) >= 12
    assert statistics.mean(sizes["fair"]) <= statistics.mean(sizes["naive"]) - 10


def test_every_error_is_the_one_that_running_the_program_gives():
    run = pushgp.Run("sextic", crossover="naive", mutation="naive", **SMALL)
    wanted = [x**6 - 2 * x**4 + x**2 for x in range(10)]
    for generation in run:
        programs = run.programs()
        rows = push.run_cases(programs, [[x] for x in range(10)], **run.result().options).tolist()
        errors = [
            sum(10**12 if a is None else abs(a - w) for a, w in zip(row, wanted, strict=True))
            for row in rows
        ]
        assert run.population.total_errors.tolist() == errors
        assert generation.best_error == min(errors)
        assert generation.mean_size == pytest.approx(statistics.mean(p.size for p in programs))


def test_an_oversize_child_is_a_clone_and_is_counted():
    settings = {"operators": {"naive-mutation": 1}, "max_size": 1, "mutation_size": 1000}
    run = pushgp.Run("sextic", **settings | SMALL | {"generations": 1})
    (_, parents), (last, children) = [(generation, run.programs()) for generation in run]
    assert last.replications >= 297
    assert sum(child in parents for child in children) >= last.replications


def test_operators_are_used_in_proportion():
    mix = {"fair-crossover": 5, "naive-mutation": 3, "node-selection-crossover": 2}
    result = pushgp.evolve("sextic", operators=mix, population=10_000, generations=1, seed=1)
    tallies = result.history[1].operators
    assert {name: round(tally.calls / 1000) for name, tally in tallies.items()} == mix
    assert [name for name, tally in tallies.items() if tally.punts] == ["fair-crossover"]


def test_a_users_operator_joins_the_mix():
    def wrap(program, rng):
        return f"({program})"

    result = pushgp.evolve("sextic", operators={wrap: 1}, initial_size=1, max_size=4, **SMALL)
    assert [generation.mean_size for generation in result.history] == [1, 2, 3, 4, 4, 4]
    assert result.history[-1].replications == 300


@pytest.mark.parametrize(
    "function",
    [lambda x: x * x + x, lambda x: x / 2 * x, lambda x: x > 3],
    ids=["int", "float", "bool"],
)
def test_the_users_own_cases(function):
    kind = type(function(1))
    xs = [x if kind is not float else x / 4 for x in range(-8, 9)]
    result = pushgp.evolve([([x], function(x)) for x in xs], seed=1)
    stack = {int: "integer", float: "float", bool: "boolean"}[kind]
    assert result.solved
    assert [result.run([x]).stacks[stack][-1] for x in xs] == pytest.approx([*map(function, xs)])


def test_the_users_own_error_for_a_case():
    cases = [(x, 10**10 * x + 1) for x in range(1, 4)]
    result = pushgp.evolve(cases=cases, error=lambda a, b: (a - b) ** 2, atoms="IN1", **SMALL)
    assert result.train_error == pytest.approx(sum((y - x) ** 2 for x, y in cases))


def test_the_users_own_error_for_a_program():
    def error(program):
        return abs(sum(push.run(program, step_limit=50).stacks["integer"]) - 42)

    result = pushgp.evolve(error, population=200, seed=1)
    assert result.solved
    assert error(result.program) == 0


def test_errors_that_are_not_numbers_rank_worst():
    result = pushgp.evolve(lambda program: 1 if program.size == 7 else float("nan"), **SMALL)
    assert (result.size, result.train_error) == (7, 1)


@pytest.mark.parametrize(
    ("problem", "settings", "message"),
    [
        ("sextik", {}, "did you mean 'sextic'"),
        ("even-5-parody", {}, "did you mean 'even-5-parity'"),
        ("7-multiplexer", {}, "3, 6, 11 or 20 inputs"),
        ("even-99-parity", {}, "1 to 20 inputs"),
        ("sextic", {"populaton": 5}, "did you mean 'population'"),
        ("sextic", {"population": 0}, "population must be a whole number"),
        ("sextic", {"generations": 2.5}, "generations must be a whole number"),
        ("sextic", {"mutation": "fare"}, "did you mean 'fair'"),
        ("sextic", {"crossover_rate": 0.9}, "add up to more than 1"),
        ("sextic", {"initial_size": 60}, "above max_size"),
        ("sextic", {"operators": {"fair-mutaton": 1}}, "did you mean 'fair-mutation'"),
        ("sextic", {"operators": {"reproduction": 0}}, "a weight above 0"),
        ("sextic", {"operators": "reproduction=1", "mutation": "naive"}, "only one of them"),
        ("sextic", {"atoms": "dupe +"}, "did you mean 'dup'"),
        ("sextic", {"atoms": "5..1"}, "not a range"),
        ("sextic", {"atoms": []}, "at least one"),
        ([([1], 2), ([1, 2], 3)], {}, "case 1 has 2 inputs"),
        ([([1], 2), ([2], float("inf"))], {}, "case 1 is inf"),
        ([([1], 2)], {"error": lambda answer, wanted: -1}, "not negative"),
        (None, {}, "give a problem"),
    ],
)
def test_bad_settings_are_refused_by_name(problem, settings, message):
    with pytest.raises(push.PushError, match=message):
        pushgp.evolve(problem, **settings)


def test_the_boolean_problems_are_what_their_names_say():
    parity, multiplexer = problem_named("even-3-parity"), problem_named("6-multiplexer")
    assert len({tuple(row) for row in parity.inputs}) == 8
    assert list(parity.outputs) == [sum(map(int, row)) in (0, 2) for row in parity.inputs]
    assert len({tuple(row) for row in multiplexer.inputs}) == 64
    assert list(multiplexer.outputs) == [row[2 * row[4] + row[5]] for row in multiplexer.inputs]
