"""Codes, categories, dates, amounts and gaps, from a spreadsheet to predictions."""

import csv
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import cgp
import pushgp
from push import PushError
from pushgp.learn.examples import read_examples
from pushgp.tables import read_table
from tests.processes import ROOT
from tests.tables.contents import contents

from .conftest import call, evolved, predicted, written

FILES = Path(__file__).parent / "spreadsheets"
BOTH = pytest.mark.parametrize("command", ["pushgp", "cgp"])
QUICK = "--population", 100, "--generations", 3
DAYS = [date(2024, 1, 1) + timedelta(n * n) for n in range(24)]


def test_a_piece_of_a_text_stays_text():
    assert evolved("pushgp", FILES / "area.csv", "--out", "run")["solved"]
    assert predicted("run", FILES / "area-new.csv") == ["predicted_area", "059", "412"]


@pytest.mark.parametrize("name", ["ip.csv", "phone.csv"])
def test_addresses_and_phone_numbers_stay_text(name):
    names, *rows = csv.reader((FILES / name).read_text().splitlines())
    wanted = [(name, "string", [row[at] for row in rows]) for at, name in enumerate(names)]
    assert contents(read_table(FILES / name)) == wanted


def test_categories_match_loosely_and_an_unknown_one_gets_no_answer():
    evolved("pushgp", ROOT / "examples/rentals.csv", "--fit", "noisy", "--out", "run", *QUICK)
    model, table = pushgp.load("run"), FILES / "rentals-new.csv"
    known = {day: model(22.0, 0, day) for day in ("weekend", "weekday")}
    assert known["weekend"] > known["weekday"]
    days = [row[2] for row in csv.reader(table.read_text().splitlines())][1:]
    wanted = [known.get(day.strip().lower()) for day in days]
    assert predicted("run", table)[1:] == [str(value or "") for value in wanted]
    assert model.predict(pd.read_csv(table)).tolist() == wanted
    other = written("t.csv", "temperature rain day", [(1, 0, "holiday"), (1, 0, ""), ("", 0, "x")])
    notes = call("pushgp", "predict", "run", other).stderr
    assert "2 of 3 rows, because a value is missing. The first is t.csv, line 3" in notes
    assert "1 of 3 rows, because a category is unknown. The first is t.csv, line 2" in notes


def test_spellings_are_one_category_unless_the_task_tells_them_apart():
    sizes = ["m", "m", "M", " m", "s"] * 8
    merged = written("t.csv", "size n y", [(s, n, n + (s == "s")) for n, s in enumerate(sizes)])
    assert read_examples(merged)[0].labels == {"size": ["m", "s"]}
    assert read_examples(merged, types={"size": "string"})[0].labels["size"] == sorted({*sizes})
    apart = written("t.csv", "size y", [(size, ord(size[0])) for size in sizes])
    assert read_examples(apart)[0].labels == {"size": [" m", "M", "m", "s"]}


def test_recurring_text_that_a_task_copies_is_no_category():
    rows = [(name, n, f"{name[0]}{n}") for name in ("Ada", "ada", "Bo") for n in range(20)]
    examples, _ = read_examples(written("t.csv", "name n y", rows))
    assert not examples.labels
    assert set(examples.train.inputs[0].values) == {"Ada", "ada", "Bo"}


def test_a_model_saved_without_labels_compares_text_exactly():
    Path("best.push").write_text(
        '; push program 1\n; dialect: clojush\n; inputs: {"day": "string"}\n'
        '; targets: {"y": "boolean"}\n; outputs: ["boolean"]\n(in1 "sun" string_eq)\n'
    )
    assert [*map(pushgp.load("best.push"), ["sun", "Sun", ""])] == [True, False, False]


def test_a_workbook_reads_as_its_csv():
    book, text = (read_table(FILES / f"sales.{end}") for end in ("xlsx", "csv"))
    assert [c[::2] for c in contents(book)] == [c[::2] for c in contents(text)]
    assert [values[0] for *_, values in contents(text)][1:] == ["North", 38, 179.88, 0.05, 6885.44]
    assert "5 of 200 rows are left out" in text.notes[-1]


def test_windows_encodings():
    Path("t.txt").write_text((FILES / "cp1252.csv").read_text("cp1252"), "utf-16")
    for path in (FILES / "cp1252.csv", "t.txt"):
        name, _, values = contents(read_table(path))[0]
        assert (name, values[:2]) == ("größe", [0.5, 1.5])


@BOTH
@pytest.mark.parametrize(
    ("name", "header", "row", "wanted"),
    [
        ("money.csv", "price qty", ("$1,000.50", 2), 2001),
        ("paren.csv", "x", ("(1000)",), -2500),
        ("dates.csv", "start end", ("2031-02-27", "2031-03-09"), 125),
    ],
)
def test_amounts_and_dates_are_learnt(command, name, header, row, wanted):
    assert evolved(command, FILES / name, "--out", "run")["solved"]
    assert float(predicted("run", written("new.csv", header, [row]))[1]) == pytest.approx(wanted)


@BOTH
def test_a_date_is_predicted_as_a_date_in_the_order_that_was_learnt(command):
    rows = [(f"{day:%d/%m/%Y}", n % 7, day + timedelta(n % 7)) for n, day in enumerate(DAYS)]
    assert evolved(command, written("t.csv", "start n end", rows), "--out", "run")["solved"]
    new, model = written("new.csv", "start n", [("01/02/2025", 3), ("", 3)]), pushgp.load("run")
    assert predicted("run", new)[1:] == ["2025-02-04", ""]
    assert "2025-01-05" in call("pushgp", "predict", "run", new, "--type", "start=date_mdy").stdout
    assert model("01/02/2025", 3) == model(date(2025, 2, 1), 3) == date(2025, 2, 4)
    frame = pd.DataFrame({"start": pd.to_datetime(["2025-02-01", None, "2025-02-01"])})
    frame["n"] = pd.array([3, 3, None], "Int64")
    assert model.predict(frame).tolist() == [date(2025, 2, 4), None, None]
    with pytest.raises(PushError, match="this is not a date"):
        model(45000, 3)


@BOTH
def test_the_sales_workbook_is_learnt_and_no_row_need_be_whole(command):
    evolved(command, FILES / "sales.xlsx", "--out", "run", *QUICK)
    assert predicted("run", FILES / "sales.csv") == predicted("run", FILES / "sales.xlsx")
    Path("new.csv").write_text("Order date,Region,Qty,Unit price,Discount,id\n,,NA,,-,1\n")
    assert predicted("run", "new.csv")[1:] == [""]
    model = pushgp.load("run")
    assert model.predict(pd.read_csv("new.csv").assign(Discount=None)).tolist() == [None]
    assert model.predict([]).tolist() == []


@BOTH
def test_a_date_keeps_its_time_of_day(command):
    rows = [(f"{day} 06:00", f"{day} 18:00") for day in DAYS]
    evolved(command, written("t.csv", "start end", rows), "--out", "run", *QUICK)
    assert str(pushgp.load("run")("2025-03-01 12:00")) == "2025-03-02 00:00:00"


@BOTH
def test_a_time_is_predicted_as_a_time(command):
    rows = [(f"{n}:{n + 10}", f"{n + 2}:{n + 25}") for n in range(20)]
    assert evolved(command, written("t.csv", "start end", rows), "--out", "run")["solved"]
    assert predicted("run", written("new.csv", "start", [("11:50 PM",)]))[1] == "26:05:00"
    assert pushgp.load("run")(timedelta(hours=1)) == timedelta(hours=3.25)


@BOTH
def test_rows_with_gaps_are_counted_by_both_commands(command):
    table = written("t.csv", "x n y", [("" if n % 70 == 1 else n / 2, n, n) for n in range(200)])
    done = call(command, "evolve", table, "--out", "run", *QUICK)
    assert "3 of 200 rows are left out for a missing value (3 in 'x')" in done.stderr
    assert [n for n, cell in enumerate(predicted("run", table)[1:]) if not cell] == [1, 71, 141]
    assert "no answer for 3 of 200 rows" in call("pushgp", "predict", "run", table).stderr


def test_every_command_and_function_takes_a_sheet():
    book = openpyxl.Workbook()
    for sheet, slope in ((book.active, 2), (book.create_sheet("Later"), 3)):
        for row in [("x", "y"), *((n + slope, slope * (n + slope)) for n in range(9))]:
            sheet.append(row)
    book.save("t.xlsx")
    for package in (pushgp, cgp):
        result = package.evolve("t.xlsx", sheet="Later", population=50, generations=2, seed=1)
        assert result.predict("t.xlsx", sheet="Later")[0] == 9
        evolved(package.__name__, "t.xlsx", "--sheet", "Later", "--out", package.__name__, *QUICK)
        done = call("pushgp", "predict", package.__name__, "t.xlsx", "--sheet", "Later")
        assert [*map(float, done.stdout.splitlines()[1].split(","))] == [3, 9, 9]
    Path("rules").write_text("")
    for arguments in (("ace", "t.xlsx"), ("check", "rules", "--problem", "t.xlsx")):
        with pytest.raises(PushError, match="unknown sheet 'Soon'"):
            call("cgp", *arguments, "--sheet", "Soon")
