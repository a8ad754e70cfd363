"""`cgp fairness`."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from push.plumbing.commands import AsJson
from pushgp.core.configuration import choice

_PARENTS, _LARGEST = 1000, 50


def fairness(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="OPERATOR", help="Such as fair-crossover. All if left out."),
    ] = None,
    problem: Annotated[str, typer.Option(metavar="P", help="Whose trees.")] = "6-multiplexer",
    constraints: Annotated[Path | None, typer.Option(help="A CGP 2.1 interface file.")] = None,
    tolerance: Annotated[float, typer.Option(help="The mean change allowed, in nodes.")] = 0.05,
    seed: Annotated[int, typer.Option(min=0, help="Fixes the result.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Test whether tree operators keep the mean size of random trees."""
    import numpy as np

    from cgp.operators.named import OPERATORS
    from cgp.operators.single import Operators
    from pushgp import testing

    chosen = [choice(*OPERATORS)("operator", name) for name in names or OPERATORS]
    maker = Operators(problem, constraints=constraints, max_size=_LARGEST, initial_depth=(1, 4))
    rng = np.random.default_rng(seed)
    trees = [maker.random_tree(rng) for _ in range(_PARENTS)]
    parents = testing.Parents.of(trees, f"random {problem} trees of up to {_LARGEST} nodes")
    for name in chosen:
        style, _, kind = name.rpartition("-")
        unlimited = {"max_size": 20 * _LARGEST, "max_depth": 20 * _LARGEST, kind: style}
        report = testing.check_fairness(
            getattr(Operators(problem, constraints=constraints, **unlimited), kind),
            tolerance,
            parents=parents,
            rebuild=lambda tree, nodes: dataclasses.replace(tree, nodes=nodes),
            seed=seed,
        )
        report = dataclasses.replace(report, operator=name)
        print(json.dumps(report.summary()) if as_json else f"{report}\n", flush=True)
