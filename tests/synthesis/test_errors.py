import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import push
import pushgp
from pushgp import Problem

LIMITS = {"step_limit": 1000, "number_limit": math.inf}


def errors(program, problem):
    """By output, then case."""
    run = pushgp.Run(problem, dialect="clojush", population=1, initial=[program], **LIMITS)
    run.step()
    assert run.population.total_errors[0] == pytest.approx(run.population.errors.sum())
    return run.population.errors[0].tolist()


def levenshtein(one, other):
    row = list(range(len(other) + 1))
    for index, item in enumerate(one, 1):
        above, row = row, [index]
        for column, wanted in enumerate(other):
            row.append(min(row[-1] + 1, above[column + 1] + 1, above[column] + (item != wanted)))
    return row[-1]


@pytest.mark.parametrize("items", ["ab", "a\u0161\0\U0001f600", [-1, 0, 255, 256, 2**40]])
def test_edit_distance_on_both_sides_of_64_items(items):
    rng, lengths = np.random.default_rng(0), [0, 1, 2, 7, 63, 64, 65, 128, 150]
    join = "".join if isinstance(items, str) else list
    pairs = [
        [join(items[i] for i in rng.integers(len(items), size=size)) for size in (one, other)]
        for one in lengths
        for other in lengths
    ]
    problem = Problem.from_cases([([a], b) for a, b in pairs], error="edit-distance")
    assert errors("in1", problem) == [levenshtein(a, b) for a, b in pairs]


@settings(deadline=None)
@given(st.lists(st.tuples(*[st.lists(st.integers(-9, 9), max_size=5)] * 2), min_size=1))
def test_vector_difference(pairs):
    problem = Problem.from_cases([([a], b) for a, b in pairs], output_types="vector_integer")
    assert errors("in1", problem) == [
        sum(abs(x - y) for x, y in zip(a, b, strict=False)) + 1000 * abs(len(a) - len(b))
        for a, b in pairs
    ]


@pytest.mark.parametrize(
    ("answer", "wanted", "fields", "error"),
    [
        (3, -4, {}, 7),
        (3, -4, {"error": "squared"}, 49),
        (3, -4, {"error": "Zero_One"}, 1),
        (0.1 + 0.2, 0.3, {}, 0),
        (1.0004, 1.0, {"tolerance": 0.0005}, 0),
        (1.5, 1.0, {"tolerance": 0.0005}, 0.5),
        (True, False, {}, 1),
        (push.Char("a"), push.Char("z"), {}, 1),
        ("kitten", "sitting", {}, 3),
        ("abc", "abd", {"error": "zero-one"}, 1),
        ("abc", "abc", {"error": "zero-one"}, 0),
        ([1.5, 2.0], [1.0], {"length_penalty": 10}, 10.5),
        ([True, True], [True, False], {}, 1),
        (["kitten", "a"], ["sitting", "b", ""], {}, 1004),
        ("abc", "a", {"error": lambda answer, wanted: len(answer) - len(wanted)}, 2),
        ("abc", "a", {"error": lambda answer, wanted: math.nan}, math.inf),
        ("abc", 5, {"penalty": 77}, 77),
    ],
)
def test_one_case(answer, wanted, fields, error):
    assert errors("in1", Problem([[answer]], [wanted], **fields)) == [error]


def test_several_outputs_have_a_register_and_an_error_each():
    problem = Problem([1, 2], [(1, "x", 5), (3, "2", 5)], penalty=100)
    program = "(in1 output_integer1 string_frominteger output_string2 5)"
    assert errors(program, problem) == [0, 1, 1, 0, 100, 100]


def test_printed_text_is_an_output():
    problem = Problem([1, 2], [("1!", 1), ("3!", 3)], output_types=["printed", "integer"])
    assert errors(r"(in1 in1 print_integer \! print_char)", problem) == [0, 1, 0, 1]


@pytest.mark.parametrize("selection", ["tournament", "lexicase", "epsilon-lexicase"])
def test_errors_that_are_not_finite_rank_worst(selection):
    def error(program):
        return [1, 2] if program.size == 7 else [math.nan, math.inf]

    run = pushgp.Run(error, selection=selection, population=200, generations=4, seed=1)
    list(run)
    assert (run.result().size, run.result().train_error) == (7, 3)
    assert sum(program.size == 7 for program in run.programs()) > 100


@pytest.mark.parametrize(
    ("fields", "settings", "message"),
    [
        ({"outputs": ["a"]}, {"atoms": "in1 integer_add string_dup"}, "none of the atoms can"),
        ({"outputs": [True]}, {"atoms": "IN1 INTEGER.+"}, "of type boolean, which none"),
        ({"outputs": ["a"], "output_types": "printed"}, {"atoms": '"a"'}, "of type printed"),
        ({"outputs": [(1, 2)]}, {"atoms": "in1 output_integer1"}, "lack output_integer2"),
        ({"outputs": ["a"]}, {"dialect": "push3"}, "no instruction of push3 handles string"),
        ({"outputs": [[[1]]]}, {}, "the output of case 0"),
        ({"outputs": [{}]}, {}, "the output of case 0"),
        ({"outputs": ["a"], "error": "squared"}, {}, "cannot score a string"),
        ({"error": "squaerd"}, {}, "did you mean 'squared'"),
        ({"error": 5}, {}, "error must be"),
        ({"input_types": "strng"}, {}, "did you mean 'string'"),
        ({"inputs": [1, "a"], "outputs": [1, 2]}, {}, "input 1 of case 1"),
        ({"test_inputs": [[1, 2]], "test_outputs": [1]}, {}, "in the test cases"),
        ({"test_inputs": [1], "test_outputs": ["a"]}, {}, "in the test cases"),
        ({}, {"atoms": "IN1:0"}, "a weight must be"),
        ({}, {"downsample_rate": 0.5, "downsample_size": 5}, "only one of them"),
        ({}, {"executions": 5}, "at least 5,000"),
        ({"inputs": range(40_000), "outputs": range(40_000)}, {"selection": "lexicase"}, "downsa"),
    ],
)
def test_refused_before_the_run(fields, settings, message):
    with pytest.raises(push.PushError, match=message):
        pushgp.Run(Problem(**{"inputs": [1], "outputs": [1]} | fields), **settings)
