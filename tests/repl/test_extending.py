"""Users' instructions. They stay declared for the whole process, so the names here are odd."""

import math
import warnings

import numpy as np
import pytest

import push
from push.debugger import reference
from push.dialects import DIALECTS
from push.repl.commands import respond
from push.repl.session import Console, Session

from ..processes import ROOT, command, python

LARGEST = 2**63 - 1


@pytest.fixture(autouse=True)
def forget_them():
    before = {name: dict(dialect.words) for name, dialect in DIALECTS.items()}
    yield
    for name, dialect in DIALECTS.items():
        for spelling in dialect.words.keys() - before[name].keys():
            del dialect.words[spelling]


def integers(text, **options):
    return push.run(text, **options).stacks["integer"]


@pytest.mark.parametrize("in_python", [False, True])
def test_results_when_overflow_and_exceptions(in_python):
    @push.instruction(name="odd-power", when=lambda a, b: b >= 0, python=in_python)
    def power(a: push.Integer, b: push.Integer) -> push.Integer:
        if a == 13:
            raise ValueError("unlucky")
        return a**b

    rows = [(a, b) for a in range(-9, 10) for b in range(-2, 70, 3)]
    expected = [b if b < 0 else max(min(a**b, LARGEST), -LARGEST - 1) for a, b in rows]
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # as when it falls back to Python
        assert push.run_cases("odd-power", rows, workers=2)[0].tolist() == expected
    for dialect in DIALECTS:
        state = push.run("(10 30 odd-power)", dialect=dialect, number_limit=1000)
        assert (state.stacks["integer"], state.limits_hit) == ([1000], {"number"})
    assert push.Debugger("(2 -1 odd-power)").resume().notes == [
        "`odd-power` did nothing with 2 and -1."
    ]
    for attempt in (
        lambda: push.run("(13 2 odd-power)"),
        lambda: push.run_cases(["odd-power"] * 600, [(1, 1), (13, 2)], workers=2),
        lambda: push.Debugger("(13 2 odd-power)").resume(),
    ):
        with pytest.raises(push.InstructionError, match=r"odd-power\(13, 2\).*unlucky") as caught:
            attempt()
        assert isinstance(caught.value.__cause__, ValueError)
    assert integers("(2 5 odd-power)") == [32]


def test_compiled_code_does_not_call_python_back():
    @push.instruction
    def odd_parts(x: push.Float, up: push.Boolean) -> tuple[push.Integer, push.Float]:
        """The whole part, and the root."""
        return (math.ceil(x) if up else math.floor(x)), math.sqrt(abs(x))

    state = push.run("(6.25 true odd_parts)")
    assert (state.stacks["integer"], state.stacks["float"]) == ([7], [2.5])
    odd_parts.function.__code__ = (lambda x, up: 1 / 0).__code__
    assert integers("(6.25 false odd_parts)") == [6]
    text = reference.describe("odd_parts")
    assert "x:FLOAT up:BOOLEAN -> INTEGER FLOAT" in text and "The whole part, and the root." in text


def test_a_number_instruction_serves_both_types():
    @push.instruction(python=True)
    def odd_square(a: push.Number) -> push.Number:
        return a * a

    for text in (
        "(3 odd_square 1.5 float odd_square)",
        "(3 INTEGER.ODD_SQUARE 1.5 FLOAT.ODD_SQUARE)",
    ):
        state = push.run(text)
        assert (state.stacks["integer"], state.stacks["float"]) == ([9], [2.25])
    assert push.run("(1e200 float odd_square)").stacks["float"] == [1e200]


def test_redeclaring_without_a_source_file():
    source = "@push.instruction\ndef odd_step(a: int) -> int:\n    return a + {}"
    exec(source.format(1), {"push": push, "__name__": "cell"})
    program = push.parse("(10 odd_step)")
    assert integers(program) == [11]
    exec(source.format(2), {"push": push, "__name__": "cell"})
    assert integers(program) == [12]


def test_what_numba_cannot_compile_runs_with_a_warning():
    table = {1: np.int64(5), 2: "five"}

    @push.instruction
    def odd_lookup(key: push.Integer) -> push.Integer:
        return table[key]

    with pytest.warns(UserWarning, match="odd_lookup"):
        assert integers("(1 odd_lookup)") == [5]
    with pytest.raises(push.InstructionError, match="'five', which is not INTEGER"):
        push.run("(2 odd_lookup)")


def test_strings_and_vectors():
    @push.instruction(python=True)
    def odd_lengths(text: str, gap: push.Char) -> list[int]:
        return [len(part) for part in text.split(gap)]

    assert push.run(r'("ab-c" \- odd_lengths)').stacks["vector_integer"] == [[2, 1]]
    assert "text:STRING gap:CHAR -> VECTOR_INTEGER" in reference.describe("odd_lengths")


def test_the_repl_imports_an_edited_file_again(tmp_path):
    path, session = tmp_path / "odd_module.py", Session.empty()
    for number in (1, 100):
        path.write_text(
            "import push\n@push.instruction(python=True)\n"
            f"def odd_constant() -> int:\n    return {number}\n"
        )
        session = respond(session, f":import {path}\nodd_constant", Console())
    assert session.state.stacks["integer"] == [1, 100]


def test_bad_declarations():
    def bare(a):
        return a

    def typed(a: int) -> int:
        return a

    with pytest.raises(push.PushError, match="annotate its parameter `a`"):
        push.instruction(bare)
    for name in ("dup", "INTEGER.+", "12", "true", "in1", "two words", "a("):
        with pytest.raises(push.PushError, match="give another"):
            push.instruction(name=name)(typed)


def test_the_example_evolves_saves_and_reloads(tmp_path):
    example = ROOT / "examples/own_instruction.py"
    done = command("python", example, cwd=tmp_path)
    assert "solved: True" in done.stdout and "GCD" in done.stdout, done.stderr
    refused = command("push", "run", "lcm.push", cwd=tmp_path)
    assert refused.returncode == 2 and "--import own_instruction" in refused.stderr
    source = f"""
import sys; sys.path.append({str(example.parent)!r})
import own_instruction, push
print(push.load("lcm.push").run([1001, 91 * 5]).stacks["integer"][-1])"""
    assert python(source, cwd=tmp_path).stdout == f"{math.lcm(1001, 455)}\n"
