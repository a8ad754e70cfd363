from hypothesis import given
from hypothesis import strategies as st

import push
from push.language.values import check_value, common_stack

ITEMS = [
    st.integers(-9, 9) | st.sampled_from([2**63 - 1, 2**63, -(2**63), -(2**63) - 1]),
    st.floats(),
    st.booleans(),
    st.text(max_size=2),
    st.just(push.Char("a")),
    st.none(),
]
KINDS = [*ITEMS, *(st.lists(item, max_size=2) for item in [*ITEMS, st.one_of(ITEMS), st.just([])])]
COLUMNS = st.one_of(st.lists(kind, min_size=1, max_size=3) for kind in [*KINDS, st.one_of(KINDS)])


@given(st.lists(COLUMNS, min_size=10, max_size=10))
def test_the_quick_check_never_passes_what_the_full_one_would_not(columns):
    for values in columns:
        if (stack := common_stack(values)) is not None:
            assert {check_value(value, "it") for value in values} == {stack}


def test_a_state_of_every_type_goes_in_and_out_unchanged():
    text = "a" * 1000
    stacks = {
        "integer": [1, -2, 1],
        "float": [0.5],
        "boolean": [True, False, True],
        "char": [push.Char("x"), push.Char("y")],
        "string": [text, "", "b", text],
        "vector_float": [[1.5], [], [2.0, 3.0]],
        "vector_string": [["a", ""], [], ["bc"]],
    }
    after = push.run("", dialect="clojush", state=push.State(stacks, "clojush")).stacks
    assert {name: items for name, items in after.items() if items} == stacks
    assert after["string"][0] is after["string"][3]


def test_more_strings_than_one_batch_keep_their_order():
    texts = [str(number) for number in range(40_000)]
    answers = push.run_cases("(in1 string_reverse)", [[text] for text in texts], "string")
    assert answers[0].tolist() == [text[::-1] for text in texts]
