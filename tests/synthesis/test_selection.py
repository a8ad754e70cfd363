import itertools
import math
import statistics
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from push.plumbing.workers import Workers
from pushgp.core.duplicates import first_equal_rows, first_equals
from pushgp.core.sampling import informed_sample, random_sample
from pushgp.core.selection.lexicase_selection import Lexicase, epsilon_lexicase, lexicase

DRAWS = 20_000


def exact_odds(errors, epsilon):
    """Lexicase as the papers state it, over every order of the cases."""
    errors = [[math.inf if math.isnan(e) else e for e in row] for row in errors]
    slack = []
    for column in zip(*errors, strict=True):
        middle = statistics.median(column)
        spread = statistics.median(abs(e - middle) for e in column) if middle < math.inf else 0
        slack.append(spread if epsilon and spread < math.inf else 0)
    orders, odds = list(itertools.permutations(range(len(slack)))), np.zeros(len(errors))
    for order in orders:
        pool = range(len(errors))
        for case in order:
            best = min(errors[i][case] for i in pool)
            pool = [i for i in pool if errors[i][case] <= best + slack[case]]
        odds[pool] += 1 / len(pool) / len(orders)
    return odds


def assert_drawn_with(counts, odds):
    counts, odds = np.array(counts), np.array(odds)
    assert not counts[odds == 0].any()
    if (odds > 0).sum() > 1:
        assert stats.chisquare(counts[odds > 0], counts.sum() * odds[odds > 0]).pvalue > 1e-6


def check_lexicase(errors, epsilon):
    method = epsilon_lexicase if epsilon else lexicase
    chosen = method(np.array(errors, float), DRAWS, np.random.default_rng(1))
    assert_drawn_with(np.bincount(chosen, minlength=len(errors)), exact_odds(errors, epsilon))


@st.composite
def tables(draw):
    values = st.sampled_from([0, 0, 1, 1, 2, 3.5, 10, math.inf, math.nan])
    width = draw(st.integers(1, 4))
    rows = draw(st.lists(st.lists(values, min_size=width, max_size=width), min_size=1, max_size=7))
    return rows + draw(st.lists(st.sampled_from(rows), max_size=5))


@settings(max_examples=150, deadline=None)
@given(tables(), st.booleans())
def test_lexicase_odds_with_duplicates_ties_and_infinities(errors, epsilon):
    check_lexicase(errors, epsilon)


@pytest.mark.parametrize("epsilon", [False, True])
@pytest.mark.parametrize("count", [64, 65, 300])
def test_lexicase_odds_in_a_large_population(count, epsilon):
    check_lexicase(np.random.default_rng(count).integers(0, 9, (count, 5)).tolist(), epsilon)


@pytest.mark.parametrize("epsilon", [False, True])
@pytest.mark.parametrize(("values", "cases"), [(2000, 1), (60, 2), (12, 4)])
def test_lexicase_odds_where_events_share_their_first_pools(values, cases, epsilon):
    errors = np.random.default_rng(cases).integers(0, values, (6000, cases))
    errors = errors[errors.sum(axis=1) > values * cases // 4]  # Nobody is best on every case.
    assert len(np.unique(errors, axis=0)) > 1024
    check_lexicase(errors.tolist(), epsilon)


@pytest.mark.parametrize("epsilon", [0, None])
@pytest.mark.parametrize("shape", [(100, 30), (9000, 12)])
def test_an_event_does_not_depend_on_the_others(shape, epsilon):
    table = Lexicase.of(np.random.default_rng(0).exponential(3, shape).round(), epsilon)
    with Workers(3):
        shared = table.select(20_000, 7)
    for count in 0, 2, 40, 4000:
        assert shared[:count].tolist() == table.select(count, 7).tolist()


def test_minus_zero_equals_zero():
    table = np.array([[0.0, -1.0], [-0.0, -1.0], [0.0, 1.0]])
    assert first_equal_rows(table).tolist() == [0, 0, 2]


def test_every_random_sample_is_as_likely():
    run, rng = SimpleNamespace(case_count=6), np.random.default_rng(0)
    counts = Counter(tuple(random_sample(run, 3, rng)) for _ in range(4000))
    assert_drawn_with([counts[s] for s in itertools.combinations(range(6), 3)], [1 / 20] * 20)


def informed_odds(solved, size, picks=()):
    if len(picks) == size:
        return Counter({tuple(sorted(picks)): 1.0})
    nearest = {
        case: min((sum(row[case] != row[pick] for row in solved) for pick in picks), default=0)
        for case in range(len(solved[0]))
        if case not in picks
    }
    ties, odds = [case for case in nearest if nearest[case] == max(nearest.values())], Counter()
    for case in ties:
        for sample, chance in informed_odds(solved, size, (*picks, case)).items():
            odds[sample] += chance / len(ties)
    return odds


@pytest.mark.parametrize(("programs", "share"), [(1, 0), (3, 0.5), (4, 0.3), (70, 0.05)])
def test_informed_sample_odds(programs, share):
    solved = np.random.default_rng(programs).random((programs, 7)) < share
    solved[:, 1] = solved[:, 0]
    counts = Counter(tuple(informed_sample(key, solved, 3)) for key in range(4000))
    odds, samples = informed_odds(solved.tolist(), 3), list(itertools.combinations(range(7), 3))
    assert_drawn_with([counts[s] for s in samples], [odds[s] for s in samples])


@settings(deadline=None)
@given(st.lists(st.lists(st.sampled_from([0, 1, -(2**63)]), max_size=3), min_size=1, max_size=40))
def test_duplicates_are_found(runs):
    lengths = np.array([len(run) for run in runs])
    words = np.array([word for run in runs for word in run], np.int64)
    found = first_equals(words, lengths.cumsum() - lengths, lengths)
    assert found.tolist() == [runs.index(run) for run in runs]
