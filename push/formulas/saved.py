"""This module translates a saved program, whose header may describe a table's columns."""

from collections.abc import Mapping, Sequence
from typing import Any

from push.errors import PushError
from push.formulas.conversions import DATE_KINDS, with_conversions
from push.formulas.programs import translated
from push.formulas.translation import Translation
from push.language.program import Program


def translated_file(
    program: Program, keywords: Mapping[str, Any], header: Mapping[str, Any]
) -> Translation:
    """Translate a program with the keywords of `push.to_python`, and its header's conversions."""
    further = dict(keywords)
    types = further.pop("inputs", ())
    names = further.pop("names", [*types] if isinstance(types, Mapping) else None)
    kinds = _texts("inputs", [*types.values()] if isinstance(types, Mapping) else types)
    names = names or [f"in{number}" for number in range(1, len(kinds) + 1)]
    places = _texts("outputs", further.pop("output", ["integer"]))
    targets = header.get("targets")
    if (
        not isinstance(targets, dict)
        or places != header.get("outputs")
        or len(targets) != len(places)
    ):
        targets = [f"out{number}" for number in range(1, len(places) + 1)]
    inputs = [(name, kind.lower()) for name, kind in zip(names, kinds, strict=True)]
    found = translated(program, inputs, dict(zip(targets, places, strict=True)), further)
    labels = header.get("labels", {})
    dates = header.get("dates", {})
    if not isinstance(labels, dict) or not isinstance(dates, dict):
        raise PushError("the program's `labels` and `dates` lines must each name columns")
    if not all(kind in DATE_KINDS for kind in dates.values()):
        raise PushError(f"the program's `dates` line must give types of date, not {dates!r:.60}")
    labels = {name: _texts("labels", labels[name]) for name in names if name in labels}
    dates = {name: dates[name] for name in (*names, *targets) if name in dates}
    return with_conversions(found, labels, dates)


def _texts(line: str, given: Any) -> Sequence[str]:
    given = [given] if isinstance(given, str) else given
    if not isinstance(given, list | tuple) or not all(isinstance(each, str) for each in given):
        raise PushError(f"the program's `{line}` line must list texts, not {given!r:.60}")
    return given
