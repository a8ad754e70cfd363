r"""The PSB benchmark files write a newline as \n, but leave a backslash as it is."""

import re

import pyarrow.compute as pc

from pushgp.tables.sheets import Cells, Sheet, matches, require

PSB_NAME = re.compile(r"(in|out)put[0-9]+")


def unescaped(name: str, cells: Cells, whole: Cells, sheet: Sheet, notes: list[str]) -> Cells:
    r"""Read \n as a newline if the `whole` column has many more than random text would."""
    if not (found := matches(cells, r"(?s).*\\n.*")).any():
        return cells
    pairs, backslashes = (pc.sum(pc.count_substring(whole, s)).as_py() for s in ("\\n", "\\"))
    newlines = pairs * 10 >= backslashes
    # PSB's cells were quoted before they were escaped, so a newline may be the only reason.
    plain = cells.filter(found & matches(cells, '[^",\n]*')).to_pylist()
    quoted = f'"{name}"' not in sheet.head and any(f'"{text}"' in sheet.head for text in plain)
    if newlines and backslashes - pairs >= pairs**3 and not quoted:  # so at most three pairs
        require(
            ~found,
            r"\n may be a newline, as in the PSB files, or a backslash and an n; give more rows, "
            r"or save the table as JSON Lines, where one is \n and the other \\n",
        )
    meaning = "a newline" if newlines else "a backslash and an n"
    notes.append(rf"{sheet.path}, column {name!r}: \n is read as {meaning}")
    return pc.replace_substring(cells, "\\n", "\n") if newlines else cells
