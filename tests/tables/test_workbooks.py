"""Workbooks, as another library writes them."""

import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from push import PushError
from pushgp.tables import read_inputs, read_table
from tests.tables.contents import contents


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return workbook


def test_each_kind_of_cell_keeps_its_value(workbook):
    moment, span = datetime(2024, 2, 1, 8, 30), timedelta(hours=30)
    rows = [
        ["Report"],
        [],
        [None, "code", "n", "ok", "day", "at", "clock", "span", "y"],
        [None, "007", 3, True, date(2024, 2, 1), moment, time(8, 30), span, 0.1],
        [None, "008", 4, True, date(2024, 2, 1), moment, time(8, 30), span, "#DIV/0!"],
    ]
    table = read_table(workbook(Data=rows))
    assert [values[0] for *_, values in contents(table)] == [
        *("007", 3, True, datetime(2024, 2, 1), moment, timedelta(hours=8.5), span, 0.1)
    ]
    assert table.notes[-1].endswith("t.xlsx, row 5")


def test_the_sheet_is_the_named_one_or_the_first_with_the_table(workbook):
    path = workbook(
        Blank=[], Cover=[["Read me"]], Old=[["x", "y"], [1, 2]], New=[["a", "b"], [3, 4]]
    )
    assert contents(read_table(path))[0] == ("x", "integer", [1])
    assert "sheet 'Old' is read; --sheet" in read_table(path).notes[0]
    assert contents(read_table(path, sheet="new"))[0] == ("a", "integer", [3])
    assert contents(read_inputs(path, {"a": "integer"})) == [("a", "integer", [3])]
    with pytest.raises(
        PushError, match="unknown sheet 'Neww'; the choices are Blank, Cover, Old, New"
    ):
        read_table(path, sheet="Neww")


def test_a_workbook_that_unpacks_to_too_much_is_refused(workbook):
    path = workbook(Data=[["x", "y"], [1, 2]])
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/large.xml", "")
        archive.getinfo("xl/large.xml").file_size = 500_000_000
    with pytest.raises(PushError, match="unpacks to over 500,000,000 bytes"):
        read_table(path)


def test_a_sheet_that_spans_too_many_cells_is_refused(workbook):
    book = openpyxl.load_workbook(path := workbook(Data=[["x"]]))
    book.active["XFD1048576"] = "x"
    book.save(path)
    with pytest.raises(PushError, match="max 100000000"):
        read_table(path)


def test_a_text_file_has_no_sheet(save):
    with pytest.raises(PushError, match="is not a workbook"):
        read_table(save("x,y\n1,2\n"), sheet="Data")
