from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import cgp
from cgp.adaptation.settings import ADAPTATIONS
from cgp.operators.mutations_and_crossovers import OPERATORS
from push import PushError
from pushgp import testing
from tests.cgp_tests import oracle
from tests.cgp_tests.specs import LABELS, PROBLEM, as_file, in_python, specs

LIMITS = st.fixed_dictionaries({"max_depth": st.integers(0, 7), "max_size": st.integers(1, 40)})


@settings(max_examples=150)
@given(specs(), LIMITS, st.sampled_from([in_python, as_file]), st.sampled_from(ADAPTATIONS))
def test_every_tree_from_every_operator_is_valid(spec, limits, spelt, adapt):
    common = {"constraints": spelt(spec), "population": 25, "generations": 3, "workers": 1}
    common |= {"crossover_rate": 0.5, "mutation_rate": 0.5, "selection": "over-selection"}
    common |= {"adapt": adapt, "acgp_interval": 2, "threshold": 0.9, "seed": 1} | limits
    if spec.smallest(limits["max_depth"]) > limits["max_size"]:
        with pytest.raises(PushError, match="slot root"):
            cgp.Run(PROBLEM, **common)
        return
    crossovers, mutations = (list(OPERATORS.styles(kind)) for kind in ("crossover", "mutation"))
    for crossover, mutation in zip(crossovers * 2, mutations, strict=False):
        run = cgp.Run(PROBLEM, crossover=crossover, mutation=mutation, **common)
        for _ in run:
            for program in run.programs():
                tree = oracle.nested(program.prefix)
                assert spec.is_valid(tree), str(program)
                assert oracle.depth(tree) <= limits["max_depth"]
                assert oracle.size(tree) <= limits["max_size"]
                assert program.nodes["size"].tolist() == list(subtree_sizes(tree))


def subtree_sizes(tree):
    yield oracle.size(tree)
    for child in tree[1:]:
        yield from subtree_sizes(child)


def assert_proportional(counts, weights):
    assert set(counts) <= {name for name, weight in weights.items() if weight}
    scale = sum(counts.values()) / sum(weights.values())
    usual = [name for name in weights if weights[name] * scale > 5]
    assert sum(counts.values()) - sum(counts[name] for name in usual) <= 15
    if len(usual) > 1:
        seen, odds = (np.array([table[name] for name in usual]) for table in (counts, weights))
        assert chisquare(seen, odds * seen.sum() / odds.sum()).pvalue > 1e-5


@settings(max_examples=30)
@given(specs())
def test_labels_are_drawn_in_proportion_to_their_weights(spec):
    assume(spec.smallest(12) < 100)

    def weight(name):  # a label that no finite tree can start with has none
        only = replace(spec, allow=spec.allow | {"root": [name]})
        usable = spec.permits("root", name) and only.smallest(12) < np.inf
        return spec.weights.get(("root", name), 1) * usable

    operators, rng = cgp.Operators(PROBLEM, constraints=in_python(spec)), np.random.default_rng(0)
    drawn = Counter(oracle.label(operators.random_tree(rng).prefix) for _ in range(1200))
    # The full method takes a function where it can, so only compare like with like.
    for kind in LABELS[:4], LABELS[4:]:
        if counts := Counter({name: drawn[name] for name in kind if drawn[name]}):
            assert_proportional(counts, {name: weight(name) for name in kind})


@settings(max_examples=10)
@given(st.lists(st.sampled_from([0.5, 1, 3]), min_size=3, max_size=3))
def test_each_slot_has_its_own_weights(given_weights):
    weights = dict(zip("xyz", given_weights, strict=True)) | {"const": 0}
    constraints = cgp.Constraints(allow={"root": "add"}, weights={"add[1]": weights})
    operators = cgp.Operators(PROBLEM, constraints=constraints, initial_depth=1)
    rng = np.random.default_rng(1)
    trees = [oracle.nested(operators.random_tree(rng).prefix) for _ in range(2000)]
    assert_proportional(Counter(oracle.label(t[1]) for t in trees), dict.fromkeys(LABELS[4:], 1))
    assert_proportional(Counter(oracle.label(t[2]) for t in trees), weights)


def children(operator, parents, count=6000):
    rng, trees = np.random.default_rng(2), [cgp.parse(text, "xyz") for text in parents]
    return [operator(*trees, rng) for _ in range(count)]


def test_crossover_weighs_donor_nodes_within_each_class():
    weights = {"root": {"x": 1, "y": 4, "z": 0, "add": 1, "mul": 3}}
    operators = cgp.Operators(PROBLEM, constraints={"weights": weights})
    roots = Counter(c.prefix[0] for c in children(operators.crossover, ["x", "x*x + (y + z)"]))
    assert_proportional(roots, {"x": 0.1 * 2 / 6, "y": 0.1 * 4 / 6, "add": 0.36, "mul": 0.54})


def test_langdons_crossover_has_his_wheel_of_sizes():
    only_at_the_root = {"allow": {"neg[0]": "const"}, "deny": {"root": "const"}}
    operators = cgp.Operators(PROBLEM, crossover="size-fair", constraints=only_at_the_root)
    made = children(operators.crossover, ["1*2*3", "(x + x + x + x) + (x + x)"], 12000)
    whole = Counter(child.size for child in made if set(child.prefix) <= {"add", "x"})
    assert_proportional(whole, {1: 8, 3: 8, 5: 7, 7: 6, 11: 6})


def test_exact_sizes_are_uniform_over_trees():
    problem = cgp.Problem([1.0], [1.0], ["x"], "neg add", constants=None)
    operators = cgp.Operators(problem, mutation="naive", mutation_size=5)
    shapes = Counter(map(str, children(operators.mutation, ["x"], 9000)))
    trees_of_size = {1: 1, 2: 1, 3: 2, 4: 4, 5: 9}  # Motzkin's numbers
    assert len(shapes) == sum(trees_of_size.values())
    assert_proportional(shapes, {s: 1 / trees_of_size[cgp.parse(s, "x").size] for s in shapes})


@pytest.mark.parametrize(
    ("kind", "style", "fair"),
    [
        ("mutation", "fair", True),
        ("mutation", "50-150", True),
        ("crossover", "size-fair", True),
        ("mutation", "naive", False),
        ("crossover", "naive", False),
    ],
)
def test_the_fairness_check_takes_tree_operators(kind, style, fair):
    operators = cgp.Operators("6-multiplexer", initial_depth=(1, 3), max_size=100, **{kind: style})
    rng = np.random.default_rng(0)
    parents = [operators.random_tree(rng) for _ in range(200)]
    assert testing.check_fairness(getattr(operators, kind), 0.3, parents=parents).fair is fair


def test_generation_0_has_no_duplicates():
    run = cgp.Run("6-multiplexer", generations=0, initial_depth=(1, 3), seed=1)
    next(iter(run))
    assert len(set(run.programs())) == 1000


def test_a_parsed_parent_must_have_the_problems_labels():
    operators, rng = cgp.Operators("sextic", mutation="fair"), np.random.default_rng(0)
    assert operators.mutation(cgp.parse("x/2", ["unused", "x"]), rng).size == 3
    for text, inputs in ("sin(x)", ["x"]), ("add", ["add"]), ("const", ["const"]):
        with pytest.raises(PushError, match=r"has no|unknown input"):
            operators.mutation(cgp.parse(text, inputs), rng)


def test_growth_among_many_labels_follows_their_weights():
    problem = cgp.Problem(np.eye(300), np.ones(300), constants=None)
    weights = {"root": {"*": 0, "x0": 1, "x150": 2, "x151": 3, "x299": 4}}
    operators = cgp.Operators(problem, constraints={"weights": weights}, initial_depth=0)
    rng = np.random.default_rng(0)
    drawn = [str(operators.random_tree(rng)) for _ in range(4000)]
    shares = {name: drawn.count(name) / 4000 for name in set(drawn)}
    assert shares == pytest.approx({"x0": 0.1, "x150": 0.2, "x151": 0.3, "x299": 0.4}, abs=0.03)
