"""Langdon's operators and alternation on Push programs, against their definitions."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import push
from pushgp import operators, testing


def assert_proportional(counts, odds):
    assert set(counts) == set(odds)
    seen, wanted = (np.array([table[key] for key in odds]) for table in (counts, odds))
    assert chisquare(seen, wanted * seen.sum() / wanted.sum()).pvalue > 1e-4


def test_size_fair_crossover_has_langdons_wheel_of_sizes():
    """For l = 5 and sizes 1, 3, 5, 7 and 11, the odds are 8, 8, 7, 6 and 6 in 35."""
    receiver = push.parse("(true true true true)")
    donor = push.parse("(((((1 1) 1) 1) 1 1 1) 1 1 1)")
    rng = np.random.default_rng(0)
    children = (operators.size_fair_crossover(receiver, donor, rng) for _ in range(12_000))
    whole = Counter(child.size for child in children if "true" not in str(child))
    assert_proportional(whole, {1: 8, 3: 8, 5: 7, 7: 6, 11: 6})


def test_size_fair_crossover_copies_when_the_donor_has_nothing_fair():
    rng = np.random.default_rng(0)
    children = Counter(str(operators.size_fair_crossover("(1 1)", "2", rng)) for _ in range(4000))
    assert_proportional(
        children, {"(1 1)": 0.9**5, "(2 1)": (1 - 0.9**5) / 2, "(1 2)": (1 - 0.9**5) / 2}
    )


def test_50_150_mutation_draws_each_size_in_its_range():
    rng = np.random.default_rng(0)
    children = (
        operators.mutation_50_150("(true true true true)", rng, atoms="1") for _ in range(9000)
    )
    assert_proportional(
        Counter(c.size for c in children if "true" not in str(c)), dict.fromkeys(range(3, 8), 1)
    )


@pytest.mark.parametrize("operator", [operators.size_fair_crossover, operators.mutation_50_150])
def test_langdons_operators_pass_a_check_that_fair_crossover_fails(operator):
    assert testing.check_fairness(operator, tolerance=0.1, by_subtree=False).fair
    assert not testing.check_fairness(
        operators.fair_crossover, tolerance=0.1, by_subtree=False
    ).fair


def naive_alternation(first, second, rate, deviation, rng):
    child, at, parents = [], 0, [first, second]
    for _ in range(len(first) + len(second)):
        if at >= len(parents[0]):
            break
        if rng.random() < rate:
            at, parents = max(0, at + round(rng.normal(0, deviation))), parents[::-1]
        else:
            child.append(parents[0][at])
            at += 1
    return f"({' '.join(child)})"


def test_alternation_has_the_distribution_of_a_naive_one():
    first, second, rng = ["1", "(2 3)", "4"], ["5", "6"], np.random.default_rng(0)
    parents = [push.parse(f"({' '.join(genes)})") for genes in (first, second)]
    given = {"alternation_rate": 0.3, "alignment_deviation": 1}
    ours = Counter(str(operators.alternation(*parents, rng, **given)) for _ in range(20_000))
    naive = Counter(naive_alternation(first, second, 0.3, 1, rng) for _ in range(20_000))
    for child in ours | naive:
        assert abs(ours[child] - naive[child]) <= 5 * (ours[child] + naive[child]) ** 0.5, child
