"""Text columns that hold categories, whose labels match whatever their letter case and padding."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from push.language.labels import folded
from pushgp.tables.names import are_labels
from pushgp.tables.table import Column, Table


def category_inputs(inputs: Sequence[Column], targets: Sequence[Column]) -> list[Column]:
    """Return the inputs whose few texts are mere names: the task does not use their characters."""
    return [
        column
        for column in inputs
        if _has_labels(column)
        and not any(_is_copied_to(column, target) for target in targets)
        and (
            targets[0].type == "float"
            or not any(_is_sought_in(column, other) for other in inputs if other is not column)
        )
    ]


def with_merged_labels(table: Table, exact: Iterable[str]) -> Table:
    """Give each category one spelling, except in the columns that are named as `exact`."""
    from pushgp.tables.conflicts import conflicts

    categories = category_inputs(table.inputs, table.targets)
    is_text_task = any(c.type == "string" and c not in categories for c in table.inputs)
    if not is_text_task:
        categories += filter(_has_labels, table.targets)
    for column in categories:
        merged = replace(column, values=_commonest_spellings(column.values))
        changed = [row for row, text in enumerate(column.values) if text != merged.values[row]]
        if not changed or folded(column.name) in map(folded, exact):
            continue
        inputs, targets = (
            tuple(merged if other is column else other for other in columns)
            for columns in (table.inputs, table.targets)
        )
        # If merging makes rows contradict each other, the task depends on the difference.
        before = len(conflicts(table.inputs, table.targets)[0])
        if len(conflicts(inputs, targets)[0]) > 2 * before + len(changed) / 10:
            continue
        note = (
            f"column {column.name!r}: {column.values[changed[0]]!r:.40} is read as "
            f"{merged.values[changed[0]]!r:.40}, since categories match whatever their case and "
            "padding; to keep them apart, give the column the type string"
        )
        table = Table(inputs, targets, table.sheets, (*table.notes, note))
    return table


def _has_labels(column: Column) -> bool:
    return column.type == "string" and are_labels(column.values)


def _is_copied_to(column: Column, target: Column) -> bool:
    """Tell whether the target always holds the text, or if it is free text, the text's first
    letter.
    """
    if target.type not in ("string", "vector_string"):
        return False
    length = None if _has_labels(target) else 1
    pairs = zip(column.values, target.values, strict=True)
    return all(folded(text)[:length] in folded(str(answer)) for text, answer in pairs)


def _is_sought_in(column: Column, other: Column) -> bool:
    """Tell whether another input often holds the text, as when the task is to count a letter."""
    if other.type not in ("string", "vector_string") or _has_labels(other):
        return False
    pairs = list(zip(column.values[:1000], other.values, strict=False))
    return sum(text != "" and text in whole for text, whole in pairs) > len(pairs) / 3


def _commonest_spellings(texts: Sequence[str]) -> list[str]:
    counts = Counter(texts)
    commonest: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (text != text.strip(), -counts[text])):
        commonest.setdefault(folded(text), text)
    return [*map({text: commonest[folded(text)] for text in counts}.__getitem__, texts)]
