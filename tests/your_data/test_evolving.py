"""A table's path, wherever a problem's name may stand."""

import json
from pathlib import Path

import numpy as np
import pytest

import cgp
import pushgp
from push import PushError
from pushgp.learn.accuracy import Accuracy
from pushgp.learn.examples import Rows
from pushgp.tables import Column, read_table
from tests.your_data.conftest import call, evolved, written

SMALL = {"population": 50, "generations": 3, "seed": 1}
FLAGS = "--population", 50, "--generations", 3


def line(name="t.csv", rows=range(12)):
    return written(name, "y id x", [(2 * x + 0.5, f"row {x}", x) for x in rows])


@pytest.mark.parametrize(("system", "path"), [(pushgp, str), (cgp, Path)])
def test_python_gives_what_the_command_gives(system, path):
    table, test = line(), line("test.csv", [20, 30])
    Path("c.toml").write_text('target = "y"\npopulation = 7')
    options = {"type": {"id": "ignore"}, "test": path(test), "config": "c.toml", "target": None}
    result = system.evolve(path(table), out="run", **options, **SMALL)
    flags = "--target", "y", "--type", "id=ignore", "--test", test
    wanted = evolved(system.__name__, table, *flags, *FLAGS)
    found = {name: getattr(result, name) for name in wanted}
    assert found | {"program": str(result.program), "seconds": None} == wanted
    assert (result.solved, result.test_error) == (True, 0)
    assert result.predict([[100]]).tolist() == [200.5]
    assert result.model(x=1) == pushgp.load("run")(1) == pushgp.resume("run").model(1) == 2.5


def test_notes_are_warnings():
    table = written("t.csv", "x y", [(1, 1.5), (1, 2.5)])
    with pytest.warns(UserWarning, match="same inputs but different targets") as caught:
        cgp.evolve(table, **SMALL)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: pushgp.evolve("absent.csv"), "cannot read absent.csv"),
        (lambda: pushgp.evolve(line(), error=max), "error goes with cases"),
        (lambda: pushgp.evolve(line(), populaton=5), "unknown setting 'populaton'"),
        (lambda: cgp.evolve(line(), targets="y"), "did you mean 'target'"),
        (lambda: pushgp.PushRegressor(settings={"Seed": 1}).fit([[1]], [1]), "of their own"),
        (lambda: pushgp.PushRegressor(settings={"problem": 1}).fit([[1]], [1]), "unknown setting"),
        (lambda: cgp.Run(line()), "t.csv names a table"),
        (lambda: cgp.evolve(line()), "give --type id=ignore"),
        (lambda: cgp.evolve(line(), target="id"), "give another --target"),
        (lambda: Path("best.txt").touch() or pushgp.load("."), "best.txt is empty"),
    ],
)
def test_mistakes_are_named(action, message):
    with pytest.raises(PushError, match=message):
        action()


def test_weights_learnt_from_a_table_are_saved_and_can_be_checked():
    table = written("t.csv", "y a b", [(a * a / b, a, b) for a in range(5) for b in (1, 3, 7)])
    options = {"target": "y", "functions": "+ sin", "adapt": "acgp", "acgp_interval": 1}
    result = cgp.evolve(table, out="run", **options, **SMALL)
    flags = "--problem", table, "--target", "y", "--functions", "+ sin", "--json"
    root = json.loads(call("cgp", "check", "run/constraints.cgp", *flags).stdout)["sets"]["root"]
    assert list(root) == ["add", "sin", "a", "b", "const"]
    assert root == pytest.approx(result.weights["root"])
    assert len(set(root.values())) > 1


def test_a_column_given_as_boolean_may_hold_digits_or_words():
    path = written("t.csv", "a y", [(1, "No"), (0, "YES"), ("true", "false")])
    table = read_table(path, types={"a": "boolean", "y": "boolean"})
    assert table.inputs[0].values.tolist() == [True, False, True]
    assert table.targets[0].values.tolist() == [False, True, False]
    with pytest.raises(PushError, match="line 2, column 'a': this is not a boolean"):
        read_table(written("t.csv", "a y", [(2, 1)]), types={"a": "boolean"})


@pytest.mark.parametrize(("first", "miss"), [(2**60, 3), (2**62, -(2**63) - 2**61)])
def test_the_error_of_large_integers_is_not_rounded_away(first, miss):
    wanted = [first + row for row in range(20)]

    class Off:
        def answers(self, columns):
            return [np.ma.MaskedArray([value + miss for value in wanted])]

    rows = Rows([], [Column("y", "integer", np.array(wanted))])
    assert Accuracy(rows).score(Off(), rows).rmse == pytest.approx(abs(miss))
