"""Steps on large values count toward a limit on work, whatever the grouping."""

from unittest.mock import patch

import pytest

import push
from push.debugger.explaining import limit_notes
from push.language.options import Options

LIMIT = 1_000_000
OPTIONS = {"dialect": "clojush", "step_limit": 5003, "point_limit": 10**5, "length_limit": 10**5}


@pytest.fixture(autouse=True)
def low_limit():
    """The real limit takes seconds to reach."""
    real = Options.work_limit.fget
    low = property(lambda options: LIMIT if options.step_limit == 5003 else real(options))
    with patch.object(Options, "work_limit", low):
        yield


def code_loop(points):
    body = "code_dup code_length integer_pop integer_inc"
    return f"(0 code_quote ({' 1' * (points - 1)}) exec_y ({body}))"


@pytest.mark.parametrize(("points", "rounds"), [(10_000, 714), (10_001, 99), (50_000, 20)])
def test_only_code_past_ten_thousand_points_counts(points, rounds):
    state = push.run(code_loop(points), **OPTIONS)
    assert state.stacks["integer"][0] == rounds
    assert state.limits_hit == {"steps"}


def test_each_case_counts_its_own_strings():
    text = "(0 in1 exec_y (string_reverse integer_inc))"
    lengths = [5, 20_000, 10_000, 50_000, 20_000, 0]
    cases = [["ab" * (length // 2)] for length in lengths]
    together = push.run_each(text, cases, **OPTIONS)
    assert [state.stacks["integer"] for state in together] == [
        [LIMIT // length if length > 10_000 else 1000] for length in lengths
    ]
    assert together == [push.run(text, case, **OPTIONS) for case in cases]


def test_the_debugger_stops_at_the_same_step_and_the_note_says_why():
    state = push.run(code_loop(50_000), **OPTIONS)
    debugger = push.Debugger(code_loop(50_000), **OPTIONS).resume()
    assert debugger.finished
    assert debugger.state == state
    (note,) = limit_notes(state, Options(step_limit=5003), str)
    assert f"after {state.steps} steps, having worked through 1,000,000 items" in note


def test_raising_the_step_limit_raises_the_limit():
    limits = [Options(step_limit=steps).work_limit for steps in (10, 10**5, 10**6, 2**62)]
    assert limits == [10**9, 10**9, 10**10, 2**62]
