import json
import re
import subprocess

import pytest
from typer.testing import CliRunner

import push
from push.cli import app
from push.language.options import OPTION_NAMES

from ..processes import command, environment


def push_run(*arguments):
    return CliRunner().invoke(app, ["run", *map(str, arguments)], catch_exceptions=False)


def piped(data, *arguments):
    return subprocess.run(["push", *arguments], input=data, capture_output=True, env=environment())


def test_notes_go_to_standard_error():
    done = push_run("-e", "(1 sawp + 2 2)", "--no-push-code", "--step-limit", 5)
    assert done.stdout == "integer: 1 2\nname:    sawp\nnext:    2\n"
    for note in ("did you mean `swap`?", "needs 2 INTEGERs, found 1", "--step-limit"):
        assert note in done.stderr


def test_a_trace_has_a_line_for_each_step():
    lines = push_run("-e", "(2 3 +)", "--trace").stdout.splitlines()
    expected = ["1 (2 3 +)", "2 2 integer: 2", "3 3 integer: 2 3", "4 + integer: 5"]
    assert [" ".join(line.split()) for line in lines[:4]] == expected


@pytest.mark.parametrize("flags", [[], ["--trace"]])
def test_json_is_whole_and_alone(flags):
    done = push_run("-e", "( dupp EXEC.Y 1 )", "--json", "--step-limit", 3000, *flags)
    line, state = json.loads(done.stdout), push.run("( dupp EXEC.Y 1 )", step_limit=3000)
    assert line["stacks"]["integer"] == state.stacks["integer"]
    assert line["stacks"]["code"] == ["( DUPP EXEC.Y 1 )"]
    assert (line["steps"], line["limits_hit"], line["printed"]) == (3000, ["steps"], "")


def test_every_option_is_a_flag():
    text = push_run("--help").stdout
    assert [name for name in OPTION_NAMES if f"--{name.replace('_', '-')}" not in text] == []


def test_inputs_are_literals_of_the_dialect():
    done = push_run("-e", "()", "--json", "--input", "-3", "--input", "1e2", "--input", "T")
    stacks = json.loads(done.stdout)["stacks"]
    assert (stacks["integer"], stacks["float"], stacks["boolean"]) == ([-3], [100.0], [True])


@pytest.mark.parametrize("given", ["T", "1 2", "(1)", "", "(", "INTEGER.RAND", "1e999"])
def test_other_inputs_are_refused(given):
    with pytest.raises(push.PushError, match="push3 literal"):
        push_run("-e", "INTEGER.+", "--input", given)


def test_a_saved_program_runs_as_it_was_saved(tmp_path):
    path, program = tmp_path / "p.push", push.parse("(in1 +)", "push3")
    push.save(path, program, {"step_limit": 2, "point_limit": None}, {"columns": ["a\nb", "é"]})
    saved = push.load(path)
    assert (saved.program, saved.program.dialect) == (program, "push3")
    assert (saved.options, saved.extras) == ({"step_limit": 2}, {"columns": ["a\nb", "é"]})
    assert json.loads(push_run(path, "--json").stdout)["limits_hit"] == ["steps"]
    assert json.loads(push_run(path, "--json", "--step-limit", 9).stdout)["stacks"]["name"] == ["+"]
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b" \r\n\r\n"))
    assert push.load(path) == saved


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("; push program 2\n1", "version 2"),
        ("; push program 1\n1", "dialect"),
        ("; push program 1\n; dialect: push1\n; options: {\n1", "JSON object"),
        ('; push program 1\n; dialect: push1\n; options: {"steps": 1}\n1', "unknown option"),
        ('; push program 1\n; dialect: push1\n; needs: {"zen": "this:s"}\nzen', "--import this"),
        ("; push program 1\n; dialect: push1\n(1", "p.push, line 3, column 1"),
        ("; push program 1\n; dialect: push1\n", "no program"),
        ("; push session 1\n; dialect: push1\n", ":load"),
    ],
)
def test_bad_files(text, message, tmp_path, capsys):
    (tmp_path / "p.push").write_text(text)
    with pytest.raises(push.PushError, match=re.escape(message)):
        push.load(tmp_path / "p.push")
    assert capsys.readouterr().out == ""  # importing `this` would print


def test_piped_input_goes_on_after_an_error():
    done = piped(b"\xef\xbb\xbf1 2\r\n3 )\r\n(4 ; )\r\n +)\r\n:quit\r\n5\r\n")
    assert done.stdout == b"integer: 1 2\ninteger: 1 6\n"
    assert b"error: line 2, column 3: this ')' closes nothing" in done.stderr
    assert done.returncode == 2


@pytest.mark.parametrize("arguments", [[], ["run", "-"]])
def test_a_saved_program_can_be_piped(arguments):
    done = piped(b"; push program 1\n; dialect: push3\n(1 2 +)\n", *arguments)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, b"integer: 1 2")


def test_the_prompt_needs_neither_numba_nor_numpy():
    source = "import sys, push.cli, push.repl.terminal; print({'numba', 'numpy'} & {*sys.modules})"
    assert command("python", "-c", source).stdout == "set()\n"


@pytest.mark.parametrize("line", ["push <&-", "push >&- </dev/null", "push run -e 1 <&- >&- 2>&-"])
def test_a_closed_stream_is_an_empty_one(line):
    done = command("sh", "-c", f"python -m {line}")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("package", ["push", "pushgp", "cgp"])
def test_ctrl_c_while_a_command_loads_is_quiet(package, tmp_path):
    (tmp_path / "dataclasses.py").write_text("raise KeyboardInterrupt")  # among the first imports
    done = command("python", "-m", package, "--help", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (130, "")
