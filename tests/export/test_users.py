"""Users' text, instructions, mistakes and commands."""

import ast
import textwrap

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from typer import Typer
from typer.testing import CliRunner

import push
from push.export.command import export as export_command
from push.language.literals import literal_text
from tests.export.test_reading import function
from tests.processes import python

AWKWARD = [
    "len",
    "class",
    "a b",
    "a_b",
    "a_b",
    "",
    "1st",
    "ﬁ",
    "fi",
    "program",
    "x\nimport os",
    "RULES",
]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=6), min_size=1, max_size=4), st.text(max_size=12), st.booleans())
@example(AWKWARD, '""" \\ \' # \n\0\ud800', False)
@example(AWKWARD, '""" \\ \' # \n\0\ud800', True)
@example(["coding: utf-7", "__debug__", "None", "n", "printed"], "\r\n\n\n", False)
def test_names_and_strings_stay_text(names, text, exact):
    lengths = " ".join(f"in{n + 1} string_length integer_add" for n in range(len(names)))
    program = f"({literal_text(text)} in1 string_concat print_string {lengths})"
    inputs = ["string"] * len(names)
    source = push.to_python(program, inputs, ["printed", "integer"], names=names, exact=exact)
    values = ["x" * (n + 1) for n in range(len(names))]
    assert function(source.encode())(*values) == (text + "x", len("".join(values)))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"inputs": "integer"}, "inputs must be a list of strings"),
        ({"inputs": ["integr"]}, "integer"),
        ({"inputs": ["string"]}, "push3 input type"),
        ({"inputs": ["integer"], "names": ["a", "b"]}, "names has 2"),
        ({"output": "code"}, "cannot be exported"),
        ({"output": []}, "at least one"),
        ({"output": 3}, "output must be a list"),
        ({"exact": "yes"}, "exact must be"),
        ({"step_limt": 3}, "step_limit"),
        ({"arithmetic": "fast"}, "plain"),
    ],
)
def test_bad_arguments_are_named(keywords, message):
    with pytest.raises(push.PushError, match=message):
        push.to_python("(1 INTEGER.DUP)", **keywords)


OWN = """
import math
import numpy as np
import push

SCALE = 10

def helper(a):
    return math.isqrt(abs(a)) * SCALE

@push.instruction(when=lambda a, b: b != 0, python=True)
def both_parts(a: int, b: int) -> tuple[int, float]:
    return helper(a) // b, a % b

@push.instruction
def emptied(items: list[int]) -> int:
    items.clear()
    return 0

@push.instruction(when=lambda a: np.isfinite(a) and a > 0, python=True)
def with_numpy(a: float) -> float:
    return float(np.cbrt(a))
"""
CHECK = """
import own, push

def run(program, inputs, outputs, exact, *values):
    source = push.to_python(program, inputs, outputs, exact=exact, dialect="clojush")
    scope = {}
    exec(source, scope)
    return "from own import" in source, repr(scope["program"](*values))

for exact in (False, True):
    arguments = "(in1 in2 both_parts)", ["integer"] * 2, ["integer", "float"], exact
    assert run(*arguments, 17, 3) == (False, "(13, 2.0)")
    assert run(*arguments, 17, 0) == (False, "(0, None)")
    program = "(in1 emptied in1 vector_integer_length integer_add)"
    assert run(program, ["vector_integer"], "integer", exact, [1, 2]) == (False, "2")
    assert run("(in1 with_numpy)", ["float"], "float", exact, 8.0) == (True, "2.0")
    assert run("(in1 with_numpy)", ["float"], "float", exact, -8.0) == (True, "-8.0")

@push.instruction
def sourceless(a: int) -> int:
    return a

try:
    push.to_python("(1 sourceless)")
except push.PushError as error:
    print(error)
"""


def test_users_instructions_are_copied_or_imported(tmp_path):
    (tmp_path / "own.py").write_text(textwrap.dedent(OWN))
    done = python(CHECK, cwd=tmp_path)  # It has its own process, since it adds instructions.
    assert done.returncode == 0, done.stderr
    assert "`sourceless` cannot be exported" in done.stdout


def invoke(*arguments):
    app = Typer()
    app.command()(export_command)
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout


def test_the_command_follows_a_saved_model(tmp_path):
    header = {"inputs": {"cost": "float", "people": "float"}, "outputs": ["float"], "relies_on": []}
    push.save(tmp_path / "best.push", "(in1 in2 float_div)", {"arithmetic": "plain"}, header)
    source = invoke(tmp_path / "best.push", "--to", "python")
    assert [argument.arg for argument in ast.parse(source).body[0].args.args] == ["cost", "people"]
    assert (function(source)(9.0, 2.0), function(source)(9.0, 0.0)) == (4.5, None)


def test_the_command_takes_types_and_refuses_mistakes():
    shown = invoke("-e", "(in1 string_length)", "--input", "word=string", "--output", "integer")
    assert shown == "def program(word):\n    return len(word)\n"
    for arguments, message in [
        (["-e", "(in1 integer_inc)"], "give each one's type"),
        (["-e", "(1)", "--to", "pyton"], "python"),
        ([], "either a FILE"),
    ]:
        with pytest.raises(push.PushError, match=message):
            invoke(*arguments)
