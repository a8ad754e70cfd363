"""A run folder as one HTML page that needs no other file, and runs no script."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from push.errors import PushError
from push.plumbing.files import write_text
from pushgp.core.validation import blaming
from pushgp.studies import plots, tables
from pushgp.studies.folders.folder import Folder, Place
from pushgp.studies.layout import Row
from pushgp.studies.outcome import Outcome
from pushgp.studies.study import label_of


def report(out: Place) -> Path:
    """Write `report.html` in a run folder, from the runs that have finished so far."""
    outcome, path = Outcome.read(out), Path(out) / "report.html"
    if not outcome.records:
        raise PushError(f"{out} holds no result yet; go on with `{Folder(out).command('resume')}`")
    with blaming(f"a file in {out}"):
        html = page(outcome, Folder(out).manifest()["versions"])
    write_text(path, html)
    return path


def page(outcome: Outcome, versions: Mapping[str, str]) -> str:
    plan, sections = outcome.plan, tables.sections(outcome.rows)
    body = [_tag("h1", plan.name), _tag("p", _extent(outcome), "quiet")]
    if plan.kind == "run":
        body += [_facts(outcome.records[0].summary), _plots(outcome, outcome.rows)]
        body.append(_details("Settings", outcome.rows[0].settings))
    else:
        links = [f'<a href="#s{i}">{escape(title)}</a>' for i, title in enumerate(sections)]
        body += [f"<nav>{' '.join(links)}</nav>"] if len(links) > 1 else []
        for index, (title, rows) in enumerate(sections.items()):
            body.append(f'<h2 id="s{index}">{escape(title)}</h2>')
            body += map(_table, tables.tables_of(outcome.layout, rows))
            body += [_plots(outcome, rows), _details("Best programs", _best_programs(rows))]
            body.append(_details("Settings in common", _common_settings(rows)))
        if notes := outcome.layout.notes:
            body += [_tag("h2", "Notes"), *(_tag("p", note) for note in notes)]
    made_with = ", ".join(f"{name} {number}" for name, number in versions.items())
    body.append(_tag("p", f"Made with {made_with}.", "quiet"))
    style = files(__package__).joinpath("report.css").read_text()
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_tag('title', plan.name)}<style>{style}</style></head>\n"
        "<body><main>" + "\n".join(body) + "</main></body></html>\n"
    )


def _extent(outcome: Outcome) -> str:
    plan, done = outcome.plan, len(outcome.records)
    if plan.kind == "run":
        return "One run."
    if done == plan.total:
        return f"{plan.extent}."
    return f"{done:,} of {plan.extent}." + (
        "" if plan.until_solved else " The rest are unfinished."
    )


def _table(table: tables.Table) -> str:
    """A published figure has a cell of its own, so that both kinds line up."""
    paired = [any(entry.published for entry in column) for column in zip(*table.lines, strict=True)]

    def cells(tag: str, entries: Iterable[tables.Entry]) -> str:
        html = ""
        for index, (ours, published) in enumerate(entries):
            html += _tag(tag, ours, "label" if index < table.labels else "")
            html += _tag(tag, published and f"({published})", "published") * paired[index]
        return f"<tr>{html}</tr>"

    head = cells("th", (tables.Entry(h.replace(", ", "\n"), "paper") for h in table.headings))
    head, lines = head.replace("\n", "<br>"), "\n".join(cells("td", line) for line in table.lines)
    return f'<div class="scroll"><table><thead>{head}</thead><tbody>{lines}</tbody></table></div>'


def _plots(outcome: Outcome, all_rows: Sequence[Row]) -> str:
    rows, figures = all_rows[: plots.MOST_LINES], []
    for plot in outcome.layout.plots:
        if outcome.plan.kind == "run":
            plot = dataclasses.replace(plot, y=plot.y.partition(", ")[0])
        if (len(outcome.records) > 1 or not plot.of_many) and (svg := plots.draw(plot, rows)):
            figures.append(f"<figure>{_tag('figcaption', plot.title)}{svg}</figure>")
    if len(rows) > 1:
        figures.insert(min(2, len(figures)), _key(rows, len(all_rows)))
    return f'<div class="plots">{"".join(figures)}</div>'


def _key(rows: Sequence[Row], total: int) -> str:
    items = []
    for name, pen in zip(_names(rows), plots.pens(rows), strict=True):
        dashes = " ".join(str(2 * length) for length in pen.dashes) or "none"
        stroke = f'stroke="{pen.colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        items.append(f'<svg width="44" height="4"><path d="M0 2h44" {stroke}/></svg>{escape(name)}')
    title = "Key: " + " / ".join(tables.label_names(rows))
    title += f" (the first {len(rows)} rows of {total:,})" if total > len(rows) else ""
    listed = "".join(f"<li>{item}</li>" for item in items)
    return f'<figure>{_tag("figcaption", title)}<ul class="key">{listed}</ul></figure>'


def _names(rows: Sequence[Row]) -> list[str]:
    names = tables.label_names(rows) or ["problem"]
    return [" / ".join(str(row.labels[name]) for name in names) for row in rows]


def _best_programs(rows: Sequence[Row]) -> dict[str, str]:
    """Each row's smallest success or, without one, its lowest training error."""
    programs = {}
    for name, row in zip(_names(rows), rows, strict=True):
        best = min(row.records, key=lambda record: record.rank)
        summary = min(row.successes, key=lambda r: r.summary["size"], default=best).summary
        found = "a success" if row.successes else f"training error {summary['train_error']}"
        programs[f"{name} (seed {summary['seed']}, {found})"] = summary["program"]
    return programs


def _common_settings(rows: Sequence[Row]) -> dict[str, Any]:
    first = rows[0].settings
    return {k: v for k, v in first.items() if all(row.settings.get(k) == v for row in rows)}


def _details(title: str, facts: Mapping[str, Any]) -> str:
    return f"<details>{_tag('summary', title)}{_facts(facts)}</details>"


def _facts(facts: Mapping[str, Any]) -> str:
    pairs = (_tag("dt", name) + _tag("dd", _shown(value)) for name, value in facts.items())
    return f"<dl>{''.join(pairs)}</dl>"


def _shown(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.6g}"
    return tables.MISSING if value is None else label_of(value)


def _tag(name: str, text: object, style: str = "") -> str:
    attributes = f' class="{style}"' if style else ""
    return f"<{name}{attributes}>{escape(str(text))}</{name}>"
