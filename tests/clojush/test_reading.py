import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import push
from push.dialects import CLOJUSH
from push.language.literals import literal_text
from push.saving.portable import from_portable, to_portable

VALUES = st.one_of(
    st.text(),
    st.characters().map(push.Char),
    st.lists(st.text(), min_size=1),
    st.lists(st.booleans(), min_size=1),
    st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1),
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1),
)


@given(VALUES)
def test_literals_survive_text_and_running(value):
    program = push.parse(f"(({literal_text(value)}) in1)")
    assert push.parse(str(program)) == program == pickle.loads(pickle.dumps(program))
    assert (from_portable(*to_portable(program.nodes, CLOJUSH), CLOJUSH) == program.nodes).all()
    assert [s for s in push.run(program, [value]).stacks.values() if s] == [[value, value]]


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("(1 integer_add)", "clojush"),
        ('"INTEGER.+"', "clojush"),
        (r"\a", "clojush"),
        ("[1, 2]", "clojush"),
        ("(1 output_integer1)", "clojush"),
        ("(my_name return_value)", "push1"),
        ("(my_name INTEGER.+) ; integer_add", "push3"),
    ],
)
def test_detection(text, dialect):
    assert push.parse(text).dialect == dialect


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(INTEGER.+ integer_add)", r"INTEGER\.\+ is push3.*integer_add.* is clojush"),
        ("(integer_add integer_ad)", "column 14.*did you mean 'integer_add'"),
        ("(integer_add TRUE)", "unknown clojush instruction 'TRUE'"),
        ("(1 zip_next)", "`zip_next` is not supported.*zippers"),
        ("(tag_zip_123)", "`tag_zip_123` is not supported.*zippers"),
        ("(return_fromgenome)", "`return_fromgenome` is not supported.*genomes"),
        ("(tagged_-7)", "`tagged_-7` is not valid: a tag has.*no sign"),
        ("(untag_010)", "`untag_010` is not valid.*no leading zero"),
        ("(tagged_1000000000000000)", "at most 15 digits"),
        ("(integer_add tag_int_5)", "unknown clojush instruction 'tag_int_5'"),
        ("(genome_dup)", "`genome_dup` is not supported.*genomes"),
        ('(1 "abc)', "column 4.*string is never closed"),
        ("(1 [2 3)", "column 4.*vector is never closed"),
        ("[[1]]", "holds a list or a vector"),
        ('[1 "a"]', "only numbers"),
        (r"[\a]", "only numbers"),
        ("[integer_add]", "only numbers"),
        (r'"\q"', "unknown escape"),
        (r"\abc", "not a character"),
        ("[99999999999999999999]", "64 bits"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(push.PushError, match=f"(?s){message}"):
        push.parse(text)


def test_other_dialects_refuse_strings():
    with pytest.raises(push.ParseError, match="push3 has no such literals"):
        push.parse('"a"', "push3")
    with pytest.raises(push.PushError, match="input 1 of case 0 is a string"):
        push.run("(in1 dup)", ["a"])
