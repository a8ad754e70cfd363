r"""The PSB benchmark files write a newline as \n, but leave a backslash as it is."""

import math
import re
from collections.abc import Sequence

import pyarrow.compute as pc

from push.errors import PushError
from pushgp.tables.sheets import Cells, Sheet

_PSB_NAME = re.compile(r"(in|out)put[0-9]+")
_BY_CHANCE = 1 / 94  # that an n follows a backslash in random text
_SURE = 100  # to one


def unescaped(
    name: str, sheets: Sequence[Sheet], parts: list[Cells], notes: list[str]
) -> list[Cells]:
    """A column of text, in a part for each sheet. All the parts are read in the same way."""
    own = [at for at, sheet in enumerate(sheets) if sheet.delimiter and _PSB_NAME.fullmatch(name)]
    pairs, backslashes = (sum(_count(parts[at], text) for at in own) for text in ("\\n", "\\"))
    if not pairs:
        return parts
    found = [at for at in own if _count(parts[at], "\\n")]
    newlines = pairs * 10 >= backslashes
    in_doubt = newlines and not _beyond_chance(pairs, backslashes - pairs)
    if in_doubt and not any(_quoted_for_newlines(sheets[at], name, parts[at]) for at in found):
        row = pc.index(pc.match_substring(parts[found[0]], "\\n"), True).as_py()
        raise PushError(
            rf"{sheets[found[0]].place(row)}, column {name!r}: \n may be a newline, as in the PSB "
            "files, or a backslash and an n, and the column has too few of either to tell; give "
            r"more rows, or save the table as JSON Lines, where one is \n and the other \\n"
        )
    meaning = "a newline" if newlines else "a backslash and an n"
    notes += [rf"{sheets[at].path}, column {name!r}: \n is read as {meaning}" for at in found]
    return [
        pc.replace_substring(cells, "\\n", "\n") if newlines and at in found else cells
        for at, cells in enumerate(parts)
    ]


def _count(cells: Cells, text: str) -> int:
    return pc.sum(pc.count_substring(cells, text)).as_py()


def _beyond_chance(pairs: int, others: int) -> bool:
    """Whether the counts are far likelier at the rate that was seen than in random text."""
    if not others:
        return True
    rate = pairs / (pairs + others)
    odds = pairs * math.log(rate / _BY_CHANCE) + others * math.log((1 - rate) / (1 - _BY_CHANCE))
    return odds >= math.log(_SURE)


def _quoted_for_newlines(sheet: Sheet, name: str, cells: Cells) -> bool:
    """PSB's cells were quoted before they were escaped, so a newline may be the only reason."""
    suspects = cells.filter(pc.match_substring(cells, "\\n")).to_pylist()
    plain = (text for text in suspects if not {'"', "\n", sheet.delimiter} & set(text))
    return f'"{name}"' not in sheet.head and any(f'"{text}"' in sheet.head for text in plain)
