"""A study's rows as figures, as tables of text for any display, as CSV and as Markdown."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

from pushgp.studies.layout import MISSING, Column, Group, Layout, Row
from pushgp.tables import write_csv


class Entry(NamedTuple):
    """One cell of a table: our figure, and the published one if there is any."""

    ours: str
    published: str = ""

    def __str__(self) -> str:
        return f"{self.ours} ({self.published})" if self.published else self.ours


class Table(NamedTuple):
    """The first `labels` columns say which row it is, and the rest are figures."""

    headings: list[str]
    lines: list[list[Entry]]
    labels: int

    def has_published(self, column: int) -> bool:
        return any(line[column].published for line in self.lines)


def figures(layout: Layout, row: Row) -> dict[str, Any]:
    """Return a row's labels, its figures, and the published ones as `published_...`."""
    ours = {c.key: c.value(row) for c in layout.columns if c.key not in row.labels}
    published = layout.published_for(row)
    theirs = {f"published_{key}": published[key] for key in ours if key in published}
    return row.labels | ours | theirs


def sections(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """Group the rows by problem, unless that would leave every row alone."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.labels["problem"], []).append(row)
    return {"All problems": list(rows)} if 1 < len(groups) == len(rows) else groups


def label_names(rows: Sequence[Row]) -> list[str]:
    """Return the names of the labels that tell a section's rows apart."""
    one_problem = len({row.labels["problem"] for row in rows}) == 1
    return [name for name in rows[0].labels if name != "problem" or not one_problem]


def tables_of(layout: Layout, rows: Sequence[Row]) -> list[Table]:
    """Return one section's tables: one for each group of columns that has any to display."""
    names = label_names(rows)
    displayed = _displayed(layout, rows)
    tables = []
    for group in get_args(Group):
        if columns := [column for column in displayed if column.group == group]:
            headings = [name.replace("_", " ") for name in names]
            headings += [str(column.heading) for column in columns]
            lines = [
                [Entry(str(row.labels[name])) for name in names]
                + [_entry(layout, column, row) for column in columns]
                for row in rows
            ]
            tables.append(Table(headings, lines, len(names)))
    return tables


def notes(layout: Layout, rows: Sequence[Row]) -> list[str]:
    """Return the layout's notes, and those that explain the columns which are displayed."""
    own = (column.note for column in _displayed(layout, rows))
    return [*layout.notes, *filter(None, dict.fromkeys(own))]


def _displayed(layout: Layout, rows: Sequence[Row]) -> list[Column]:
    def has_figure(column: Column, row: Row) -> bool:
        published = column.key in layout.published_for(row)
        return published or (column.applies(row) and _entry(layout, column, row).ours != MISSING)

    return [c for c in layout.columns if c.heading and any(has_figure(c, row) for row in rows)]


def _entry(layout: Layout, column: Column, row: Row) -> Entry:
    ours = column.text(row) if column.text else _formatted(column, column.value(row))
    published = layout.published_for(row)
    if column.key not in published:
        return Entry(ours)
    theirs = _formatted(column, published[column.key])
    out_of = column.key == "successes" and "runs" in published
    return Entry(ours, f"{theirs}/{published['runs']}" if out_of else theirs)


def _formatted(column: Column, value: Any) -> str:
    if isinstance(value, str):
        return value
    return MISSING if value is None else format(value, column.format)


def as_markdown(layout: Layout, rows: Sequence[Row]) -> str:
    blocks = []
    for title, section in sections(rows).items():
        blocks.append(f"### {_escaped(title)}")
        for table in tables_of(layout, section):
            rule = ["---" if i < table.labels else "--:" for i in range(len(table.headings))]
            head = [_escaped(heading) for heading in table.headings]
            body = [[_escaped(entry) for entry in line] for line in table.lines]
            blocks.append("\n".join(f"| {' | '.join(line)} |" for line in (head, rule, *body)))
    return "\n\n".join([*blocks, *notes(layout, rows)]) + "\n"


def _escaped(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", " ".join(str(text).split()))


def as_csv(lines: Sequence[Mapping[str, Any]]) -> str:
    file = io.StringIO()
    names = list(dict.fromkeys(key for line in lines for key in line))
    write_csv(file, names, (map(line.get, names) for line in lines))
    return file.getvalue()
