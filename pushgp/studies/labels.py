"""The labels that tell a study's rows apart, and choosing the baseline rows by their labels."""

import functools
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from push.errors import PushError
from pushgp.core.setting_fields import plain_name

Labels = Mapping[str, Any]


def label_of(value: Any) -> Any:
    """Return a setting's value as a number, a Boolean or a line of text."""
    if isinstance(value, Mapping):
        return ", ".join(f"{label_of(key)}={label_of(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return " ".join(str(label_of(item)) for item in value)
    if isinstance(value, bool | int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, functools.partial):
        arguments = filter(None, [label_of(value.args), label_of(value.keywords)])
        return f"{label_of(value.func)}({', '.join(arguments)})"
    names = (getattr(value, attribute, None) for attribute in ("__name__", "name", "source"))
    return next(filter(None, names), None) or str(value)


def baseline_labels(baseline: Any, rows: Sequence[Labels]) -> dict[str, Any]:
    """Return the labels that the user's choice of baseline stands for, or refuse the choice.

    It is a mapping of labels, text such as `mutation=fair,max_size=50`, or just one label's value.
    """
    if baseline is None:
        return {}
    if isinstance(baseline, Mapping):
        wanted = {plain_name(str(name)): value for name, value in baseline.items()}
    else:
        names = [name for name in rows[0] if name != "problem"]
        found = [name for name in names if any(_same(row[name], baseline) for row in rows)]
        if len(found) > 1:
            choices = " or ".join(f"{name}={label_of(baseline)}" for name in found)
            raise PushError(f"the baseline {label_of(baseline)!r} could mean {choices}; say which")
        pairs = (part.partition("=") for part in re.split(r",\s*(?=[\w -]+=)", str(baseline)))
        wanted = {found[0]: baseline} if found else {plain_name(k): v for k, _, v in pairs}
    if "problem" in wanted:
        raise PushError("each problem has its own baseline row, so leave `problem` out of baseline")
    for row in rows:
        if all(name in row and _same(row[name], value) for name, value in wanted.items()):
            return {name: row[name] for name in wanted}
    example = ",".join(f"{name}={value}" for name, value in rows[0].items() if name != "problem")
    advice = f"name one as in {example!r}" if example else "each problem has only one row"
    raise PushError(f"the baseline {label_of(baseline)!r} matches no row of the study; {advice}")


def baselines(chosen: Labels, rows: Sequence[Labels]) -> dict[str, Labels]:
    """Return, for each problem, the first of its rows that has the chosen labels."""
    matching = (row for row in reversed(rows) if chosen.items() <= row.items())
    return {row["problem"]: row for row in matching}


def _same(label: Any, given: Any) -> bool:
    """Say whether a value, perhaps typed as text or as `module:name`, has this label."""
    text = str(label_of(given)).strip()
    if isinstance(label, int | float) and not isinstance(label, bool):
        with suppress(ValueError):
            return label == float(text)
    return plain_name(str(label)) in (plain_name(text), plain_name(text.rpartition(":")[2]))
