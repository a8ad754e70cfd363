"""Exports give the engine's answers, in a Python that lacks the package."""

import json

import pytest

import push
from push.dialects import DIALECTS
from push.dialects.vocabulary import WORDS
from push.engine.declaration import instruction
from push.export.actions import form_of
from push.export.exporting import export
from push.instructions import points
from push.language.opcodes import CODE, STACK_NAMES
from push.language.values import stack_of
from tests.export.agreement import check, disagreements, random_batch
from tests.shared import shared_file


@pytest.mark.parametrize("dialect", DIALECTS)
def test_random_programs_agree_with_the_engine(dialect):
    assert list(check(dialect, 150)) == []


@pytest.mark.parametrize("plain", [False, True])
def test_every_instruction_has_a_form(plain):
    for dialect in DIALECTS:  # A dialect adds its words when it is first used.
        push.parse("(in1)", dialect)
    variants = [
        pair for word in WORDS.values() if not word.foreign for pair in word.variants.items()
    ]
    assert len(variants) > 600
    for own, declared in [*variants, (CODE, points.quoted)]:
        assert callable(form_of(declared, own, plain).function)


def test_an_instruction_that_needs_the_engine_and_has_no_form_is_refused():
    declared = instruction(points.literal.function)
    with pytest.raises(push.PushError, match="`literal` has no Python form"):
        form_of(declared, CODE, False)


FLOATS = [0.0, 1.0, -1.0, 0.5, -2.0, 41.0, -41.5, 1e-3, 1e7, 1.2345e-7, 987654321.123, 1e20, -1e300]
INTEGERS = [0, 1, -1, 2, -7, 63, 10**12, 2**53 + 1, 2**63 - 1, -(2**63)]
TEXTS = ["", "+5", "-", ".5f", "1.e3", " 7 ", "1e999", "-Infinity", "NaN", "9" * 19, "0" * 30 + "1"]
TEXTS += ["1e-320", "0." + "3" * 30, "1e", "٣", "ǆ ß\x1cİ", "\x1c a\vb \x1f", "1_0"]
EDGES = {"float": FLOATS, "integer": INTEGERS, "string": TEXTS}


@pytest.mark.parametrize("arithmetic", [None, "plain", "strict"])
@pytest.mark.parametrize("kind", EDGES)
@pytest.mark.parametrize("dialect", ["clojush", "propeller"])
def test_each_instruction_agrees_on_extreme_values(dialect, kind, arithmetic):
    outputs = ["integer", "float", "boolean", "char", "string", "printed"]
    programs = [
        push.parse(f"(in1 in2 {spelling})", dialect)
        for spelling, word in DIALECTS[dialect].words.items()
        if word.reads == {kind} and not word.foreign and "dup" not in spelling
    ]
    cases = [[a, b] for a in EDGES[kind] for b in EDGES[kind]]
    assert disagreements(programs, [kind, kind], outputs, cases, arithmetic=arithmetic) == []


@pytest.mark.parametrize("arithmetic", [None, "strict"])
@pytest.mark.parametrize("dialect", ["clojush", "propeller"])
def test_instructions_agree_when_their_results_stack_is_full(dialect, arithmetic):
    outputs = ["integer", "boolean", "string", "vector_boolean"]
    programs = [
        push.parse(f"(true false 1 in1 in1 in2 in3 {spelling})", dialect)
        for spelling, word in DIALECTS[dialect].words.items()
        if word.stacks <= {*outputs} and len(word.stacks) > 1 and not word.foreign
    ]
    assert len(programs) > 20
    inputs = ["string", "vector_boolean", "integer"]
    cases = [["", [], 0], ["12", [True, False], 1]]
    options = {"arithmetic": arithmetic, "depth_limit": 2}
    assert disagreements(programs, inputs, outputs, cases, **options) == []


@pytest.mark.parametrize("dialect", ["push1", "push3", "clojush"])
def test_programs_without_loops_or_changing_depths_have_no_stack(dialect):
    repeating = "do", "exec", "rand", "map", "dup_times", "pushall", "allfrom", "split", "parse_to"
    repeating += "define", "code.if"  # These run code, and so can recurse.
    checked = 0
    for number in range(4):
        programs, inputs, outputs, _, _ = random_batch(dialect, number)
        for program in programs:
            words = str(program).lower().replace("(", " ( ").replace(")", " ) ").split()
            kept = [w for w in words if w != "if" and not any(part in w for part in repeating)]
            done = export(" ".join(kept), inputs, outputs, dialect=dialect)
            assert not done.uses_stack, (" ".join(kept), done.reason)
            checked += 1
    assert checked == 200


def test_published_programs_agree_and_most_have_no_stack():
    lines = shared_file("data/clojush-programs.jsonl").read_text("utf-8").splitlines()
    from tests.clojush.test_published import OUTPUTS, cases

    without_stack = 0
    for entry in map(json.loads, lines):
        rows = [row for row, _ in cases(entry["problem"])]
        rows = rows[:: len(rows) // 40 + 1]
        inputs = [STACK_NAMES[max(map(stack_of, column))] for column in zip(*rows, strict=True)]
        outputs = OUTPUTS.get(entry["problem"], ["printed"])
        program, limit = push.parse(entry["program"]), entry["step_limit"]
        assert disagreements([program], inputs, outputs, rows, step_limit=limit) == []
        without_stack += not export(program, inputs, outputs, step_limit=limit).uses_stack
    assert 2 * without_stack >= len(lines) == 13
