r"""Whether \n in a PSB-style file is a newline."""

import pytest

from push import PushError
from pushgp.tables import read_table


def file_of(*cells):
    return "input1,output1\n" + "".join(f"{cell},{at}\n" for at, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        ([r"a\nb"], "a\nb"),
        ([r"a\nb\nc", r"d\e"], "a\nb\nc"),
        ([r"a\nb", *[r"c\d"] * 8] * 9, "a\nb"),
        ([r"a\nb", *[r"c\d"] * 10], r"a\nb"),
    ],
)
def test_what_can_be_told_is_read(save, cells, first):
    assert read_table(save(file_of(*cells))).inputs[0].values[0] == first


@pytest.mark.parametrize("cell", [r"C:\new\table", r'"C:\new\table, too"'])
def test_what_cannot_is_refused(save, cell):
    with pytest.raises(PushError, match=r"line 3, column 'input1': \\n may be a newline"):
        read_table(save(file_of("plain", cell)))


def test_newlines_in_other_columns_remove_the_doubt(save):
    path = save("input1,output1\n" + r"a\nb\c,a\nb\nc")
    assert read_table(path).inputs[0].values == ["a\nb\\c"]


def test_a_small_file_is_read_as_the_large_one_beside_it(save):
    large, small = save(file_of(*[r"c\d"] * 50)), save(file_of(r"a\nb"), "small.csv")
    assert read_table(large, small).inputs[0].values[-1] == r"a\nb"
