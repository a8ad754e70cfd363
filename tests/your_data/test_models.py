"""Saved programs as callables, and the line that regression fits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import push
import pushgp
from push import PushError
from pushgp.core import ChargeForSize
from pushgp.learn.linear import Fitter, point_cost
from pushgp.tables import read_table

from .conftest import call, predicted

PUSH = """; push program 1
; dialect: clojush
; inputs: {"n": "integer", "Unit price": "float"}
; targets: {"cost": "float"}
; outputs: ["float"]
(in1 0 integer_gte exec_when (in1 float_frominteger in2 float_mult))
"""
TREE = """; cgp formula 1
; inputs: {"n": "integer", "Unit price": "float"}
; targets: {"cost": "float"}
n*"Unit price"
"""


def saved(text):
    Path("saved").write_text(text)
    return pushgp.load("saved")


@pytest.mark.parametrize("text", [PUSH, TREE, "\ufeff" + TREE.replace("\n", "\r\n")])
def test_every_way_to_call_a_model(text):
    model, columns = saved(text), {"unit price": [1.5, 2.0], "other": ["a", "b"], "N": [2, 5]}
    assert model(2, 1.5) == model(2, **{"unit price": 1.5}) == 3.0
    pd.DataFrame(columns).to_csv("t.csv", index=False)
    rows = [[2, 1.5], [5, 2]]
    for table in (
        columns,
        pd.DataFrame(columns),
        "t.csv",
        read_table("t.csv"),
        rows,
        np.array(rows),
    ):
        assert model.predict(table).tolist() == [3.0, 10.0]
    assert model(pd.DataFrame(columns)).tolist() == [3.0, 10.0]
    assert model.predict([]).tolist() == []


def test_no_answer_is_never_a_number():
    assert saved(PUSH)(-1, 2.0) is None
    table = "t.csv"
    Path(table).write_text("n,unit price\n1,2\n-1,2\n")
    assert predicted("saved", table) == ["predicted_cost", "2.0", ""]
    assert "no answer for 1 of 2 rows" in call("pushgp", "predict", "saved", table).stderr
    assert saved(TREE)(10, 1e308) is None


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda model: model(1), "one value for each"),
        (lambda model: model(1, 2.0, 3), "one value for each"),
        (lambda model: model(1, n=2), "one value for each"),
        (lambda model: model(1, price=2), "price"),
        (lambda model: model(1.5, 2.0), "not INTEGER"),
        (lambda model: model(1, float("nan")), "finite"),
        (lambda model: model.predict({"n": [1]}), "Unit price"),
        (lambda model: model.predict({"n": [1], "unit price": [1, 2]}), "1 to 2 rows"),
        (lambda model: model.predict(np.ones((2, 3))), "takes 2"),
    ],
)
def test_bad_calls_are_named(use, cause):
    with pytest.raises(PushError, match=cause):
        use(saved(PUSH))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(1 2 +)", "names no columns; only `evolve TABLE --out`"),
        (PUSH.replace('["float"]', '["integer"]'), "outputs"),
        (PUSH.replace('"cost": "float"', '"cost": "real"'), "targets"),
        (TREE.replace("formula 1", "formula 3"), "version 3"),
        (TREE.replace("; targets", '; needs: ["absent:f"]\n; targets'), "--import"),
        (TREE.replace("n*", "m*"), "line 4"),
    ],
)
def test_damaged_files_are_named(text, cause):
    with pytest.raises(PushError, match=cause):
        saved(text)


def test_the_line_is_least_squares_on_the_terms_that_matter():
    terms = np.random.default_rng(0).normal(5, 2, (7, 400))
    target = 3 * terms[1] - 0.5 * terms[4] + terms[6] / 4
    terms[2], terms[3], terms[5] = 1.0, np.nan, terms[1]
    line = Fitter(target, 0).fit(terms[:6], [4, 4, 4, 4, 4, 9])
    wanted = np.linalg.lstsq(np.c_[terms[1], terms[4], np.ones(400)], target)[0]
    assert list(line.slopes) == [1, 4]
    assert [*line.slopes.values(), line.intercept] == pytest.approx(wanted)


def test_scaled_errors_are_those_of_numpys_line():
    inputs, target = np.split(np.random.default_rng(0).normal(size=(70, 3)), [2], axis=1)
    problem, atoms = pushgp.Problem(inputs, target[:, 0]), "in1 in2 float_mult float_sub 2.0"
    run = pushgp.Run(
        problem,
        objective=lambda plain: ChargeForSize(plain.scaled(), point_cost(problem.rows)),
        dialect="clojush",
        atoms=atoms,
        population=60,
        generations=0,
        seed=0,
    )
    list(run)
    answers = push.run_cases(run.programs(), inputs, "float")
    for program, found, error in zip(
        run.programs(), answers, run.population.total_errors, strict=True
    ):
        if found.mask.any():
            assert error >= 1e12
            continue
        terms = np.c_[found.data, np.ones(70)]
        left = target - terms @ np.linalg.lstsq(terms, target, rcond=1e-9)[0]
        assert error == pytest.approx((left**2).sum() * (1 + point_cost(70) * program.size))
