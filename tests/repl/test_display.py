import pytest
from hypothesis import given
from hypothesis import strategies as st

import push
from push.debugger import reference
from push.debugger.explaining import near_misses
from push.dialects import DIALECTS
from push.language.display import code_text

from ..processes import ROOT, command

CODE = st.recursive(
    st.sampled_from(["1", "x", "dup", "2.5"]),
    lambda members: st.lists(members, max_size=8).map(lambda items: f"({' '.join(items)})"),
    max_leaves=60,
)


@given(CODE, st.sampled_from(["push1", "push3"]), st.integers(4, 60))
def test_abbreviated_code_is_the_start_of_its_text(text, dialect, width):
    whole = str(program := push.parse(text, dialect))
    assert code_text(program, width) == (
        whole if len(whole) <= width else whole[: width - 3] + "..."
    )


def test_a_state_shows_only_what_it_has():
    state = push.run("(5 x set 1 2 true)", push_code=False)
    assert str(state) == "integer: 1 2\nboolean: true\nbound:   x (integer) = 5"
    assert str(push.run("()", push_code=False)) == "(all stacks are empty)"


def test_a_huge_state_is_abbreviated_and_counted():
    state = push.run("( EXEC.Y ( 7 CODE.DUP ) )")
    line = str(state).splitlines()[0]
    hidden = int(line.split("[")[1].split()[0].replace(",", ""))
    assert hidden + line.split("]")[1].count("7") == len(state.stacks["integer"])
    assert len(str(state)) < 400
    assert len(state._repr_html_()) < 1500


def test_html_keeps_names_as_text():
    state = push.run("(<b>x</b> 1 2 <)")
    for page in (state._repr_html_(), state.stacks["code"][0]._repr_html_()):
        assert "&lt;b&gt;x&lt;/b&gt;" in page
        assert "<b>" not in page


@pytest.mark.parametrize(
    ("text", "dialect", "advice"),
    [
        ("dupp", "push1", "`dup`"),
        ("sawp", "push1", "`swap`"),
        ("flaot", "push1", "`float`"),
        ("add", "push1", "`+`"),
        ("2+3", "push1", "put a blank"),
        ("INTEGER.+", "push1", "--dialect push3"),
        ("INTEGER.ADD", "push3", "`INTEGER.+`"),
        ("EXEC.DOTIMES", "push3", "`EXEC.DO*TIMES`"),
        ("dup", "push3", "`INTEGER.DUP`"),
        ("INTEGER.ADD", "push1", "`INTEGER.+`, of push3"),
        ("integer_ad", "push1", "`integer_add`, of clojush"),
    ],
)
def test_near_misses(text, dialect, advice):
    program = push.parse(text, dialect)
    (note,) = near_misses(program, push.run(program))
    assert advice in note


@pytest.mark.parametrize("text", ["(x y n1 foo total factorial)", "(1 dupp set)"])
def test_ordinary_and_bound_names_are_left_alone(text):
    assert list(near_misses(push.parse(text), push.run(text))) == []


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_every_instruction_has_an_effect_and_a_meaning(dialect):
    for spelling, word in dialect.words.items():
        for entry in reference.entries(word, dialect):
            assert "->" in entry.effect and "{" not in entry.effect, spelling
            assert entry.meaning or word.foreign, spelling
        assert reference.describe(spelling, dialect.name).startswith(dialect.cased(spelling))


def test_the_reference_page_is_current():
    page = command("push", "instructions", "--markdown").stdout
    current = page == (ROOT / "docs/reference/instructions.md").read_text("utf-8")
    assert current, "run: push instructions --markdown > docs/reference/instructions.md"
