"""SVG pictures and indented text, of programs and of trees."""

import itertools
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cgp
import push
from push.language.literals import literal_text

ATOMS = st.sampled_from(["1", "in1", "integer_add", "exec_do*vector_integer", '"a ( b"', "\\("])
TEXTS = st.recursive(ATOMS, lambda inner: st.lists(inner).map(lambda x: f"({' '.join(x)})"))
PROGRAMS = TEXTS.map(lambda text: push.parse(text, "clojush"))


def boxes(svg):
    """Return each node's text, left, top, right and bottom."""
    found = []
    for box, text in ElementTree.fromstring(svg).findall("{*}g"):
        x, y, width, height = (float(box.get(name)) for name in ("x", "y", "width", "height"))
        found.append((text.text, x, y, x + width, y + height))
    return found


def check_layout(svg):
    left, top, width, height = map(float, ElementTree.fromstring(svg).get("viewBox").split())
    drawn = boxes(svg)
    for _, x, y, right, bottom in drawn:
        assert left <= x < right <= left + width
        assert top <= y < bottom <= top + height
    for one, other in itertools.combinations(drawn, 2):
        assert one[3] < other[1] or other[3] < one[1] or one[4] < other[2] or other[4] < one[2]


@given(PROGRAMS)
def test_every_point_is_drawn_and_no_boxes_overlap(program):
    svg = program.to_svg()
    points = [program.subtree(point) for point in range(program.size)]
    wanted = ["( )" if point.is_list else str(point) for point in points]
    assert sorted(text for text, *_ in boxes(svg)) == sorted(wanted)
    check_layout(svg)


@given(PROGRAMS, st.integers(1, 100))
def test_indented_text_parses_back_and_keeps_to_its_width(program, width):
    text = program.indented(width)
    assert push.parse(text, "clojush") == program
    for line in text.split("\n"):
        assert len(line) <= width or push.parse(f"({line.strip(' ()') or 1} )", "clojush").size <= 2


def test_an_indented_program():
    program = push.parse("(0 in1 exec_do*times (1 exec_if (integer_add 2) ()) 7)")
    assert program.indented().split("\n") == [
        "(",
        "  0 in1 exec_do*times",
        "  (",
        "    1 exec_if",
        "    (integer_add 2)",
        "    ()",
        "  )",
        "  7",
        ")",
    ]


def test_a_tree_is_drawn_with_its_arguments_in_order():
    tree = cgp.parse("x - sin(y)/2", ["x", "y"])
    assert tree.indented() == "-\n  x\n  /\n    sin\n      y\n    2"
    rows = sorted(boxes(tree.to_svg()), key=lambda box: (box[2], box[1]))
    assert [text for text, *_ in rows] == ["-", "x", "/", "sin", "2", "y"]


@pytest.mark.parametrize(
    "text",
    ["(" + "1 " * 50_000 + ")", "(" * 50_000 + ")" * 50_000, "(" + "(1 (2)) " * 9_000 + ")"],
    ids=["wide", "deep", "bushy"],
)
def test_a_huge_program_is_cut_and_says_by_how_much(text):
    program = push.parse(text)
    svg = program.to_svg()
    assert len(svg) < 200_000
    labels = [label.replace(",", "") for label, *_ in boxes(svg)]
    hidden = [int(label.split()[0]) for label in labels if label.endswith(" more")]
    assert len(labels) - len(hidden) + sum(hidden) == program.size
    assert f"{sum(hidden):,} of {program.size:,} nodes are left out" in svg
    check_layout(svg)
    assert len(program.indented()) < 130 * program.size
    assert len(program._repr_html_()) < 210_000


@pytest.mark.parametrize("text", ["</text><script>", "a&b ]]>", "\x00\ufffe\ud800"])
def test_strings_and_names_stay_text(text):
    literal = literal_text(text)
    program = push.parse(f"({literal})", "clojush")
    tree = cgp.Tree.built([text], [text])
    assert boxes(program.to_svg())[1][0] == literal
    assert boxes(tree.to_svg())[0][0] == (text if text.isprintable() else ascii(text)[1:-1])
    for shown in (program, tree):
        tags = set(re.findall(r"<(\w+)", shown._repr_html_()))
        assert tags == {"code", "div", "svg", "title", "rect", "path", "g", "text"}
