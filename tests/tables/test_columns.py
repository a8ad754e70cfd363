"""Types, targets, names and conflicts."""

import csv
import io
import json
import re
from datetime import date, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from push import PushError
from pushgp.tables import read_inputs, read_table
from tests.tables.contents import contents

reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)


def as_csv(rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


def with_column(cells):
    return as_csv([("x", "y"), *((cell, 0) for cell in cells)])


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["0", "-9223372036854775808"], "integer", [0, -(2**63)]),
        (["1 500", "7"], "integer", [1500, 7]),
        (["1", "2.0", ".5", "1e3", "1.234"], "float", [1, 2, 0.5, 1000, 1.234]),
        (["1,234.5", "2,000"], "float", [1234.5, 2000]),
        (["1.234,5", "2"], "float", [1234.5, 2]),
        (["[]", "[ 1  -2 ]", "[3, 4]"], "vector_integer", [[], [1, -2], [3, 4]]),
        (["[]"], "vector_integer", [[]]),
        (["$6,885.44", "-$3.50", "$(2.25)", " $ -   "], "float", [6885.44, -3.5, -2.25, 0]),
        (["$1,234", "$5"], "float", [1234, 5]),
        (["1.234,50 €", "7,00\xa0€"], "float", [1234.5, 7]),
        (["1,23,456.5", "2"], "float", [123456.5, 2]),
        (["5%", "0.07 %", "(1%)", "0"], "float", [0.05, 0.0007, -0.01, 0]),
        (["(62)", "7", "8-"], "integer", [-62, 7, -8]),
        (["+12345678", "-1"], "integer", [12345678, -1]),
        (["8:30", "1:05 PM"], "time", [timedelta(hours=8.5), timedelta(minutes=785)]),
        (["2024-01-02T03:00+01:00"], "date", [datetime(2024, 1, 2, 2)]),
        (["[1]", "[2.5 1e2]"], "vector_float", [[1], [2.5, 100]]),
        (["[true False]"], "vector_boolean", [[True, False]]),
        ([r'["a b" "" "\"]\n"]', "[]"], "vector_string", [["a b", "", '"]\n'], []]),
        *(
            (cells, "string", cells)
            for cells in (
                *(["007", "8"], ["1.5", "01.5"], ["9223372036854775808"], ["NA", ""], ["nan"]),
                *(["1", "true"], ["[1]", "[a]"], ["1_000"], ["0x10"], ["1,2,3"], [r"C:\new"]),
                *(["9" * 5000], ["+447700900341"], ["+34 612 345 678"], ["(555) 010-0199"]),
                *(["192.168.100.200", "10.200.113.254"], ["1.2.10"], ["12-34-56"], ["A1"]),
            )
        ),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_inferred_types(save, cells, kind, values):
    assert contents(read_table(save(with_column(cells))))[0] == ("x", kind, values)


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (
            ["1"] * 60_000 + ["Fizz"],
            "column 'x' is read as text because of 'Fizz' in .* line 60002",
        ),
        (["$5", "$6 each"], r"column 'x' is read as text because of '\$6 each' in t.csv, line 3"),
        (["1", "1" * 20], "column 'x' is read as text because of '1{20}' in t.csv, line 3"),
        (["2", "1,5"], "t.csv, line 3, column 'x': '1,5' is read as 1.5"),
        (["apple", "pear", "7"], ""),
        (["1.5", "2"], ""),
    ],
)
def test_a_surprising_reading_is_noted(save, cells, note):
    assert re.fullmatch(note, "".join(read_table(save(with_column(cells))).notes))


@reusing_files
@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), max_size=4),
    st.sampled_from(
        "%Y-%m-%d|%Y/%m/%d|%d/%m/%Y|%m/%d/%Y|%d.%m.%y|%m/%d/%y %I:%M %p|%d-%b-%y|%B %d, %Y"
        "|%a, %d %b %Y|%Y-%m-%d %H:%M:%S".split("|")
    ),
)
def test_dates_come_back_from_any_usual_form(save, days, form):
    days = [datetime(day.year, day.month, day.day) for day in [*days, date(2024, 12, 31)]]
    assert contents(read_table(save(with_column(f"{d:{form}}" for d in days))))[0][2] == days


def test_other_columns_or_a_type_settle_a_mark(save):
    assert contents(read_table(save('x,y\n"1,559",2.5\n')))[0][2] == [1559]
    assert contents(read_table(save("x\ty\n1.559\t2,5\n")))[0][2] == [1559]
    assert contents(read_table(save('x,y\n"1,559",2\n'), types={"x": "integer"}))[0][2] == [1559]


def test_dates_stay_text_where_the_task_works_on_their_characters(save):
    days = [date(2020 + n, 1 + n, 13 + n) for n in range(9)]
    for form in ("%d/%m/%Y", "%Y", "Due in %B"):
        table = read_table(save(as_csv(["xy", *((day, f"{day:{form}}") for day in days)])))
        assert [kind for _, kind, _ in contents(table)] == ["string", "string"]


def test_a_small_number_that_every_date_happens_to_hold_is_no_piece_of_it(save):
    table = read_table(save(as_csv(["xy", *((f"2024-01-{10 + n}", n % 3) for n in range(15))])))
    assert [kind for _, kind, _ in contents(table)] == ["date", "integer"]


def test_json_strings_stay_text(save):
    table = read_table(save('{"x":"12","y":"true"}\n', "t.jsonl"))
    assert contents(table) == [("x", "string", ["12"]), ("y", "string", ["true"])]


SCALARS = {
    "integer": st.integers(-(2**63), 2**63 - 1),
    "float": st.floats(allow_nan=False, allow_infinity=False),
    "boolean": st.booleans(),
    "string": st.text(st.characters(codec="utf-8") | st.sampled_from(',;"\t\n\r\\ '), max_size=6),
}
VALUES = SCALARS | {f"vector_{kind}": st.lists(s, max_size=3) for kind, s in SCALARS.items()}


@reusing_files
@given(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=4), st.data())
def test_any_values_come_back_exactly(save, kinds, data):
    types = {f"c{number}": kind for number, kind in enumerate(["integer", *kinds])}
    rows = data.draw(st.lists(st.tuples(*map(VALUES.get, types.values())), min_size=1, max_size=5))
    cells = [[v if isinstance(v, str) else json.dumps(v) for v in row] for row in rows]
    objects = "\n".join(json.dumps(dict(zip(types, row, strict=True))) for row in rows)
    expected = [(*pair, [row[n] for row in rows]) for n, pair in enumerate(types.items())]
    for text in (as_csv([types, *cells]), as_csv([types, *cells], "\t"), objects):
        assert contents(read_table(save(text), types=types)) == expected
        assert contents(read_inputs(save(text), types)) == expected


@settings(reusing_files, max_examples=300)
@given(st.lists(st.sampled_from([*',;\t\n\n\r" xy01.-[]{}:', "true", "NA", "x,y\n"]), max_size=25))
def test_any_text_gives_a_table_or_a_push_error(save, pieces):
    for read in (read_table, lambda path: read_inputs(path, {"x": "float"})):
        try:
            table = read(save("".join(pieces)))
        except PushError as error:
            assert "t.csv" in str(error)
        else:
            assert {len(values) for *_, values in contents(table)} == {len(table)} != {0}


def test_types_can_be_overridden(save):
    path = save("id,a,b,c,y\n,007,1,2.0,3\n")
    types = {"ID": "ignore", "a": "integer", "b": "Float", "c": "integer", " y": "string"}
    assert contents(read_table(path, types=types)) == [
        *[("a", "integer", [7]), ("b", "float", [1.0]), ("c", "integer", [2])],
        ("y", "string", ["3"]),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": "prize"}, "t.csv: unknown column 'prize'; did you mean 'price'"),
        ({"targets": ["price", "PRICE"]}, "'price' is asked for 2 times"),
        ({"targets": ["x", "price"]}, "no column is left as an input"),
        ({"targets": "x", "types": {"x": "ignore"}}, "'x' is a target"),
        ({"types": {"z": "float"}}, "unknown column 'z'"),
        ({"types": {"x": "flaot"}}, "unknown type 'flaot'; did you mean 'float'"),
        ({"types": {"x": "integer"}}, "line 2, column 'x': this is not an integer .*'1.5'"),
        ({"types": {"x": "vector_float"}}, "line 2, column 'x': this is not a vector_float"),
    ],
)
def test_bad_options(save, options, message):
    with pytest.raises(PushError, match=message):
        read_table(save("x,price\n1.5,2\n"), **options)


@pytest.mark.parametrize(
    ("header", "targets", "expected"),
    [
        ("a,b,c", [], "a b > c"),
        ("a,b,c", [" B", "A"], "c > b a"),
        ("x,X,c", "X", "x c > X"),
        ("output1,input1,Output2", [], "input1 > output1 Output2"),
        (
            "test_input_1,test_output_1,test_output_2",
            "test_output_1",
            "test_input_1 > test_output_1",
        ),
    ],
)
def test_targets(save, header, targets, expected):
    table = read_table(save(f"{header}\n1,2,3\n"), targets=targets)
    assert [
        *(c.name for c in table.inputs),
        ">",
        *(c.name for c in table.targets),
    ] == expected.split()


def test_files_read_together_share_their_types(save):
    table = read_table(save("x,y\n1,2\n"), save('{"Y":"a","z":null,"X":0.5}', "u.jsonl"))
    assert str(table) == "2 rows; inputs: x (float); targets: y (string)"
    assert table.place(1) == "u.jsonl, line 1"
    assert list(map(contents, table.by_file())) == [
        [("x", "float", [1.0]), ("y", "string", ["2"])],
        [("x", "float", [0.5]), ("y", "string", ["a"])],
    ]


def test_reading_for_prediction_goes_by_saved_names_and_types(save):
    table = read_inputs(save("y, B ,a\n,12,3\n"), {"a": "float", "b": "string"})
    assert contents(table) == [("a", "float", [3.0]), ("b", "string", ["12"])]
    assert contents(read_inputs(save('Title\nx\n""\n\n5\n'), {"x": "string"}))[0][2] == ["", "5"]
    with pytest.raises(PushError, match="unknown column 'b'"):
        read_inputs(save("a,c\n1,2\n"), {"a": "float", "b": "string"})


@reusing_files
@given(st.lists(st.tuples(*[st.integers(0, 1)] * 4), min_size=1, max_size=8))
def test_conflicts_match_a_naive_search(save, rows):
    cells = [(a / 2, f"s{b}", [c], y) for a, b, c, y in rows]
    firsts = [[row[:3] for row in rows].index(row[:3]) for row in rows]
    pairs = [(first + 2, at + 2) for at, first in enumerate(firsts) if rows[at] != rows[first]]
    notes = read_table(save(as_csv(["abcy", *cells]))).notes
    assert len(notes) == bool(pairs)
    if pairs:
        assert notes[0].startswith("t.csv, line {} and t.csv, line {} have".format(*pairs[0]))
        assert (f"({len(pairs) - 1} more" in notes[0]) == (len(pairs) > 1)
