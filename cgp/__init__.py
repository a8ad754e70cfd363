"""Constrained and adaptive genetic programming on ordinary trees."""

from typing import TYPE_CHECKING

from push.plumbing.lazy import lazy_names

if TYPE_CHECKING:
    from cgp.adaptation.ace import Ace
    from cgp.constraints.rules import Constraints
    from cgp.estimators import CGPRegressor as CGPRegressor
    from cgp.evolution import Run
    from cgp.evolving import ace, evolve
    from cgp.operators.single import Operators
    from cgp.problems import Problem
    from cgp.results import Result
    from cgp.settings import Settings
    from cgp.trees.formula import Tree, parse

__getattr__ = lazy_names(
    __name__,
    {
        "adaptation.ace": ["Ace"],
        "constraints.rules": ["Constraints"],
        "estimators": ["CGPRegressor"],  # not in __all__: it needs an extra
        "operators.single": ["Operators"],
        "evolution": ["Run"],
        "evolving": ["ace", "evolve"],
        "problems": ["Problem"],
        "results": ["Result"],
        "settings": ["Settings"],
        "trees.formula": ["Tree", "parse"],
    },
)

__all__ = [
    "Ace",
    "Constraints",
    "Operators",
    "Problem",
    "Result",
    "Run",
    "Settings",
    "Tree",
    "ace",
    "evolve",
    "parse",
]
