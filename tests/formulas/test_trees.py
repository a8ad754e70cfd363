"""Trees as Python and as formulas, compared with `predict`."""

import datetime
import itertools
import math
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
import sympy

import cgp
from cgp.learn.model import TreeModel
from push.errors import PushError

from ..processes import python
from .common import computed, function_in, random_tree

pytestmark = pytest.mark.filterwarnings("ignore:Workbook contains no", "ignore:Numba cannot")

ROWS = np.random.default_rng(1).uniform(-2, 4, (12, 2))
EXTREMES = [*itertools.product([0.0, -1.0, 700.0, 1e308, -1e200, math.inf, math.nan], repeat=2)]


def formulas(count):
    """Yield random trees that have a formula, each with the rows where it has an answer."""
    refused = 0
    for seed in range(count):
        tree = random_tree(seed, ["x", "y"], depth=3)
        answers = tree.predict(ROWS)
        cases = [case for case in zip(ROWS.tolist(), answers, strict=True) if case[1] == case[1]]
        if cases:
            try:
                (translation := tree.translation()).sympy()
            except PushError:
                refused += 1
            else:
                yield translation, cases
    assert refused <= count // 25


def test_python_equals_the_tree_and_gives_none_where_it_has_no_answer():
    rows = [*ROWS.tolist(), *EXTREMES]
    for seed in range(150):
        tree = random_tree(seed, ["x", "y"], depth=5)
        program = function_in(tree.to_python())
        for row, wanted in zip(rows, tree.predict(rows), strict=True):
            assert program(*row) == (None if math.isnan(wanted) else pytest.approx(wanted)), tree


def test_sympy_and_plain_text_equal_the_tree():
    for translation, cases in formulas(75):
        function = sympy.lambdify(sympy.symbols("x y"), translation.sympy(), "math")
        assert translation.latex().count("{") == translation.latex().count("}")
        for (x, y), wanted in cases:
            assert function(x, y) == pytest.approx(wanted)
            assert computed(translation.formula(), x=x, y=y) == pytest.approx(wanted)


def recalculated(rows, folder):
    """Return what a real spreadsheet computes for the last cell of each row."""
    if not shutil.which("ssconvert"):
        pytest.skip("this needs ssconvert, which comes with Gnumeric")
    book = openpyxl.Workbook()
    for number, (*inputs, formula) in enumerate(rows, 1):
        book.active.append([*inputs, re.sub(r"\b([A-C])2\b", rf"\g<1>{number}", formula)])
    book.save(folder / "before.xlsx")
    subprocess.run(["ssconvert", "--recalc", "before.xlsx", "after.xlsx"], cwd=folder, check=True)
    sheet = openpyxl.load_workbook(folder / "after.xlsx", data_only=True).active
    return [row[-1] for row in sheet.values]


def test_a_spreadsheet_computes_what_the_tree_does(tmp_path):
    rows, wanted = [], []
    for translation, cases in formulas(75):
        rows += [[*inputs, translation.spreadsheet()] for inputs, _ in cases[:3]]
        wanted += [answer for _, answer in cases[:3]]
    assert recalculated(rows, tmp_path) == pytest.approx(wanted)


def test_a_spreadsheet_reads_categories_and_dates(tmp_path):
    odd = '")&A9&("'
    tree = cgp.parse('start + 2*(kind == "Fast") + 5*(kind == "\\")&A9&(\\"")', ["start", "kind"])
    tree = cgp.Tree.built(tree.items, [name for name in tree.language.inputs if name != "kind"])
    model = TreeModel(
        tree,
        {"start": "float", "kind": "string"},
        {"end": "float"},
        labels={"kind": ["Fast", "slow", odd]},
        dates={"start": "date", "end": "date"},
    )
    day = datetime.date(2024, 1, 1)
    rows = [[day, kind, model.to_spreadsheet()] for kind in (" FAST ", "slow", odd, "other")]
    found = recalculated(rows, tmp_path)
    assert [getattr(each, "day", None) or each for each in found[:3]] in (
        [3, 1, 6],
        [45294, 45292, 45297],
    )
    assert found[3] == "#N/A"


def test_a_minus_before_a_power_is_bracketed_for_excel():
    assert cgp.parse("0 - x*x", ["x"]).to_spreadsheet() == "=-(A2^2)"


@pytest.mark.parametrize("seed", range(25))
def test_boolean_forms_have_the_trees_truth_table_and_are_no_longer(seed):
    names = [*"abcde"]
    tree = random_tree(seed, names, depth=5, boolean=True)
    translation = tree.translation()
    program = function_in(translation.python())
    rows = [*itertools.product([False, True], repeat=5)]
    for row, wanted in zip(rows, tree.predict(rows).tolist(), strict=True):
        assert program(*row) is wanted
        assert computed(translation.formula(), **dict(zip(names, row, strict=True))) == wanted
    assert len(re.findall(r"\b[a-e]\b", translation.formula())) <= sum(
        map(tree.prefix.count, names)
    )


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("or(and(a, b), and(not(a), c))", "b if a else c"),
        ("xor(or(and(a, not(b)), and(b, not(a))), not(not(c)))", "a ^ b ^ c"),
        ("and(a, or(a, b))", "a"),
        ("or(a, not(a))", "True"),
    ],
)
def test_boolean_trees_are_simplified(text, formula):
    tree = cgp.parse(text, [*"abc"])
    assert tree.to_formula() == formula
    assert f"return bool({formula})" in tree.to_python()


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("(x + 1)*(x - 1) + 1", "x**2"),
        ("0.1*x + 0.2*x + y - y", "0.3*x"),
        ("12.5*x*y + 80*x/x + 150", "12.5*x*y + 230"),
        ("x/3 + y/2", "x/3 + y/2"),
        ("x*0.12345678901234566", "0.12345678901234566*x"),
        ("sqrt(x*x)", "abs(x)"),
        ("(x - 1000.5)*(x - 1000.5)*(x - 1000.5)", "(x - 1000.5)**3"),
    ],
)
def test_numeric_trees_are_simplified(text, formula):
    assert cgp.parse(text, ["x", "y"]).to_formula() == formula


def test_a_formula_that_rounding_would_change_is_refused():
    with pytest.raises(PushError, match="depend on rounding"):
        cgp.parse("x + 1e20 - 1e20", ["x"]).to_sympy()


def test_a_tree_that_would_blow_up_keeps_its_shape():
    names = [f"x{number}" for number in range(40)]
    text = "*".join(f"({a} + {b} + 1.5)" for a, b in itertools.pairwise(names))
    assert len(sympy.Mul.make_args(cgp.parse(text, names).to_sympy())) == 39


def test_a_very_deep_tree_exports_as_python_and_has_no_formula():
    tree = cgp.parse("sin(1 + " * 4000 + "x" + ")" * 4000, ["x"])
    assert function_in(tree.to_python())(0.5) == pytest.approx(tree.predict([0.5])[0])
    with pytest.raises(PushError, match="too large"):
        tree.to_sympy()


@pytest.mark.parametrize(
    "name",
    ["math", "lambda", "finite", "abs", "part1", "E", "a b", "x\n# coding: rot13", "\\input{a}$%"],
)
def test_names_stay_text(name):
    tree = cgp.Tree.built(cgp.parse("abs(sin(x))/x", ["x"]).items, ["x"])
    tree = cgp.Tree.built([name if item == "x" else item for item in tree.items], [name])
    assert function_in(tree.to_python().encode())(-2.0) == abs(math.sin(2)) / -2
    assert tree.to_sympy().free_symbols == {sympy.Symbol(name)}
    assert "\n" not in tree.to_formula() + tree.to_latex()
    commands = set(re.findall(r"\\[a-z]+|(?<!\\)[$%#]", tree.to_latex()))
    assert commands <= {*r"\frac \left \right \sin \mathit \text \textbackslash".split()}


def half(a):
    return a / 2


def halvings(a):
    count = 0
    while a > 1:
        a = half(a)
        count += 1
    return count


def with_numpy(a):
    return np.tanh(a)


def test_users_functions_come_by_source_or_by_import():
    tree = cgp.parse("half(x) + halvings(x)", ["x"], [half, halvings])
    assert python(f"{tree.to_python()}\nprint(program(9.0))").stdout == "8.5\n"
    assert tree.to_formula() == "x/2 + halvings(x)"
    assert tree.to_latex() == r"\frac{x}{2} + \text{halvings}\left(x\right)"
    with pytest.raises(PushError, match="`halvings`, which spreadsheets do not have"):
        tree.to_spreadsheet()
    source = cgp.parse("with_numpy(x)", ["x"], [with_numpy]).to_python()
    assert f"from {__name__} import with_numpy" in source
    assert function_in(source)(1.0) == pytest.approx(math.tanh(1))


def test_python_does_not_load_sympy():
    code = (
        "import cgp, sys; cgp.parse('and(x, x)', ['x']).to_python(); print('sympy' in sys.modules)"
    )
    assert python(code).stdout == "False\n"
