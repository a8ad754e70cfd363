"""This module checks a program's Python against the answers that the engine gives."""

import math
import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from push.formulas.translation import MOST_CASES, Case

_SECONDS = 2.0  # The exact form is an interpreter, and may take long over each case.


def rows_to_check(count: int) -> list[int]:
    """Return the numbers of all the rows or, if there are many, of evenly spaced ones."""
    return np.linspace(0, count - 1, min(count, MOST_CASES)).round().astype(int).tolist()


def as_rows(columns: Iterable[Any], rows: Sequence[int]) -> list[tuple[Any, ...]]:
    """Return those rows of the columns, in Python's own types."""
    picked = [[_plain(column[row]) for row in rows] for column in columns]
    return list(zip(*picked, strict=True)) if picked else [()] * len(rows)


def as_answers(columns: Iterable[Any]) -> list[Any]:
    """Return each row's answer as an exported function gives it, from each target's column."""
    rows = zip(*([*map(_plain, column.tolist())] for column in columns), strict=True)
    return [row if len(row) > 1 else row[0] for row in rows]


def disagreement(function: Any, cases: Iterable[Case]) -> str | None:
    """Describe the first case on which the function differs from the engine, if there is one."""
    deadline = time.thread_time() + _SECONDS
    is_random = "case" in (function.__kwdefaults__ or ())
    for number, (inputs, wanted) in enumerate(cases):
        try:
            found = function(*inputs, **({"case": number} if is_random else {}))
        except Exception as error:  # A user's own instruction may raise anything.
            found = error
        if not _same(found, wanted):
            return f"for {inputs!r:.100} it gives {found!r:.60}, and not {wanted!r:.60}"
        if time.thread_time() > deadline:
            break
    return None


def _same(found: Any, wanted: Any) -> bool:
    if isinstance(wanted, tuple) and found is None:
        return all(each is None for each in wanted)
    if isinstance(wanted, list | tuple) and isinstance(found, list | tuple):
        return len(found) == len(wanted) and all(map(_same, found, wanted))
    if isinstance(wanted, float) and isinstance(found, float):
        return math.isclose(found, wanted, rel_tol=1e-9)
    return bool(found == wanted)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
