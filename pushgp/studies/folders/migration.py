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
}


def from_format_1(text: str | bytes) -> str:
    """The JSON of a manifest, of stored problems or of a checkpoint, as format 2 has it."""
    return json.dumps(json.loads(text, object_hook=_upgraded))


def _upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    match fields:
        case {"$dataclass": [str(path), members]}:
            return {"$dataclass": [_stable(path), members]}
        case {"system": str(system), "layout": str(layout), "cells": _}:
            return fields | {"system": _stable(system), "layout": _stable(layout)}
        case {"identity": dict(identity), "state": _} if "constraints" in identity:
            identity["constraints"] = from_format_1(identity["constraints"])
    return fields


def _stable(path: str) -> str:
    return _STABLE_NAMES.get(path, path)
