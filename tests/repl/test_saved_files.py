"""Saved files as people edit them, and as Windows stores them."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import push
from push.plumbing import files
from push.saving.comment_header import find_header, write_header

from .test_command import piped, push_run
from .test_session import remembered, typed

HEADER = """\
; push program 1
; dialect: clojush
; options: {"number_limit": 1e+300}
; inputs: {"length": "float", "width": "float", "trees": "float"}
; targets: {"price": "float"}
; outputs: ["float"]
"""
CODE = """(in1 in2 float_mult 12.5 float_mult in3 float_frominteger 80.0 float_mult float_add
150.0 float_add)
"""
INPUTS = "--input", 10, "--input", 5, "--input", 1


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.push"


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        "; my price model\n" + HEADER,
        "\n;;; Prices\n;\n; inputs: three numbers\n\n" + HEADER,
        HEADER.replace("; options", "; inputs: the lawn's size\n\n; options"),
        HEADER.replace("; ", "  ;; ").replace("push program 1", "Push  Program  1 "),
    ],
)
def test_comments_leave_a_header_its_meaning(header, path):
    path.write_text(header + CODE)
    done = push_run(path, *INPUTS)
    assert done.stdout == "float: 855.0\n"
    assert "note" not in done.stderr
    assert push.load(path).run([10, 5, 1]).stacks["float"] == [855.0]
    assert typed(":inputs 10 5 1", f":load {path}").state.stacks["float"] == [855.0]
    assert typed(":inputs 10 5 1", header + CODE).state.stacks["float"] == [855.0]


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("my price model\n" + HEADER, "line 4. is outside a header"),
        ("# prices\n" + HEADER, "outside a header"),
        (HEADER.replace("program 1", "program 1 (mine)"), "outside a header"),
        (HEADER.partition("\n")[2], "outside a header"),
        ('; options: {"step_limit": 5}\n' + HEADER, "line 1. is outside a header"),
        (HEADER.replace("; inputs", "oops\n; inputs"), "line 5. is outside a header"),
        (HEADER.replace('"float"}', '"float"', 1), "`inputs` line is not a valid JSON"),
        (HEADER + '; options: {"step_limit": 5}\n', "two different `options` lines"),
    ],
)
def test_a_header_is_never_dropped_silently(header, message, path):
    path.write_text(header + CODE)
    with pytest.raises(push.PushError, match=message):
        push.load(path)


def test_an_empty_file_is_not_a_program(path):
    path.write_text("\n")
    for load in (push.load, lambda path: typed(f":load {path}")):
        with pytest.raises(push.PushError, match="is empty"):
            load(path)


def test_a_comment_that_looks_like_a_title_is_a_comment(path):
    path.write_text("; Homework\n; Push program 2\n(1 2 +)")
    assert push.load(path).run().stacks["integer"] == [3]


def test_a_session_may_have_a_comment_on_top(path):
    session = typed(":limits steps 500", "1 2.5 INTEGER.DUP", f":save {path}")
    path.write_text("; Tuesday\n" + path.read_text())
    assert remembered(typed(f":load {path}")) == remembered(session)
    assert piped(path.read_bytes()).stdout == b"integer: 1 1\nfloat:   2.5\n"
    typed("7", f":save {path}")
    assert "integer: 7" in path.read_text()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(["inputs", "needs", "by", "a_1"]), JSON, min_size=1))
def test_any_kind_of_header_reads_back(fields):
    text = "; mine\n" + write_header("cgp formula", 2, fields) + "x + 1\n"
    found = find_header(text, {"cgp formula": [1, 2]})
    assert (found.kind, found.version, found.fields) == ("cgp formula", 2, fields)


def test_a_saved_program_still_notes_missing_inputs_and_limits(path):
    path.write_text(HEADER + CODE)
    assert "uses `in3`, but the run has 0 inputs" in push_run(path).stderr
    assert "cut off after 2 steps" in push_run(path, *INPUTS, "--step-limit", 2).stderr
    assert "needs 1 INTEGER" in push_run(path, *INPUTS, "--trace").stdout


@pytest.mark.parametrize(
    "contents", [b"x,y\n1,2\n", b"(1 2 +)\n", b"\x89PNG\x81\x00", b"; push session 1\n"]
)
def test_saving_a_program_keeps_any_other_file(contents, path):
    path.write_bytes(contents)
    with pytest.raises(push.PushError, match="exists and is not a saved program"):
        push.save(path, "(2 3 +)")
    assert path.read_bytes() == contents


@pytest.mark.parametrize("contents", ["", "\n", "; mine\n" + HEADER + CODE])
def test_saving_replaces_a_saved_program_or_an_empty_file(contents, path):
    path.write_text(contents)
    push.save(path, "(2 3 +)")
    assert push.load(path).program == push.parse("(2 3 +)")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_program_saved_on_windows(encoding, path):
    path.write_bytes('; Größe\r\n("5 €, café" "°")\r\n'.encode(encoding))
    assert json.loads(push_run(path, "--json").stdout)["stacks"]["string"] == ["5 €, café", "°"]


@given(st.text(st.sampled_from('°é×€ ()";\x1b') | st.characters(codec="utf-8")))  # noqa: RUF001
def test_unicode_is_never_taken_for_another_encoding(text):
    text = text.lstrip("\ufeff")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert files.decode_text(text.encode(encoding), "a file") == text


@given(st.text(st.characters(codec="cp1252")))
def test_windows_1252_is_read_however_odd_the_text(text):
    text = f"é {text}"  # This makes it invalid as UTF-8.
    assert files.decode_text(text.encode("cp1252"), "a file") == text


def test_replacing_waits_while_windows_has_the_file_open(path, monkeypatch, capsys):
    in_use = PermissionError(13, "Access is denied")
    in_use.winerror = 5
    refusals = [in_use] * 100
    replace = os.replace

    def replace_as_on_windows(source, target):
        if refusals:
            assert path.read_text() == "old"
            raise refusals.pop()
        replace(source, target)

    path.write_text("old")
    monkeypatch.setattr(os, "replace", replace_as_on_windows)
    monkeypatch.setattr(files, "_RETRY_SECONDS", 0)
    files.write_text(path, "new")
    assert (path.read_text(), list(path.parent.iterdir())) == ("new", [path])
    assert capsys.readouterr().err.count(f"Waiting to replace {path}") == 1

    path.write_text("old")
    refusals.append(PermissionError(13, "Permission denied"))
    with pytest.raises(push.PushError, match="Permission denied"):
        files.write_text(path, "new")


def test_the_kind_of_arithmetic_is_saved_and_can_be_chosen(path):
    def floats(*flags):
        return json.loads(push_run(path, "--json", *flags).stdout)["stacks"]["float"]

    code = "(0.5 1e-20 float_mult)"
    push.save(path, code)
    assert (floats(), floats("--arithmetic", "plain")) == ([0.0], [5e-21])
    push.save(path, code, {"arithmetic": "plain"})
    assert floats() == typed(f":load {path}").state.stacks["float"] == [5e-21]
    assert typed(":limits arithmetic plain", ":limits", code).state.stacks["float"] == [5e-21]


def test_a_category_is_given_as_the_program_learnt_it(path):
    header = '; push program 1\n; dialect: clojush\n; inputs: {"day": "string"}\n'
    path.write_text(header + '; labels: {"day": ["weekday", "weekend"]}\n(in1)\n')
    assert push.load(path).run([" Weekend"]).stacks["string"] == ["weekend"]
    assert '"weekend"' in push_run(path, "--input", '"WEEKEND"').stdout
    with pytest.raises(push.PushError, match=r"category of 'day'.*holiday"):
        push.load(path).run(["holiday"])
