import re
from random import Random

import pytest

import push
from push.repl import catalog, commands
from push.repl.session import Console, Session

from ..language.random_programs import FLAVOURS, Generator
from ..processes import ROOT


def typed(*lines, session=None):
    session = session or Session.empty()
    for line in lines:
        session = commands.respond(session, line, Console())
    return session


def stacks(*lines, session=None):
    return {
        name: items for name, items in typed(*lines, session=session).state.stacks.items() if items
    }


def test_state_carries_over_and_lines_do_not_pile_up_on_code():
    assert stacks("2", "3 ; three", "", "; nothing", "+") == {"integer": [5]}
    assert stacks("SQ EXEC.DEFINE ( INTEGER.DUP INTEGER.* )", "7 SQ") == {"integer": [49]}
    assert stacks("quote", "(1 2)") == {"code": [push.parse("(1 2)")]}
    assert stacks(":limits push_code true", "1") == {"integer": [1], "code": [push.parse("1")]}


def test_the_first_instruction_chooses_the_dialect():
    assert typed("1 2 x").prompt == "push> "
    assert typed("1 2", "+").prompt == typed("float").prompt == "push1> "
    assert typed("1 2", "INTEGER.+", "+").prompt == "push3> "
    assert stacks("1 2 x", "INTEGER.+") == {"integer": [3], "name": ["X"]}
    assert typed("+", ":reset").prompt == "push> "
    assert typed(":reset", session=Session.empty("push3")).prompt == "push3> "


def test_changing_dialect_says_what_is_dropped(capsys):
    assert stacks("1 quote (+)", ":dialect PUSH3") == {"integer": [1]}
    assert "CODE did not carry over" in capsys.readouterr().out


@pytest.mark.parametrize("loop", ["EXEC.Y 1", "quote (1 code dup do) code dup do"])
def test_a_line_that_was_cut_off_does_not_go_on(loop, capsys):
    session = typed(":limits steps 20", loop)
    assert "cut off after 20 steps" in capsys.readouterr().out
    assert stacks("5", session=session)["integer"] == [*session.state.stacks["integer"], 5]
    assert "cut off" not in capsys.readouterr().out


def test_undo():
    assert stacks("1", "2", ":help", ":stacks", ":undo") == {"integer": [1]}
    assert stacks("1", ":reset", ":undo") == {"integer": [1]}
    assert stacks("1", ":debug 2 3", ":step", ":back", ":continue", ":undo") == {"integer": [1]}
    assert typed("1", "INTEGER.DUP", ":undo").prompt == "push> "


def test_debugging(capsys):
    session = typed("1", ":break INTEGER.*", "2 INTEGER.+ 4 INTEGER.* 5")
    assert session.prompt == "push3 step 4> "
    assert capsys.readouterr().out.endswith("integer: 3 4\nnext:    INTEGER.* 5\n")
    assert stacks("", ":stop", "9", session=session) == {"integer": [12, 9]}
    assert stacks(":back 2", ":stop", session=session) == {"integer": [1, 2]}
    assert stacks(":c", session=session) == {"integer": [12, 5]}
    assert typed(":c", ":rewind", session=session).paused_at == 4
    assert stacks(":unbreak", ":rewind", ":continue", session=session) == {"integer": [12, 5]}


def test_the_last_line_replays_with_its_random_numbers():
    session = typed("float rand rand")
    assert typed(":trace", session=session).state == session.state
    assert typed(":debug", ":step 100", session=session).state == session.state


def test_a_seed_fixes_a_session_and_lines_still_differ():
    first, second = (
        stacks("FLOAT.RAND", "FLOAT.RAND", session=Session.empty(seed=1)) for _ in "12"
    )
    assert first == second and len(set(first["float"])) == 2


def test_pasted_commands_and_code():
    pasted = ":dialect push3\nF EXEC.DEFINE\n( 1\n2 )\n:inputs 7\n\nF in1\n"
    assert stacks(pasted) == {"integer": [1, 2, 7]}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 2)", "closes nothing"),
        ("99999999999999999999", "64 bits"),
        (":udno", "did you mean ':undo'"),
        (":", "unknown command"),
        (":undo", "nothing to undo"),
        (":undo 2", "takes nothing"),
        (":save", "takes FILE"),
        (":save /no/such/folder/file", "cannot write"),
        (":load no-such-file", "cannot read"),
        (":import no_such_module", "cannot import"),
        (":dialect push2", "unknown dialect"),
        (":limits steps many", "whole number"),
        (":limits stpe_limit 5", "step_limit"),
        (":limits instructions dupp", "dup"),
        (":inputs x", "not one push1 literal"),
        (":help dupp", "did you mean 'dup'"),
        (":stacks integers", "did you mean 'integer'"),
        (":step", "nothing is paused"),
        (":debug", "no line"),
        (":debug 1 2\n:step -1", "number of steps"),
        (":debug 1 2\n3", "code is paused"),
        (":break (1)", "not a list"),
        (":unbreak dup", "unknown breakpoint"),
    ],
)
def test_bad_lines(line, message):
    with pytest.raises(push.PushError, match=re.escape(message)):
        typed(line)


def test_every_command_has_help_and_an_action():
    assert list(catalog.COMMANDS) == list(commands._ACTIONS)


def remembered(session):
    state = session.state
    kept = state.stacks, state.bindings, state.inputs, state.quoting, state.quoting_name
    return repr((*kept, state.printed, state.outputs, state.dialect, session.options))


@pytest.mark.parametrize("dialect", ["push1", "push3"])
def test_saving_and_loading_keeps_any_state(dialect, tmp_path):
    path = tmp_path / "my session"
    for flavour in FLAVOURS:
        generator = Generator(Random(flavour), dialect, flavour)
        for _ in range(4):
            lines = ":limits steps 300", ":inputs 1 true 2.5 -3", generator.program()
            session = typed(*lines, f":save {path}", session=Session.empty(dialect))
            assert remembered(typed(f':load "{path}"')) == remembered(session)


@pytest.mark.parametrize(
    "line",
    ["integer: 1.5", "integer: (", "integer: dup", "bound integer x: (1)", "exec: 1", "what"],
)
def test_a_damaged_session_names_its_line(line, tmp_path):
    (path := tmp_path / "s").write_text(f"; push session 1\n; dialect: push1\n{line}\n")
    with pytest.raises(push.PushError, match="s: line 3: "):
        typed(f":load {path}")


def test_a_loaded_program_brings_its_dialect_and_limits(tmp_path):
    push.save(tmp_path / "p", "( IN1 INTEGER.* )", {"number_limit": 50, "push_code": True})
    session = typed(":inputs 9", f":load {tmp_path / 'p'}", "2 INTEGER.*")
    assert session.prompt == "push3> "
    assert session.state.stacks["integer"] == [50]
    assert len(session.state.stacks["code"]) == 1


@pytest.mark.parametrize("name", ["README.md", "docs/guide/tutorial.md"])
def test_the_manual_shows_what_the_repl_prints(name, capsys):
    page = (ROOT / name).read_text("utf-8")
    transcript, session = (
        "".join(re.findall(r"```push\n(.*?)```", page, re.DOTALL)),
        Session.empty(),
    )
    for line in re.findall(r"^push\w*> (.*)", transcript, re.MULTILINE):
        print(session.prompt + line)
        session = typed(line, session=session)
    assert transcript and capsys.readouterr().out == transcript


def test_the_manual_has_every_command():
    page = (ROOT / "docs/guide/repl.md").read_text("utf-8")
    assert [name for name in catalog.COMMANDS if f"`:{name}" not in page] == []


def test_a_clojush_session(tmp_path, capsys):
    session = typed(
        ":break INTEGER.+",
        r':inputs "a: b" \) []',
        r'in1 in2 in3 [1.5 2.0] ["x;y" "\""] code_quote (\space "\u001b[2J")',
        r'"one\ntwo" print_string 7 output_integer1',
    )
    assert session.prompt == "clojush> "
    assert session.state.stacks["char"] == [push.Char(")")]
    shown = capsys.readouterr().out
    assert "\x1b" not in shown and 'string:          "a: b"\n' in shown
    assert shown.endswith("output_integer1: 7\nprinted:         one\n                 two\n")
    loaded = typed(f":save {tmp_path / 's'}", f":load {tmp_path / 's'}", session=session)
    assert remembered(loaded) == remembered(session)
    assert stacks(":dialect push1", "1", session=session)["integer"][-1] == 1
