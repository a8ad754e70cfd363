from random import Random

import pytest

import push
from push.dialects import DIALECTS

from ..language import oracle
from ..language.outcomes import differences, outcome_of
from ..language.random_programs import FLAVOURS, Generator


def random_runs(dialect, count):
    for flavour in FLAVOURS:
        generator = Generator(Random(f"debug {dialect} {flavour}"), dialect, flavour)
        for _ in range(count):
            options = generator.options() | {"dialect": dialect}
            yield generator.program(), generator.cases(1)[0], options, generator.rng


@pytest.mark.parametrize("dialect", ["push1", "push3"])
def test_any_walk_through_a_run_agrees_with_the_oracle(dialect):
    checked = 0
    for text, inputs, options, rng in random_runs(dialect, 12):
        debugger = push.Debugger(text, inputs, **options)
        for _ in range(4):
            rng.choice([debugger.step, debugger.step, debugger.back])(rng.randint(0, 25))
            try:
                cut = options | {"step_limit": debugger.steps}
                expected = oracle.run(text, inputs=inputs, **cut)
            except oracle.Unpredictable:
                break
            actual = outcome_of(debugger.state)
            actual.limits_hit.update(expected.limits_hit & {"steps"})
            assert differences(actual, expected, text) == [], text
            checked += 1
    assert checked > 200


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_trace_of_random_code_ends_as_the_run_does(dialect):
    language, rng = DIALECTS[dialect], Random(dialect)
    words = [spelling for spelling, word in language.words.items() if not word.foreign]
    atoms = [*rng.sample(words, 45), "1", "3", "-2", "0.5", "true", "in1", "(2 0)", "()"]
    for seed in range(40):
        program = push.parse(" ".join(rng.choices(atoms, k=40)), dialect)
        arguments = {"inputs": [4], "seed": seed, "step_limit": 200}
        debugger, expected = push.Debugger(program, **arguments), push.run(program, **arguments)
        lines = [str(step) for step in debugger.trace()]
        assert debugger.state == expected
        assert [int(line.split()[0]) for line in lines] == list(range(1, expected.steps + 1))
        assert all("\n" not in line for line in lines)


def test_going_back_draws_the_same_random_numbers():
    debugger = push.Debugger("( FLOAT.RAND FLOAT.RAND 20 CODE.RAND )")
    first = debugger.resume().state
    assert debugger.back(3).state.stacks["float"] == first.stacks["float"][:1]
    assert debugger.resume().state == first


def test_breakpoints_in_both_directions():
    debugger = push.Debugger("( 0 3 EXEC.DO*COUNT INTEGER.+ )", push_code=False)

    def integers(move):
        return move("integer.+").state.stacks["integer"]

    assert [integers(debugger.resume) for _ in range(4)] == [[0, 0], [0, 1], [1, 2], [3]]
    assert debugger.finished
    assert [integers(debugger.rewind) for _ in range(4)] == [[1, 2], [0, 1], [0, 0], []]
    assert debugger.steps == 0


def test_a_breakpoint_can_be_a_name_and_ignores_quoted_code():
    assert push.Debugger("( F EXEC.DEFINE 1 G F )").resume("g").steps == 3
    assert push.Debugger("(quote + 1 2 +)").resume("+").steps == 5
    with pytest.raises(push.PushError, match="not a list"):
        push.Debugger("1").resume(["(1 2)"])


def test_a_run_that_fills_the_heap_is_collected():
    text, limit = "( 0 EXEC.Y ( 1 INTEGER.+ ) )", 3_000_000
    assert push.Debugger(text, step_limit=limit).resume().state == push.run(text, step_limit=limit)


@pytest.mark.parametrize(
    ("text", "options", "why"),
    [
        ("1.0 2.0 +", {}, "`+` needs 2 INTEGERs, found 0; 2 FLOATs are waiting, put `float` first"),
        ("1 2.0 +", {}, "`+` needs 2 INTEGERs, found 1"),
        ("dup", {}, "`dup` needs 1 INTEGER, found 0"),
        (
            "true dup",
            {},
            "`dup` needs 1 INTEGER, found 0; 1 BOOLEAN is waiting, put `boolean` first",
        ),
        ("quote not do", {}, "`not` needs 1 BOOLEAN, found 0"),
        (
            "1 2 FLOAT.*",
            {},
            "`FLOAT.*` needs 2 FLOATs, found 0; 2 INTEGERs are waiting, use `INTEGER.*`",
        ),
        ("TRUE EXEC.IF 1", {}, "`EXEC.IF` needs 2 EXEC items, found 1"),
        ("in2", {"inputs": [1]}, "`in2` did nothing: the run has 1 input"),
        ("1e308 1e308 FLOAT.*", {}, "`FLOAT.*` did nothing: its result is not finite"),
        ("1 dup", {"depth_limit": 1}, "`dup` did nothing: its result would pass depth_limit"),
        (
            "code dup list",
            {"point_limit": 3},
            "`list` did nothing: its result would pass point_limit",
        ),
    ],
)
def test_why_an_instruction_did_nothing(text, options, why):
    assert push.Debugger(text, **options).resume().notes == [why]
    assert [s.why_nothing for s in push.Debugger(text, **options).trace() if s.why_nothing] == [why]


def test_a_no_op_is_noted_once_however_late_it_comes():
    (note,) = push.Debugger("( 9000 EXEC.DO*TIMES ( ) 7 0 EXEC.Y INTEGER./ )").resume().notes
    assert note.startswith("`INTEGER./` did nothing with 7 and 0. ")


def test_trace_lines_stay_short_on_deep_stacks_and_deep_code():
    nested = "(" * 3000 + "1" + ")" * 3000
    steps = list(push.Debugger(f"( {nested} EXEC.Y ( 1 CODE.DUP ) )", step_limit=9000).trace())
    assert len(steps) == 9000
    assert max(len(str(step)) for step in steps) < 130
    assert any("[1,000 more] 1 1" in str(step) for step in steps)


def test_a_trace_shows_strings_and_what_is_printed():
    steps = list(push.Debugger('("ab" exec_string_iterate print_char)').trace())
    assert steps[1].changes == {"string": '"ab"'}
    assert [step.changes["printed"] for step in steps if "printed" in step.changes] == [
        '"a"',
        '"ab"',
    ]


@pytest.mark.parametrize(("first", "then"), [("(1 2)", "INTEGER.+"), ("(1 2 CODE.NOOP)", "+")])
def test_continuing_a_state_chooses_the_dialect_as_run_does(first, then):
    state = push.run(first)
    assert push.Debugger(then, state=state).resume().state == push.run(then, state=state)
