"""Published Clojush programs, on the data of their benchmark problems."""

import csv
import json

import pytest

import push
from push.language.literals import read_literal
from tests.shared import shared_file

_LINES = shared_file("data/clojush-programs.jsonl").read_text("utf-8").splitlines()
PROGRAMS = [json.loads(line) for line in _LINES]
TEXT_INPUTS = "replace-space-with-newline", "double-letters", "syllables", "compare-string-lengths"
OUTPUTS = {
    "mirror-image": ["boolean"],
    "compare-string-lengths": ["boolean"],
    "replace-space-with-newline": ["printed", "integer"],
    "vectors-summed": ["vector_integer"],
    "count-odds": ["integer"],
    "last-index-of-zero": ["integer"],
}


def cases(problem):
    paths = sorted(shared_file("data/psb").glob(f"{problem}-*.csv"))
    assert paths
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        count, is_old = sum("input" in name for name in header), "2015" in path.name
        for row in rows:
            texts = [cell if is_old else cell.replace("\\n", "\n") for cell in row]
            if is_old and problem == "for-loop-index":
                texts[-1] = texts[-1].replace(",", "\n")
            inputs = texts[:count] if problem in TEXT_INPUTS else map(read_literal, row[:count])
            yield list(inputs), texts[count:]


@pytest.mark.parametrize("entry", PROGRAMS, ids=[entry["problem"] for entry in PROGRAMS])
def test_published_program(entry):
    problem = entry["problem"]
    rows, outputs = zip(*cases(problem), strict=True)
    for index, output in enumerate(OUTPUTS.get(problem, ["printed"])):
        answers = push.run_cases(entry["program"], rows, output, step_limit=entry["step_limit"])
        actual, wanted = answers[0].tolist(), [texts[index] for texts in outputs]
        if problem == "number-io":
            assert list(map(float, actual)) == pytest.approx(list(map(float, wanted)), abs=1e-9)
        else:
            assert actual == (wanted if output == "printed" else list(map(read_literal, wanted)))
