"""Users' tables in every format. What is accepted must agree with plain readings of the file."""

import csv
import io
import json
import tempfile
from pathlib import Path
from unittest.mock import patch

from push import PushError
from pushgp.tables import delimited, json_lines, read_inputs, read_table, reading
from pushgp.tables.cells import TYPES
from tests.fuzzing.mutation import AWKWARD, mutate
from tests.tables.contents import contents

WORDS = [
    *"1,5 1.234 1,234.5 007 +1 1e5 .5 5. NA TRUE yes output1 \\n \\ud800 | -=1".split(),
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
    quickly = _outcome(types)
    with (
        patch.object(delimited, "_split", lambda *_: None),
        patch.object(reading, "plain_numbers", lambda *_: None),
        patch.object(delimited, "LINES_AT_ONCE", 3 + len(data) // 100),
        patch.object(json_lines, "LINES_AT_ONCE", 3 + len(data) // 100),
    ):
        slowly = _outcome(types)
    if isinstance(quickly, PushError) and isinstance(slowly, PushError):
        raise quickly  # a file with two faults may give either message
    assert _facts(quickly) == _facts(slowly)
    columns = (*quickly.inputs, *quickly.targets)
    assert contents(read_inputs(PATH, {c.name: c.type for c in columns})) == contents(quickly)
    _check_written(quickly)


def _outcome(types):
    try:
        return read_table(PATH, types=types)
    except PushError as error:
        return error


def _facts(table):
    return repr(contents(table)), table.notes, table.sheets[0].lines.tolist()


def _check_written(table):
    (sheet,), file = table.sheets, io.StringIO(newline="")
    table.write_csv(file, {})
    limit = csv.field_size_limit(2**30)  # a cell from JSON may be longer than one from CSV
    try:
        _, *rows = csv.reader(io.StringIO(file.getvalue(), newline=""), strict=True)
    finally:
        csv.field_size_limit(limit)
    assert len(rows) == len(table)
    for cells, written in zip(sheet.columns, zip(*rows, strict=True), strict=True):
        for cell, text in zip(cells.to_pylist(), written, strict=True):
            assert text in (cell or "", f"'{cell}") and not text.lstrip().startswith(("=", "@"))
    if sheet.delimiter is None:
        with open(PATH, encoding="utf-8-sig", newline="") as source:
            first = json.loads(next(line for line in source if line.strip()), parse_int=_digits)
        for value, text in zip(first.values(), rows[0], strict=True):
            if isinstance(value, dict):
                assert repr(json.loads(text, parse_int=_digits)) == repr(value)


def _digits(text):
    return ("integer", text)  # there may be too many for `int`
