import functools
import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cgp
from cgp import Constraints
from cgp.constraints.sets import MutationSets
from cgp.constraints.writing import interface_file, members
from cgp.operators.counting import ONE, REST, count_trees
from cgp.problems import problem_named
from push import PushError
from tests.cgp_tests.specs import PROBLEM, as_file, in_python, specs

LANGUAGE = problem_named("3-multiplexer").language
OPEN = "FTSPEC\nT_ROOT = *\nT_(*)[*] = *\n"


def compiled(body):
    return MutationSets(Constraints(text=f"{body}\nENDSECTION\nENDFILE"), LANGUAGE)


@settings(max_examples=60)
@given(specs())
def test_python_a_file_and_the_saved_file_give_the_same_sets(spec):
    assume(spec.smallest(20) < np.inf)
    sets = MutationSets(in_python(spec), PROBLEM.language)
    for text in as_file(spec), interface_file(sets, sets.weights):
        assert members(MutationSets(Constraints(text=text), PROBLEM.language)) == members(sets)


@settings(max_examples=30, deadline=None)
@given(specs(), st.sampled_from([0, 100]))
def test_the_chances_of_each_size_are_those_that_decimals_give(spec, powers_of_ten):
    assume(spec.smallest(20) < np.inf)
    sets = MutationSets(in_python(spec), PROBLEM.language)
    odds = sets.fits * 10.0 ** -np.random.default_rng(0).uniform(0, powers_of_ten, sets.fits.shape)

    @functools.cache
    def one(place, size):
        total = sum(map(Decimal, odds[place]))
        options = zip(map(Decimal, odds[place]), sets.first_place, sets.arity, strict=True)
        return sum(w / total * rest(at, at + arity, size - 1) for w, at, arity in options if w)

    @functools.cache
    def rest(place, end, size):
        if place == end:
            return int(size == 0)
        return sum(one(place, n) * rest(place + 1, end, size - n) for n in range(1, size + 1))

    def logarithms(chance, *arguments):
        return [-math.inf, *(float(Decimal(chance(*arguments, n)).ln()) for n in range(1, 13))]

    counts = count_trees(sets, odds, 12)
    for first, arity in [(0, 1), *zip(sets.first_place, sets.arity, strict=True)]:
        for place in range(first, first + arity):
            assert counts[ONE, place] == pytest.approx(logarithms(one, place))
            assert counts[REST, place] == pytest.approx(logarithms(rest, place, first + arity))


def test_the_chances_of_large_binary_trees_follow_catalans_numbers():
    language = cgp.Problem([1.0], [1.0], ["x"], "add", constants=None).language
    counts = count_trees(MutationSets(Constraints(), language), np.array([[1.0, 99.0]] * 3), 3000)
    for pairs in 0, 32, 700, 1499:
        trees = math.comb(2 * pairs, pairs) // (pairs + 1)
        expected = math.log(trees) + pairs * math.log(0.01) + (pairs + 1) * math.log(0.99)
        assert counts[ONE, 0, 2 * pairs + 1] == pytest.approx(expected, rel=1e-12)
    assert (counts[ONE, 0, ::2] == -np.inf).all()


def test_an_f_spec_of_a_function_names_its_callers():
    found = members(compiled(OPEN + "F_(and) = not"))
    assert "and" not in found["not[0]"]
    assert "not" in found["and[0]"]


def test_later_weights_win_and_a_short_list_repeats():
    sets = compiled("WEIGHT\n(*)[2](*) = 0.5\n(if)[1 2](a0 d0 d1) = 2 3")
    assert list(members(sets)["if[2]"].values()) == [0.5, 0.5, 0.5, 0.5, 2, 3, 3]
    assert list(members(sets)["if[1]"].values()) == [1, 1, 1, 1, 2, 3, 3]


def test_useless_functions_are_removed_in_turn():
    sets = compiled(
        OPEN + "F_(not)[0] = *\nF_(or)[1] = and or if a0 d0 d1\nF_(if) = *\nF_ROOT = if"
    )
    assert sets.removed == {
        "or": "useless, as slot or[1] allows only not; slot not[0] allows no label",
        "not": "useless, as slot not[0] allows no label",
        "if": "no slot that the root leads to allows it",
    }
    found = {slot: " ".join(labels) for slot, labels in members(sets).items()}
    assert found == dict.fromkeys(["root", "and[0]", "and[1]"], "and a0 d0 d1")


def test_files_as_people_save_them():
    clean = "FTSPEC\nT_ROOT = if\nT_(if)[*] = a0 d0\nENDSECTION\nENDFILE"
    messy = "# mine\r\n\r\n ftspec # hi\r\n\tT_ROOT=IF \r\nt_( if )[ * ]=A0\td0\r\n\r\n"
    messy += "EndSection\rENDFILE\n#"
    one, other = (members(MutationSets(Constraints(text=t), LANGUAGE)) for t in (clean, messy))
    assert one == other


TYPED = "TYPE\nTYPELIST = bit word\n(and or)(bit bit) = bit\n(not)(bit) = bit\n"
TYPED += "(if)(bit bit bit) = bit\n(*) = bit\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (OPEN + "F_ROOT = d0 d9", "line 4, column 13: unknown label 'd9'"),
        (OPEN + "F_(d0)[0] = if", "line 4, column 4: unknown function 'd0'"),
        (OPEN + "F_(if not)[1] = if", "line 4, .* not has no argument 1"),
        (OPEN + "F_(*)[3] = if", "line 4, .* no argument 3"),
        (OPEN + "F_(if)[-1] = if", "line 4, .* no argument -1"),
        (OPEN + "F_(if)[] = if", "line 4, column 8"),
        (OPEN + "F_(if[0] = if", "line 4, column 6"),
        ("WEIGHT\n\nROOT(if) = -0.5", "line 3, .* cannot be negative"),
        ("WEIGHT\nROOT(if) = nan", "line 2, .* is a number"),
        ("WEIGHT\nROOT(if) = 1 2", "line 2, .* 2 weight"),
        ("WEIGHT\nROOT(*) = 0", "weights above 0 admit no finite tree: slot root"),
        ("FTSPEC\nT_ROOT = not", r"no finite tree: .* slot not\[0\] allows no label"),
        ("FTSPEC\nT_ROOT = not\nT_(not)[0] = not", r"not\[0\] allows only not; so it never ends"),
        ("FTSPEC\nF_(if)[0] = d0", "root allows no label. In FTSPEC every slot starts empty"),
        (TYPED + "ROOT = word", "slot root of type word allows no label"),
        (TYPED + "ROOT = byte", "line 7, .* unknown type 'byte'"),
        (TYPED + "(not)(bit) = bit", "line 7, .* already has this instance"),
        (TYPED + "(not)(bit bit) = bit", "line 7, .* takes 1 argument"),
        (TYPED + "(d0) = word", "line 7, .* already has a type"),
        (TYPED, "none for the root"),
    ],
)
def test_bad_constraints_are_refused(body, message):
    with pytest.raises(PushError, match=message):
        compiled(body)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"allow": {"if": "a0"}}, "a slot is 'root', or"),
        ({"root_type": 3}, "root_type must be text"),
        ({"text": 5}, "text must be text"),
        ({"text": " \n", "source": "mine.cgp"}, "mine.cgp is empty"),
        ({"allow": ["if"]}, "a dictionary"),
        ({"deny": {"root": 3}}, "expected names"),
        ({"weights": {"root": {"if": -1}}}, "cannot be negative"),
    ],
)
def test_bad_python_constraints_are_refused(given, message):
    with pytest.raises(PushError, match=message):
        MutationSets(Constraints(**given), LANGUAGE)


@pytest.mark.parametrize("adapt", ["ams", "ams-relative"])
def test_weights_at_the_ends_of_their_range_load_again(adapt):
    weights = {"*[*]": {"*": 1e-99, "and": 1e12}, "root": {"*": 1e12}}
    settings = {"population": 100, "generations": 2, "seed": 1, "max_size": 20}
    result = cgp.evolve("6-multiplexer", constraints={"weights": weights}, adapt=adapt, **settings)
    assert cgp.evolve("6-multiplexer", constraints=result.constraints, **settings).size


def test_too_many_instances_are_refused():
    types = {"add": [f"t{n} t{n} -> t{n + 1}" for n in range(2300)]}
    with pytest.raises(PushError, match="too many instances"):
        cgp.Run("sextic", constraints={"types": types})
