from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import push
import pushgp
from push.dialects.atoms import Atoms
from push.language.options import split_entries
from pushgp import operators, testing
from pushgp.variation.plushy import translate

BLOCKS = {"exec_rot": 3, "exec_s": 3, "exec_if": 2, "exec_k": 2, "exec_swap": 2, "exec_dup": 1}
BLOCKS |= {
    "exec_y": 1,
    "exec_do*range": 1,
    "exec_string_iterate": 1,
    "code_quote": 1,
    "exec_while": 1,
}
BLOCKS |= {"exec_yank": 0, "exec_eq": 0, "integer_add": 0, "1": 0, '"a b"': 0, "in1": 0}


def spelt(genes, inside=False):
    """Recursive descent, which consumes the genes."""
    items = []
    while genes:
        gene = genes.pop(0)
        if gene != "close":
            items += [gene, *(spelt(genes, True) for _ in range(BLOCKS[gene]))]
        elif inside:
            break
    return f"({' '.join(items)})"


def test_the_usual_examples_of_translation():
    assert str(translate("exec_if 1 close 2")) == "(exec_if (1) (2))"
    assert str(translate("close exec_if")) == "(exec_if () ())"
    assert translate("EXEC.IF 1 close 2 close 3") == push.parse("(EXEC.IF (1) (2) 3)")


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*BLOCKS, *["close"] * 8]), max_size=30))
def test_translation_matches_recursive_descent(genes):
    assert str(translate(genes, "clojush")) == spelt(list(genes))


@pytest.mark.parametrize("parents", [testing.random_genomes, testing.random_parents])
def test_umad_is_size_neutral(parents):
    assert testing.check_fairness(operators.umad, 0.1, parents=parents(20), by_subtree=False).fair


def test_umad_adds_on_either_side_and_deletes_at_its_rates():
    rng, rate, calls = np.random.default_rng(0), 0.5, 9000
    parent = push.parse("(1)")
    counts = Counter(
        str(operators.umad(parent, rng, atoms="2", umad_rate=rate)) for _ in range(calls)
    )
    stays = 1 / (1 + rate)
    odds = {
        "(1 2)": rate / 2 * stays**2,
        "(2 1)": rate / 2 * stays**2,
        "(2)": rate * stays * (1 - stays),
        "(1)": (1 - rate) * stays + rate * stays * (1 - stays),
        "()": (1 - rate) * (1 - stays) + rate * (1 - stays) ** 2,
    }
    assert {text: count / calls for text, count in counts.items()} == pytest.approx(odds, abs=0.02)
    assert str(operators.umad("()", rng, umad_rate=1)) == "()"


@settings(deadline=None)
@given(testing.programs(max_size=40), st.integers(0, 99))
def test_umad_gives_well_formed_trees(program, seed):
    child = operators.umad(program, np.random.default_rng(seed), umad_rate=0.7)
    assert push.parse(str(child)) == child
    assert operators.umad(program, np.random.default_rng(seed), umad_rate=0) == program


@pytest.mark.parametrize("genome", ["plushy", "tree"])
def test_the_length_limit_holds(genome):
    limits = {"max_size": 12, "umad_rate": 1, "population": 200, "generations": 5, "seed": 1}
    run = pushgp.Run("sextic", method="lexicase", genome=genome, **limits)
    largest = []
    for _ in run:
        largest.append(run.population.sizes.max())
        assert all(push.parse(str(program)) == program for program in run.programs())
    assert max(largest) == 12 + (genome == "plushy")
    assert sum(generation.replications for generation in run.history) > 0


def test_atoms_are_drawn_by_weight_and_close_by_blocks():
    entries = split_entries(r'exec_if:2 exec_dup in1:3 "a, b:9" [1 2]:0.5 \, \a..\c:1.5')
    genes = Atoms(entries, "clojush").with_close().entries
    rng = np.random.default_rng(0)
    programs = [
        operators.random_code(1, rng, dialect="clojush", atoms=genes) for _ in range(30_000)
    ]
    weights = {"exec_if": 2, "exec_dup": 1, "in1": 3, '"a, b:9"': 1, "[1 2]": 0.5, "()": 5}
    weights |= {r"\,": 1, r"\a": 0.5, r"\b": 0.5, r"\c": 0.5}
    found = {text: count / 2000 for text, count in Counter(map(str, programs)).items()}
    assert found == pytest.approx(weights, rel=0.12)
