"""Users' tables in every format. What is accepted must agree with plain readings of the file."""

import csv
import io
import json
import tempfile
from pathlib import Path

from pushgp.tables import read_inputs, read_table
from pushgp.tables.cells import TYPES
from tests.fuzzing.mutation import AWKWARD, mutate
from tests.tables.contents import contents

WORDS = [
    *"1,5 1.234 1,234.5 007 +1 1e5 .5 5. NA TRUE yes output1 \\n \\ud800 | -=1".split(),
    *"$5 (7) 5% 2024-02-30 13/01/2024 1/2/24 8:30 +447700900341".split(),
    "1 500",
]
NAMES = ["x", "X", "y", "a b", "input1", "output1", "test_output_1", "2020", "=p", "\xe9"]
FOLDER = tempfile.TemporaryDirectory()
PATH = Path(FOLDER.name) / "table.txt"


def _text(rng):
    return "".join(rng.choices([*"abn ", *WORDS, *AWKWARD[:-1]], k=rng.randrange(4)))


_SCALARS = [
    lambda rng: rng.randint(-9, 9) * 10 ** rng.choice([0, 0, 3, 18]),
    lambda rng: round(rng.uniform(-9, 9), rng.randrange(5)) * 10.0 ** rng.choice([0, 0, 3, 30]),
    lambda rng: rng.random() < 0.5,
    _text,
]


def _maker(rng):
    """A function that draws the values of one column."""
    item = rng.choice(_SCALARS)
    return rng.choice(
        [
            *[item] * 6,
            lambda rng: [item(rng) for _ in range(rng.randrange(4))],
            lambda rng: [item(rng) for _ in range(rng.randrange(4))],
            lambda rng: {"k": [item(rng), None, {"": item(rng)}]},
            lambda rng: rng.choice(WORDS),
        ]
    )


def generate(rng):
    names = rng.sample(NAMES, rng.randint(2, 4))
    makers = [_maker(rng) for _ in names]
    rows = [[make(rng) for make in makers] for _ in range(rng.choice([1, 2, 3, 5, 9, 9, 220]))]
    if rng.random() < 0.3:
        text = "".join(json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in rows)
    else:
        file = io.StringIO()
        file.write(rng.choice(["", "", "", "\ufeff", "A title\n\n", "\n"]))
        csv.writer(
            file,
            delimiter=rng.choice(",,;\t|"),
            lineterminator=rng.choice(["\n", "\r\n", "\r"]),
            quoting=rng.choice([csv.QUOTE_MINIMAL] * 4 + [csv.QUOTE_ALL]),
        ).writerows([v if isinstance(v, str) else json.dumps(v) for v in r] for r in [names, *rows])
        text = file.getvalue()
    return mutate(rng, text.encode(), WORDS) if rng.random() < 0.7 else text.encode()


def check(data):
    PATH.write_bytes(data)
    types = {"x": TYPES[len(data) % len(TYPES)]} if len(data) % 7 == 0 else {}
    table = read_table(PATH, types=types)
    _check_written(table)
    kinds = {column.name: column.type for column in (*table.inputs, *table.targets)}
    again = read_inputs(PATH, kinds)
    if len(again) == len(table):  # rows with a missing value are left out only for learning
        assert contents(again) == contents(table)
    (sheet,) = table.sheets
    if sheet.delimiter:
        # Arrow parsed the cells, and Python's parser counts the lines, so they must agree.
        assert table.place(len(table) - 1).startswith(f"{PATH}, line ")


def _check_written(table):
    (sheet,), file = table.sheets, io.StringIO(newline="")
    table.write_csv(file, {})
    _, *rows = csv.reader(io.StringIO(file.getvalue(), newline=""), strict=True)
    assert len(rows) == len(table)
    for cells, written in zip(sheet.columns, zip(*rows, strict=True), strict=True):
        for cell, text in zip(cells.to_pylist(), written, strict=True):
            assert text in (cell or "", f"'{cell}") and not text.lstrip().startswith(("=", "@"))
    if sheet.delimiter is None:
        lines = [line for line in PATH.read_bytes().splitlines() if line.strip()]
        first = json.loads(
            lines[sheet.records[0]].decode("utf-8-sig", "replace"), parse_int=_digits
        )
        for name, value in first.items():
            if isinstance(value, dict) and "\ufffd" not in repr(value):
                text = rows[0][sheet.names.index(name.strip())]
                assert repr(json.loads(text, parse_int=_digits)) == repr(value)


def _digits(text):
    return ("integer", text)  # there may be too many for `int`
