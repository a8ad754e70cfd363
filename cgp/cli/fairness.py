"""`cgp fairness`."""

import dataclasses
from pathlib import Path
from typing import Annotated, Any

import typer

from push.plumbing.commands import AsJson, Imports
from pushgp import testing
from pushgp.cli.fairness import (
    ErrorRate,
    MaxCalls,
    OperatorNames,
    PlotFile,
    Seed,
    Tolerance,
    show_reports,
)
from pushgp.core.setting_fields import name_or_function

_PARENTS, _LARGEST = 1000, 50


def fairness(
    names: OperatorNames = None,
    problem: Annotated[
        str, typer.Option(metavar="P", help="The problem whose random trees are the parents.")
    ] = "6-multiplexer",
    constraints: Annotated[
        Path | None, typer.Option(help="A file of constraints, in CGP 2.1's format.")
    ] = None,
    tolerance: Tolerance = 0.05,
    error_rate: ErrorRate = 0.01,
    max_calls: MaxCalls = testing.MAX_CALLS,
    seed: Seed = 0,
    plot: PlotFile = None,
    imports: Imports = None,
    as_json: AsJson = False,
) -> None:
    """Test whether operators keep the mean size of random trees."""
    import numpy as np

    from cgp.operators.mutations_and_crossovers import OPERATORS
    from cgp.single_trees import Operators

    def as_function(operator: Any) -> Any:
        if callable(operator):
            return operator
        style, _, kind = operator.rpartition("-")
        unlimited = {"max_size": 20 * _LARGEST, "max_depth": 20 * _LARGEST, kind: style}
        return getattr(Operators(problem, constraints=constraints, **unlimited), kind)

    built_in = {name: operator for name, operator in OPERATORS.items() if name != "reproduction"}
    operators = {name: name_or_function("operator", name, built_in) for name in names or built_in}
    maker = Operators(problem, constraints=constraints, max_size=_LARGEST, initial_depth=(1, 4))
    rng = np.random.default_rng(seed)
    trees = [maker.random_tree(rng) for _ in range(_PARENTS)]
    parents = testing.Parents.of(trees, f"random {problem} trees of up to {_LARGEST} nodes")

    def check(name: str) -> "testing.Report":
        return testing.check_fairness(
            as_function(operators[name]),
            tolerance,
            parents=parents,
            rebuild=lambda tree, nodes: dataclasses.replace(tree, nodes=nodes),
            error_rate=error_rate,
            max_calls=max_calls,
            seed=seed,
        )

    show_reports(operators, check, plot, as_json)
