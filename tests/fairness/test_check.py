import dataclasses
import functools
import json
import math
from random import Random

import numpy as np
import pytest

import push
from push.dialects import PUSH1
from push.language.tree import NODE
from pushgp import operators, testing
from pushgp.testing import check_fairness
from tests.fairness import planted, reference

QUICK = {"max_calls": 20_000, "by_subtree": False}


def covers(estimate, value):
    return estimate.interval[0] <= value <= estimate.interval[1]


def rows(table):
    return {row.group: row for row in table}


def test_fair_mutation_passes_at_every_size():
    report = check_fairness(operators.fair_mutation)
    assert report.fair and -0.02 <= report.interval[0] < 0 < report.interval[1] <= 0.02
    assert len(report.by_subtree_size) == 5
    assert all(covers(row, 0) for row in report.by_subtree_size + report.by_parent_size)


def test_naive_mutation_fails_by_the_expected_amount():
    random = Random(0)
    codes = [reference.random_code(size, random) for size in range(1, 51) for _ in range(60)]
    old = np.mean([np.mean([*map(reference.points, reference.subtrees(code))]) for code in codes])
    report = check_fairness(operators.naive_mutation, by_subtree=False)
    assert report.verdict == "unfair" and not report.fair and covers(report, 5.5 - old)


def test_one_point_in_twenty_calls_is_caught():
    report = check_fairness(planted.one_in_twenty, by_subtree=False)
    assert report.verdict == "unfair" and covers(report, 0.05)


def test_fair_crossover_bias_on_random_parents():
    random = Random(0)
    codes = [reference.random_code(size, random) for size in range(1, 51) for _ in range(100)]
    report = check_fairness(operators.fair_crossover, by_subtree=False)
    assert report.mean_change == pytest.approx(reference.fair_crossover_bias(codes), abs=0.05)
    assert report.interval[1] - report.mean_change <= 0.05


def test_fair_crossover_bias_on_evolved_parents():
    evolved = testing.evolved_parents(runs=2, population=500, workers=1)
    assert "1,000 programs in generation 25 of 2 runs on sextic" in evolved.description
    pool = evolved.draw(np.random.default_rng(0), 500)
    exact = reference.fair_crossover_bias([*map(reference.nested, pool)])
    report = check_fairness(operators.fair_crossover, parents=pool, by_subtree=False)
    assert covers(report, exact) and report.mean_change == pytest.approx(exact, abs=0.05)


def test_naive_crossover_is_unfair_only_between_unlike_parents():
    report = check_fairness(operators.naive_crossover, **QUICK)
    groups = rows(report.groups)
    assert covers(report, 0) and report.verdict == "unfair"
    assert groups["donor smaller"].interval[1] < -0.02 < 0.02 < groups["donor larger"].interval[0]


def test_pulling_toward_the_mean_size_is_unfair():
    report = check_fairness(lambda genome, rng: b"ab", parents=[b"a", b"abc"] * 2 + [b"ab"])
    assert covers(report, 0) and report.verdict == "unfair"


def test_too_few_calls_are_inconclusive():
    report = check_fairness(operators.fair_mutation, max_calls=500)
    assert (report.verdict, report.fair, report.calls) == ("inconclusive", False, 500)
    assert "more calls" in str(report)


def test_seeing_no_change_in_a_few_calls_proves_nothing():
    assert check_fairness(planted.copy, max_calls=100).verdict == "inconclusive"
    assert check_fairness(planted.copy, **QUICK).fair


def test_a_thin_row_has_no_interval():
    summary = check_fairness(planted.prune, max_calls=100).summary()
    assert (
        json.loads(json.dumps(summary, allow_nan=False))["by_subtree_size"][-1]["interval"] is None
    )


def test_wrong_verdicts_are_as_rare_as_stated(monkeypatch):
    """The worst case is a bias right at the tolerance, where either verdict counts as wrong."""
    monkeypatch.setattr("pushgp.testing.fairness.FIRST_LOOK", 200)

    def skewed(genome, rng):
        return genome + genome if rng.random() < 0.1 else genome

    given = {"parents": [(0, 0)], "error_rate": 0.1, "max_calls": 3200}
    reports = [check_fairness(skewed, 0.2, seed=seed, **given) for seed in range(100)]
    assert sum(report.verdict != "inconclusive" for report in reports) <= 10
    assert sum(not covers(report, 0.2) for report in reports) <= 10


def test_a_seed_fixes_the_report():
    one, same, other = (
        check_fairness(operators.fair_crossover, max_calls=300, seed=seed) for seed in (1, 1, 2)
    )
    assert one == same and one.groups != other.groups


def test_subtree_sizes_are_right_when_new_code_resembles_the_old():
    """With a single atom, comparing child and parent could not tell which subtree was picked."""
    mutation = functools.partial(operators.naive_mutation, atoms="1")
    report = check_fairness(mutation, parents=["(1 1 (1 1 1 1) 1 1 1)"], max_calls=10_000)
    found = rows(report.by_subtree_size)
    assert report.operator == "naive_mutation" and list(found) == ["1-3", "4-7", "8-15"]
    for band, size, share in [("1-3", 1, 9 / 11), ("4-7", 5, 1 / 11), ("8-15", 11, 1 / 11)]:
        assert covers(found[band], 5.5 - size)
        assert found[band].calls / 10_000 == pytest.approx(share, abs=0.015)


def test_an_insertion_replaces_no_subtree_and_text_is_a_child():
    report = check_fairness(lambda program, rng: f"({program} 1)", max_calls=200)
    assert [(row.group, row.mean_change) for row in report.by_subtree_size] == [("0", 2)]


@dataclasses.dataclass
class Tree:
    nodes: np.ndarray

    @property
    def size(self):
        return len(self.nodes)


def tree(*sizes):
    return Tree(np.array([(0, size, 0) for size in sizes], NODE))


def test_ordinary_trees():
    report = check_fairness(
        lambda parent, rng: tree(1),
        parents=lambda rng: tree(5, 3, 1, 1, 1),
        rebuild=lambda _, nodes: Tree(nodes),
        max_calls=200,
    )
    assert report.verdict == "unfair"
    assert [(row.group, row.mean_change) for row in report.by_subtree_size] == [("4-7", -4)]


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_linear_genomes(kind):
    def drop(genome, rng):
        return genome[: len(genome) - (rng.random() < 0.5)]

    report = check_fairness(drop, parents=lambda rng: kind(range(rng.integers(1, 9))), **QUICK)
    assert report.verdict == "unfair" and covers(report, -0.5) and not report.by_subtree_size


def test_random_genomes_are_flat():
    genomes = testing.random_genomes(9).draw(np.random.default_rng(0), 200)
    assert {genome.size for genome in genomes} == set(range(1, 10))
    assert all(len(genome.members) == genome.size - 1 for genome in genomes)


def overwrite(parent, rng):
    parent.nodes["value"] += 1
    return parent


def spoil_donor(receiver, donor, rng):
    donor.append(0)
    return receiver


def truncate(program, rng):
    return push.Program(program.nodes[:-1], PUSH1)


def need_dup(program, rng):
    str(program).index("dup")
    return program


@pytest.mark.parametrize(
    ("operator", "options", "message"),
    [
        (planted.crash, {}, "crash raised ZeroDivisionError: planted; it was given Program"),
        (overwrite, {}, "overwrite raised ValueError.*read-only"),
        (overwrite, {"parents": [tree(1)]}, "overwrite changed a parent"),
        (spoil_donor, {"parents": lambda rng: [1]}, "spoil_donor changed a parent"),
        (lambda program, rng: None, {}, "returned None, not one program"),
        (lambda one, other, rng: (one, other), {}, "not one program"),
        (lambda program, rng: "(1", {}, "text that is no program"),
        (lambda genome, rng: 3, {"parents": [[1]]}, "returned 3, not one list"),
        (need_dup, {"parents": ["(dup)"], "max_calls": 100}, "by_subtree=False"),
        (lambda program: program, {}, r"must take \(program, rng\)"),
        (max, {}, "max has no signature"),
        (truncate, {"parents": ["(1 2)"]}, "root has the wrong size"),
        ("fair", {}, "an operator is a function"),
        (planted.copy, {"parents": []}, "non-empty list"),
        (planted.copy, {"parents": "(1 2)"}, "non-empty list"),
        (planted.copy, {"parents": [1, 2]}, "each parent must be"),
        (planted.copy, {"parents": lambda: [1]}, "drawing a parent raised TypeError"),
        (planted.copy, {"tolerance": 0}, "tolerance must be"),
        (planted.copy, {"tolerance": math.nan}, "tolerance must be"),
        (planted.copy, {"error_rate": 1}, "error_rate must be"),
        (planted.copy, {"max_calls": 0}, "max_calls must be"),
        (planted.copy, {"seed": -1}, "seed must be"),
    ],
)
def test_bad_input(operator, options, message):
    with pytest.raises(push.PushError, match=message):
        check_fairness(operator, **options)
