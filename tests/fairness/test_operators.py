"""The laws and the distributions of random code and the paper's operators."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import push
import pushgp
from push.dialects import DIALECTS
from push.language.tree import any_point
from pushgp import operators, testing
from pushgp.trees.operators import parent as parent_of
from pushgp.variation.operator_decorators import mutation
from pushgp.variation.subtrees import transplant
from tests.fairness import planted, reference
from tests.fairness.reference import nested

STYLES = "naive", "node-selection", "fair"
LEVEL = 0.001  # of each seeded statistical test
rngs = st.integers(0, 2**32).map(np.random.default_rng)
dialects = st.sampled_from(list(DIALECTS))
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)
every_style = pytest.mark.parametrize("style", [style.replace("-", "_") for style in STYLES])
pairs = dialects.flatmap(lambda name: st.tuples(*[testing.programs(20, dialect=name)] * 2))


def reread(program):
    return push.parse(str(program), program.dialect)


@every_dialect
@given(data=st.data())
def test_print_then_parse_is_the_identity(dialect, data):
    program = data.draw(testing.programs(dialect=dialect))
    assert reread(program) == program and str(reread(program)) == str(program)


@given(st.integers(1, 2000), rngs, dialects)
def test_random_code_has_the_size_asked_for(size, rng, dialect):
    code = operators.random_code(size, rng, dialect=dialect)
    assert code.size == size and reread(code) == code


def test_small_random_code_has_each_shape_by_its_exact_chance():
    chances, rng = reference.shape_chances(7), np.random.default_rng(0)
    seen = Counter(operators.random_code(7, rng, atoms="1") for _ in range(20_000))
    seen = {nested(code): count for code, count in seen.items()}
    assert seen.keys() == chances.keys()
    expected = [float(20_000 * chances[shape]) for shape in seen]
    assert stats.chisquare(list(seen.values()), expected).pvalue > LEVEL


def test_large_random_code_is_shaped_like_the_reference():
    rng, random = np.random.default_rng(0), Random(0)
    ours = [nested(operators.random_code(40, rng, atoms="1")) for _ in range(2000)]
    theirs = [reference.random_code(40, random) for _ in range(2000)]
    for measure in (
        len,
        lambda code: reference.points(code[0]),
        lambda code: reference.points(code[-1]),
        lambda code: reference.subtrees(code).count("1"),
    ):
        assert stats.ks_2samp([*map(measure, ours)], [*map(measure, theirs)]).pvalue > LEVEL


@every_style
@settings(max_examples=60)
@given(pairs, rngs)
def test_a_mutant_is_well_formed_and_differs_in_one_subtree(style, pair, rng):
    parent, before = pair[0], reread(pair[0])
    child = getattr(operators, f"{style}_mutation")(parent, rng)
    assert parent == before and reread(child) == child and child.dialect == parent.dialect
    assert any(
        parent.replace(at, child.subtree(at)) == child for at in range(min(parent.size, child.size))
    )


@every_style
@settings(max_examples=60)
@given(pairs, rngs)
def test_a_crossover_is_well_formed_and_grafts_one_subtree(style, pair, rng):
    before = tuple(map(reread, pair))
    child = getattr(operators, f"{style}_crossover")(*pair, rng)
    assert pair == before and reread(child) == child and child.dialect == pair[0].dialect
    receiver, donor = map(nested, pair)
    grafts = reference.subtrees(donor)
    assert any(nested(child) in reference.replacements(receiver, graft) for graft in grafts)


def replaced(parent, child):
    """The old and new subtree, given that the parent has no empty list and no 7, and new code is
    all 7s. Of a list with one member and that member, this takes the list."""
    for at in range(min(parent.size, child.size)):
        new = child.subtree(at)
        if set(str(new)) <= set("(7) ") and parent.replace(at, new) == child:
            return parent.subtree(at), new
    raise AssertionError(f"{child} is no mutant of {parent}")


@given(st.integers(1, 120), rngs)
def test_a_fair_mutant_is_within_a_quarter_of_the_subtree(size, rng):
    parent = operators.random_code(size, rng, atoms="1")
    for _ in range(5):
        old, new = replaced(parent, operators.fair_mutation(parent, rng, atoms="7"))
        assert abs(new.size - old.size) <= old.size / 4


@pytest.mark.parametrize("size", [4, 7, 8, 13, 22])
def test_fair_mutation_sizes_are_uniform(size):
    parent, rng = push.parse(f"({'1 ' * (size - 1)})"), np.random.default_rng(size)
    children = [operators.fair_mutation(parent, rng, atoms="7") for _ in range(600 * size)]
    whole = Counter(child.size for child in children if 1 not in child.nodes["value"].tolist())
    assert set(whole) == {new for new in range(99) if abs(new - size) <= size / 4}
    assert stats.chisquare(list(whole.values())).pvalue > LEVEL
    assert stats.binomtest(whole.total(), len(children), 1 / size).pvalue > LEVEL


SAMPLE = push.parse("(1 (2 3) (4 (5 6)) ())")


def pick_chances(style):
    sizes = np.array([*map(reference.points, reference.subtrees(nested(SAMPLE)))])
    if style != "node_selection":
        return np.full(len(sizes), 1 / len(sizes))
    return np.where(sizes > 1, 0.9 / sum(sizes > 1), 0.1 / sum(sizes == 1))


@pytest.mark.parametrize("style", ["naive", "node_selection"])
@pytest.mark.parametrize("role", ["mutant", "receiver", "donor"])
def test_points_are_picked_uniformly_or_90_to_10(style, role):
    rng, seven = np.random.default_rng(0), push.parse("7")
    mutate, cross = (getattr(operators, f"{style}_{kind}") for kind in ("mutation", "crossover"))
    make = {
        "mutant": lambda: mutate(SAMPLE, rng, atoms="7", mutation_size=1),
        "receiver": lambda: cross(SAMPLE, seven, rng),
        "donor": lambda: cross(seven, SAMPLE, rng),
    }[role]
    seen = Counter(make() for _ in range(10_000))
    outcome = SAMPLE.subtree if role == "donor" else lambda at: SAMPLE.replace(at, seven)
    counts = [seen[outcome(at)] for at in range(SAMPLE.size)]
    assert stats.chisquare(counts, 10_000 * pick_chances(style)).pvalue > LEVEL


mixes = st.dictionaries(
    st.sampled_from(
        [f"{style}-{kind}" for style in STYLES for kind in ("mutation", "crossover")]
        + [planted.one_in_twenty, operators.naive_mutation]
    ),
    st.integers(1, 5),
    min_size=1,
)


@settings(max_examples=40)
@given(mixes, st.integers(1, 30), st.integers(1, 40), st.integers(0, 2**32))
def test_no_bred_program_passes_the_ceiling(mix, ceiling, mutation_size, seed):
    run = pushgp.Run(
        lambda program: 1 / program.size,  # the larger the better
        **{"operators": mix, "max_size": ceiling, "mutation_size": mutation_size, "seed": seed},
        **{"population": 30, "generations": 6},
    )
    for _ in run:
        assert max(program.size for program in run.programs()) <= ceiling
    assert len(run.history) == 7 and all(reread(program) == program for program in run.programs())


@mutation()
def hoist_mutation(plan, workspace):
    transplant(plan, 0, any_point(plan, parent_of(plan), 0))


del operators.OPERATORS["hoist-mutation"]  # only the next test is to see it


def test_one_declaration_serves_python_and_runs(monkeypatch):
    rng = np.random.default_rng(0)
    children = {str(hoist_mutation("(1 (2 3))", rng)) for _ in range(100)}
    assert children == {"(1 (2 3))", "1", "(2 3)", "2", "3"}
    monkeypatch.setitem(operators.OPERATORS, "hoist-mutation", hoist_mutation.operator)
    mix = {"hoist-mutation": 1, "naive-crossover": 1e-9}  # so that two parents are selected
    settings = {"operators": mix, "selection": "lexicase", "population": 200, "generations": 1}
    run = pushgp.Run(lambda program: [1], seed=1, **settings)
    parents, children = (run.programs() for _ in run)
    assert set(children) <= {each.subtree(at) for each in parents for at in range(each.size)}
    assert run.history[1].operators["hoist-mutation"].size_change < 0


def test_a_child_may_be_far_larger_than_its_parent():
    rng = np.random.default_rng(0)
    children = [operators.naive_mutation("1", rng, mutation_size=1000) for _ in range(200)]
    assert stats.kstest([child.size for child in children], "uniform", (0, 1000)).pvalue > LEVEL
    assert all(reread(child) == child for child in children[:20])


def test_an_operator_takes_only_its_own_settings():
    with pytest.raises(TypeError, match=r"fair_mutation.* no keyword 'mutation_size'"):
        operators.fair_mutation("1", 0, mutation_size=3)
    with pytest.raises(push.PushError, match="fair_tries must be a whole number from 1"):
        operators.fair_crossover("1", "2", 0, fair_tries=0)
