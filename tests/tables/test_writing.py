import csv
import io

import numpy as np
import pytest

from pushgp.tables import read_inputs, write_csv


def test_a_table_is_written_back_as_it_was_with_further_columns(save):
    table = read_inputs(save("Title\n\nid;X;p\n007;-1,50;=A1\n;;\n008;2e0;\n"), {"x": "float"})
    file = io.StringIO()
    table.write_csv(file, {"p": np.ma.array([True, False], mask=[0, 1]), "q": [None, ["a", "b"]]})
    assert file.getvalue() == 'id,X,p,p_,q\n007,"-1,50",\'=A1,true,\n008,2e0,,,"[""a"" ""b""]"\n'


def written(value):
    file = io.StringIO()
    write_csv(file, ["=name"], [[value]])
    (name,), (cell,) = csv.reader(io.StringIO(file.getvalue(), newline=""))
    assert name == "'=name"
    return cell


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-1+1", "@SUM(1)", "\t=1", "\r=1", " =1", "\xa0=1"]
)
def test_a_formula_is_written_as_text(text):
    assert written(text) == "'" + text


@pytest.mark.parametrize("value", ["-5", "+1.5e-3", -2.5, "", " a", "a=b", 'a"b,\n', "a\r=1"])
def test_other_values_are_written_unchanged(value):
    assert written(value) == str(value)


def test_numbers_inside_json_values_keep_their_spelling(save):
    line = '{"x": 1, "a": {"n": 1, "m": [1.50, 1e2]}, "b": [[1, 2], {"n": 10000000000000000001}]}'
    file = io.StringIO()
    read_inputs(save(line), {"x": "integer"}).write_csv(file, {})
    _, row = csv.reader(io.StringIO(file.getvalue()))
    assert row == ["1", '{"n":1,"m":[1.50,1e2]}', '[[1,2],{"n":10000000000000000001}]']
