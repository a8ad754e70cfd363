"""The ant and the cart-pole, against plain ones, and under every kind of run."""

import base64
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgp
import push
import pushgp
from push import PushError

from ..processes import command
from .oracles import Ant, ant_after, steps_balanced

ANT = "santa-fe-ant"
KOZAS = (
    "if_food_ahead(move, progn3(left, progn2(if_food_ahead(move, right), progn2(right, "
    "progn2(left, right))), progn2(if_food_ahead(move, left), move)))"
)
IN_PUSH = (
    "(if_food_ahead move (left if_food_ahead move (right right if_food_ahead move (left move))))"
)
SMALL = {"population": 60, "generations": 4, "seed": 3}
SYSTEMS = pytest.mark.parametrize("system", [cgp, pushgp])

ACTIONS = st.sampled_from(["move", "move", "left", "right"])
TREES = st.recursive(
    ACTIONS,
    lambda tree: (
        st.tuples(st.sampled_from(["if_food_ahead", "progn2"]), tree, tree)
        | st.tuples(st.just("progn3"), tree, tree, tree)
    ),
    max_leaves=20,
)
PROGRAMS = st.lists(
    st.recursive(ACTIONS | st.just("if_food_ahead"), st.lists, max_leaves=5), max_size=8
)


def formula(tree):
    return tree if isinstance(tree, str) else f"{tree[0]}({', '.join(map(formula, tree[1:]))})"


def push_text(item):
    return item if isinstance(item, str) else f"({' '.join(map(push_text, item))})"


def course(result):
    return str(result.program), result.train_error, result.table()


@settings(max_examples=30)
@given(st.lists(TREES, min_size=1, max_size=8))
def test_trees_eat_what_a_plain_ant_eats(trees):
    wanted = [[len(ant_after(Ant.run_tree, tree).food)] for tree in trees]
    assert cgp.score(map(formula, trees), ANT).tolist() == wanted


@settings(max_examples=30)
@given(st.lists(PROGRAMS, min_size=1, max_size=8), st.sampled_from(["push1", "push3", "clojush"]))
def test_programs_eat_what_a_plain_ant_eats(programs, dialect):
    wanted = [[len(ant_after(Ant.run_push, program).food)] for program in programs]
    found = pushgp.score(map(push_text, programs), ANT, dialect=dialect, step_limit=1000)
    assert found.tolist() == wanted


@settings(max_examples=10)
@given(TREES)
def test_a_replay_ends_where_a_plain_ant_does(tree):
    ant, episode = ant_after(Ant.run_tree, tree), cgp.replay(formula(tree), ANT)
    assert (complex(episode.state.x, episode.state.y), episode.error) == (ant.at, len(ant.food))
    assert sum(call.result is None for call in episode.trace) == ant.moves


def test_kozas_ant_eats_all_89_in_545_moves():
    episode = cgp.replay(KOZAS, ANT)
    assert (episode.start.food_left, episode.error) == (89, 0)
    assert sum(call.name != "food_ahead" for call in episode.trace) == 545
    assert "ate 89 of the 89" in ElementTree.fromstring(episode.to_svg())[0].text


@settings(max_examples=10)
@given(st.lists(st.integers(-1, 9), min_size=4, max_size=4))
def test_carts_balance_as_long_as_a_plain_one(gains):
    from pushgp.problems.agents.cart_pole import new_cart

    def policy(x, v, theta, omega):
        return gains[0] / 8 * x + gains[1] / 4 * v + gains[2] * theta + gains[3] * omega

    starts = (list(vars(new_cart(case)).values())[:4] for case in range(20))
    wanted = np.array([steps_balanced(policy, *start) for start in starts])
    a, b, c, d = gains[0] / 8, gains[1] / 4, float(gains[2]), float(gains[3])
    tree = f"{a}*offset + {b}*velocity + {c}*angle + {d}*spin"
    program = f"({a} offset M {b} velocity M P {c} angle M P {d} spin M P)"
    program = program.replace("M", "float.*").replace("P", "float.+")
    found = 500 - cgp.score(tree, "cart-pole")[0]
    # The motion is chaotic, so in time the two sets of equations part by their rounding.
    assert np.minimum(found, 250).tolist() == np.minimum(wanted, 250).tolist()
    assert (500 - pushgp.score(program, "cart-pole")[0]).tolist() == found.tolist()
    assert 500 - cgp.replay(tree, "cart-pole", 19).error == found[19]


def test_no_output_or_no_finite_value_earns_the_penalty():
    assert set(pushgp.score("(1 2)", "cart-pole")[0]) == {500}
    assert set(cgp.score("min(angle, 1/(spin - spin))", "cart-pole")[0]) == {500}
    untaken = cgp.score(["where(1, angle, 1/(spin - spin))", "angle"], "cart-pole")
    assert untaken[0].tolist() == untaken[1].tolist()


@SYSTEMS
@pytest.mark.parametrize(
    "problem, more",
    [
        (ANT, {"population": 400}),
        ("cart-pole", {"selection": "lexicase", "downsample": "random", "downsample_size": 5}),
    ],
)
def test_a_seed_gives_one_run_on_any_workers_and_after_resuming(system, problem, more, tmp_path):
    given = SMALL | more | {"stop_when_solved": False}
    whole = system.evolve(problem, workers=1, **given)
    assert course(system.evolve(problem, workers=2, **given)) == course(whole)
    system.evolve(problem, out=tmp_path, **given | {"generations": 2})
    assert course(pushgp.resume(tmp_path, generations=4)) == course(whole)
    best = tmp_path / ("best.txt" if system is cgp else "best.push")
    errors = system.score([whole.program], problem)[0]
    assert whole.train_error == errors.sum()
    assert system.replay(best, problem, len(errors) - 1).error == errors[-1]


def test_test_cases_follow_the_training_cases():
    from dataclasses import replace

    from pushgp.problems.agents.cart_pole import PROBLEM

    result = cgp.evolve("cart-pole", **SMALL)
    errors = cgp.score(result.program, replace(PROBLEM, cases=120, test_cases=0))[0]
    assert (result.train_error, result.test_error) == (errors[:20].sum(), errors[20:].sum())
    assert result.hits == (errors[:20] == 0).sum()


@pytest.mark.parametrize("adapt", ["ams", "acgp"])
def test_weights_are_learnt_under_constraints(adapt):
    rules = "FTSPEC\nT_ROOT = if_food_ahead\nT_(*)[*] = *\nF_(if_food_ahead)[0] = left right\n"
    run = cgp.Run(
        ANT, constraints=f"{rules}ENDSECTION\nENDFILE", adapt=adapt, acgp_interval=2, **SMALL
    )
    before = run.weights.copy()
    for _ in run:
        texts = list(map(str, run.programs()))
        assert all(text.startswith("if_food_ahead(") for text in texts)
        assert not re.search(r"if_food_ahead\((left|right)", " ".join(texts))
        assert np.array_equal(run.population.total_errors, cgp.score(texts, ANT)[:, 0])
    assert not np.allclose(run.weights / run.weights.sum(), before / before.sum())


def test_ace_learns_from_ants():
    result = cgp.ace(ANT, iterations=2, runs=2, **SMALL)
    assert result.train_error == cgp.score(result.program, ANT).sum() < 89


def test_simplifying_keeps_the_error():
    tree = cgp.simplify(KOZAS.replace("(move,", "(if_food_ahead(move, left),"), ANT)
    program = pushgp.simplify(f"(() {IN_PUSH} ())", ANT)
    assert tree.size <= 18 and cgp.score(tree, ANT).sum() == 0
    assert program.size <= 15 and pushgp.score(program, ANT).sum() == 0


def test_an_agents_program_runs_only_in_its_simulation():
    result = pushgp.evolve(ANT, initial=[IN_PUSH], **SMALL)
    assert result.solved
    for wrong in (result.run, lambda: pushgp.score(result.program, "cart-pole")):
        with pytest.raises(PushError, match=r"runs only in that agent's own problem"):
            wrong()
    with pytest.raises(PushError, match="acts in a simulation"):
        push.to_python(result.program, inputs=[], output="integer")
    with pytest.raises(PushError, match="acts in a simulation"):
        cgp.evolve(ANT, **SMALL).predict([[0, 0, 0]])
    with pytest.raises(PushError, match="only an agent can be replayed"):
        cgp.replay("x", "sextic")


@SYSTEMS
@pytest.mark.parametrize("change", [{"error": "squared"}, {"test": [([1], 1)]}])
def test_a_run_cannot_change_an_agents_error_or_test_cases(system, change):
    with pytest.raises(PushError, match="given to its AgentProblem"):
        system.evolve(ANT, **change)


def test_the_commands_keep_simplify_and_draw_an_ant(tmp_path):
    for words in (
        ["evolve", ANT, "--population", 50, "--generations", 1, "--runs", 2, "--out", "ants"],
        ["simplify", "ants/best.push", ANT],
        ["report", "ants"],
    ):
        done = command("pushgp", *words, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    page = (tmp_path / "ants/report.html").read_text("utf-8")
    (picture,) = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', page)
    eaten = 89 - pushgp.replay(tmp_path / "ants/best.push", ANT).error
    assert f"It ate {eaten:.0f} of the 89" in base64.b64decode(picture).decode()
