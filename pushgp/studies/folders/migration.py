"""Reading format 1, which named our classes and layouts by their Python import paths."""

import json
from typing import Any

_STABLE_NAMES = {
    "pushgp.evolution:Run": "pushgp/run",
    "pushgp.learning.choice:PushLearner": "pushgp/table-run",
    "pushgp.studies.standard:LAYOUT": "pushgp/layout/standard",
    "pushgp.studies.size_fair:LAYOUT": "pushgp/layout/size-fair",
    "pushgp.learning.layout:LAYOUT": "pushgp/layout/table",
    "pushgp.problems.problem:Problem": "pushgp/data/problem",
    "pushgp.learning.examples:Examples": "pushgp/data/examples",
    "pushgp.tables.table:Column": "pushgp/data/column",
    "cgp.evolution:Run": "cgp/run",
    "cgp.learning.searches:TreeLearner": "cgp/table-run",
    "cgp.adaptation.ace:Ace": "cgp/ace",
    "cgp.studies.standard:LAYOUT": "cgp/layout/standard",
    "cgp.studies.ace:LAYOUT": "cgp/layout/ace",
    "cgp.studies.multiplexer:AMS_LAYOUT": "cgp/layout/ams",
    "cgp.studies.size_fair:LAYOUT": "cgp/layout/size-fair",
    "cgp.problems:Problem": "cgp/data/problem",
    "cgp.constraints.rules:Constraints": "cgp/data/constraints",
    "cgp.trees.functions:Function": "cgp/data/function",
    "cgp.trees.functions": "cgp/functions/trees",
    "pushgp.problems.protocol": "pushgp/functions/psb2",
    "pushgp.operators": "pushgp/functions/operators",
}
_OPERATORS = "pushgp/functions/operators:"


def from_format_1(text: str | bytes) -> str:
    """Rewrite the JSON of a manifest, of stored problems or of a checkpoint as format 2."""
    return json.dumps(json.loads(text, object_hook=_upgraded))


def _upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    match fields:
        case {"$dataclass": [str(path), members]}:
            return {"$dataclass": [_stable(path), members]}
        case {"$function": str(reference)}:
            module, _, name = reference.rpartition(":")
            return {"$function": f"{_stable(module)}:{name}"}
        case {"$pairs": list(pairs)}:
            return _with_operators_named(pairs)
        case {"system": str(system), "layout": str(layout), "cells": _}:
            return fields | {"system": _stable(system), "layout": _stable(layout)}
        case {"weights": _, "generations": _, "best": {"program": _}}:
            return fields | {"hidden_protection": True}  # This is an ACE experiment's formula.
        case {"identity": dict(identity), "state": _}:  # Each of its values is JSON again.
            return fields | {"identity": {k: from_format_1(text) for k, text in identity.items()}}
    return fields


def _with_operators_named(pairs: list[Any]) -> dict[str, Any]:
    """Name each built-in operator that was given as a function, as settings do now."""
    named = [[_operator_name(key) or key, weight] for key, weight in pairs]
    if named != pairs and all(isinstance(key, str) for key, _ in named):
        return {key: sum(weight for other, weight in named if other == key) for key, _ in named}
    return {"$pairs": named}


def _operator_name(key: Any) -> str | None:
    match key:
        case {"$function": str(reference)} if reference.startswith(_OPERATORS):
            return reference.removeprefix(_OPERATORS).replace("_", "-")
    return None


def _stable(path: str) -> str:
    return _STABLE_NAMES.get(path, path)
