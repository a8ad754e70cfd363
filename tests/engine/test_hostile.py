"""Programs that would run for ever or fill the memory stop at a limit, and say so."""

import pytest

import push

FOR_EVER = "( EXEC.Y ( {} ) )"
LARGE = "( " + "CODE.NOOP " * 9000 + ")"


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("(code dup do)", {"steps"}),
        ("(code dup do* 1)", {"steps"}),
        ("(code dup dup list code dup map)", {"steps"}),
        ("( CODE.DUP CODE.DO )", {"steps"}),
        (FOR_EVER.format("CODE.DUP CODE.LIST"), {"steps", "points"}),
        (FOR_EVER.format("CODE.DUP CODE.APPEND CODE.DUP"), {"steps", "points"}),
        ("( 2 EXEC.Y ( INTEGER.DUP INTEGER.* ) )", {"steps", "number"}),
        ("( 2.0 EXEC.Y ( FLOAT.DUP FLOAT.* FLOAT.DUP FLOAT.POP ) )", {"steps", "number"}),
        ("( 9223372036854775807 EXEC.DO*TIMES ( ) )", {"steps"}),
        (f"( F EXEC.DEFINE ( F {LARGE[1:-1]} ) F )", {"steps", "depth"}),
    ],
    ids=lambda value: value[:50] if isinstance(value, str) else " ".join(sorted(value)),
)
def test_it_stops_at_a_limit(text, limits):
    assert push.run(text).limits_hit == limits


def test_hoarding_large_code_ends_the_run():
    state = push.run(f"( CODE.QUOTE {LARGE} EXEC.Y ( CODE.DUP CODE.CDR CODE.SWAP ) )")
    assert state.limits_hit == {"points"}
    assert 900 < len(state.stacks["code"]) < 2000


def test_a_long_run_reclaims_its_heap_and_keeps_its_values():
    body = "INTEGER.+ 1.0 FLOAT.+ CODE.DUP CODE.CDR CODE.POP X INTEGER.+"
    text = f"( 7 X INTEGER.DEFINE 0.5 CODE.QUOTE ( A ( B 2 ) ) 0 1000000 EXEC.DO*COUNT ( {body} ) )"
    state = push.run(text, step_limit=10**8, push_code=False)
    assert state.stacks["integer"] == [sum(range(10**6)) + 7 * 10**6]
    assert state.stacks["float"] == [10**6 + 0.5]
    assert [str(item) for item in state.stacks["code"]] == ["( A ( B 2 ) )"]
    assert not state.limits_hit


def test_a_group_that_fills_the_heap_reclaims_it():
    text = "( 0 IN1 200000 INTEGER.+ EXEC.DO*TIMES ( IN1 INTEGER.+ ) )"
    answers = push.run_cases(text, [[x] for x in range(20)], step_limit=10**7)
    assert answers[0].tolist() == [x * (x + 200_000) for x in range(20)]


def test_a_group_that_hoards_starts_again_in_parts():
    text = "( IN1 90000 EXEC.DO*TIMES ( INTEGER.DUP IN1 INTEGER.+ ) )"
    answers = push.run_cases(text, [[x] for x in range(64)], step_limit=10**7)
    assert answers[0].tolist() == [x * 90_001 for x in range(64)]


def test_splitting_with_very_deep_stacks():
    text = "( 1 90000 EXEC.DO*TIMES INTEGER.DUP INTEGER.STACKDEPTH IN1 INTEGER.YANK"
    text += " INTEGER.+ IN1 INTEGER.+ )"
    cases = [[x] for x in range(64)]
    answers = push.run_cases(text, cases, step_limit=10**7, push_inputs=False)
    assert answers[0].tolist() == [90_002 + x for x in range(64)]
