"""Reading format 1.

It named our classes and layouts by their Python import paths, and each kind of run laid out its
checkpoint in its own way.
"""

import json
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.dialects.parsing import parse
from push.saving.portable import to_portable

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
FORMAT_1 = "format 1"  # It stands for the operator that made an individual, which was not recorded.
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
        case {"identity": dict(identity), "state": _}:  # Each of its values is JSON again.
            upgraded = {name: from_format_1(text) for name, text in identity.items()}
            return fields | {
                "identity": upgraded,
                "format": 1,
            }  # Its state holds arrays, so it waits.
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


def state_from_format_1(state: dict[str, Any], settings: Any) -> dict[str, Any]:
    """Lay out the state in a checkpoint as a run with these settings now keeps it."""
    common: dict[str, Any] = {"extras": {}, "changes": {}, "limit": None, "format": 1}
    if "searches" in state:
        searches = [
            search
            | {
                "run": search["run"] and state_from_format_1(search["run"], settings),
                "past": [],
                "best_attempt": 0,
            }
            for search in state["searches"]
        ]
        return state | common | {"searches": searches}
    if "nodes" not in state:  # It is an ACE experiment.
        return state | common
    count = len(state["errors"])
    return {
        **common,
        "history": state["history"],
        "seconds": state["seconds"],
        "individuals": count * len(state["history"]),
        "restarting": False,
        "lineage": None,
        **(_push_run(state, settings.dialect) if "atoms" in state else _tree_run(state)),
    }


def _push_run(state: dict[str, Any], dialect: str) -> dict[str, Any]:
    atoms, nodes = to_portable(parse(state["best_genome"], dialect).nodes, dialect_named(dialect))
    return {
        "representation": {},
        "sampler": {"pool": state["pool"], "solved": state["pool_solved"]},
        "population": _population(
            {"atoms": state["atoms"], "nodes": state["nodes"]}, len(state["errors"])
        ),
        "best": _best(
            {"atoms": atoms, "nodes": nodes}, state["best_error"], state["counterexamples"]
        ),
    }


def _tree_run(state: dict[str, Any]) -> dict[str, Any]:
    nodes, error = state["best"]
    return {
        "representation": {"weights": state["weights"], "success_rates": state["success_rates"]},
        "sampler": None,
        "population": _population(state["nodes"], len(state["errors"])),
        "best": _best(nodes, error, np.zeros(0, np.int64)),
    }


def _population(genomes: Any, count: int) -> dict[str, Any]:
    """Give a population with no known parents, and with no errors, so that it is scored again."""
    unknown = dict.fromkeys(("made_by", "sample", "totals", "by_case"))
    parents = np.zeros((count, 2), np.int64)
    return unknown | {
        "genomes": genomes,
        "parents": parents,
        "operator_names": [FORMAT_1],
        "seed": 0,
        "told": False,
    }


def _best(genome: Any, error: float, counterexamples: Any) -> dict[str, Any]:
    origin = {"generation": 0, "place": 0, "parents": [], "operator": FORMAT_1, "told": False}
    return origin | {"genome": genome, "error": error, "counterexamples": counterexamples}
