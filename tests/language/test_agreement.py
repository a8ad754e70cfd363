"""The engine agrees with the oracle on random programs, one case at a time and in groups.

PUSH_RANDOM_PROGRAMS sets how many programs each test runs per dialect. A larger number
extends the same sequence of programs.
"""

import math
import os
from random import Random

import pytest

import push

from ..engine.skipping import cycle_skipping
from . import oracle
from .outcomes import differences, outcome_of, run_engine, same
from .random_programs import FLAVOURS, Generator

PROGRAMS = int(os.environ.get("PUSH_RANDOM_PROGRAMS", "3000"))
PER_FLAVOUR = math.ceil(PROGRAMS / len(FLAVOURS))
BATCH = 4

pytestmark = [
    pytest.mark.usefixtures("skipping_cycles"),
    pytest.mark.parametrize("flavour", FLAVOURS),
    pytest.mark.parametrize("dialect", oracle.DIALECTS),
]


@pytest.fixture
def skipping_cycles():
    with cycle_skipping(True):
        yield


def predict(text: str, cases: list[list], options: dict) -> list[oracle.Outcome] | None:
    """The oracle's outcome for each case, or None if one of them runs a random instruction."""
    distinct = dict.fromkeys(map(tuple, cases))
    try:
        outcomes = {inputs: oracle.run(text, inputs=inputs, **options) for inputs in distinct}
    except oracle.Unpredictable:
        return None
    return [outcomes[tuple(inputs)] for inputs in cases]


def require(wrong: list[str], **context):
    if wrong:
        lines = [f"{name} = {value!r}" for name, value in context.items()]
        pytest.fail("\n".join([*wrong, "", *lines]), pytrace=False)


def noting(call, **context):
    """Call the engine, and say on what if it raises."""
    try:
        return call()
    except Exception as error:
        error.add_note("\n".join(f"{name} = {value!r}" for name, value in context.items()))
        raise


def check_run(text: str, inputs: list, expected: oracle.Outcome, options: dict):
    context = {"program": text, "inputs": inputs, "options": options}
    actual = noting(lambda: run_engine(text, inputs=inputs, **options), **context)
    require(differences(actual, expected, text), **context)


def check_run_each(text: str, cases: list[list], expected: list[oracle.Outcome], options: dict):
    context = {"program": text, "cases": cases, "options": options}
    program = push.parse(text, dialect=options["dialect"])
    states = noting(lambda: push.run_each(program, cases, **options), **context)
    for inputs, state, outcome in zip(cases, states, expected, strict=True):
        require(differences(outcome_of(state), outcome, text), inputs=inputs, **context)


def check_run_cases(expected: dict[str, list], cases: list[list], output: str, options: dict):
    context = {"programs": list(expected), "cases": cases, "output": output, "options": options}
    programs = [push.parse(text, dialect=options["dialect"]) for text in expected]
    answers, limits = noting(
        lambda: push.run_cases(programs, cases, output=output, return_limits=True, **options),
        **context,
    )
    assert answers.shape == (len(programs), len(cases))
    tops = answers.tolist()  # A masked answer becomes None.
    for row, (text, outcomes) in enumerate(expected.items()):
        for column, outcome in enumerate(outcomes):
            hit = sorted(name for name, flags in limits.items() if flags[row, column])
            stack = outcome.stacks[output]
            got = (tops[row][column], hit)
            wanted = (stack[-1] if stack else None, sorted(outcome.limits_hit))
            if not same(got, wanted, text):
                wrong = [f"answer and limits: expected {wanted}, got {got}"]
                require(wrong, program=text, inputs=cases[column], **context)


def test_single_runs_agree(dialect, flavour):
    generator = Generator(Random(f"single {dialect} {flavour}"), dialect, flavour)
    for _ in range(PER_FLAVOUR):
        text, options = generator.program(), generator.options() | {"dialect": dialect}
        inputs = generator.cases(1)[0] if generator.chance(0.9) else []
        if expected := predict(text, [inputs], options):
            check_run(text, inputs, expected[0], options)


def test_groups_agree(dialect, flavour):
    rng = Random(f"groups {dialect} {flavour}")
    generator = Generator(rng, dialect, flavour)
    for _ in range(math.ceil(PER_FLAVOUR / BATCH)):
        count = rng.choice([70, 130]) if generator.chance(0.03) else rng.randint(2, 20)
        cases, options = generator.cases(count), generator.options() | {"dialect": dialect}
        texts = [generator.program() for _ in range(BATCH)]
        expected = {text: found for text in texts if (found := predict(text, cases, options))}
        for text, outcomes in expected.items():
            check_run_each(text, cases, outcomes, options)
        if expected:
            for output in ["integer", "float", "boolean"]:
                check_run_cases(expected, cases, output, options)
