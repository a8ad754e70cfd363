"""A scikit-learn estimator, on the regression that `cgp evolve TABLE` uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cgp.learn.searches import TreeTableRun
from pushgp.learn.estimators import Regressor


@dataclass(kw_only=True, repr=False, eq=False)
class CGPRegressor(Regressor):
    """Symbolic regression with a tree, under constraints if given. See docs/guide/estimators.md."""

    _table_run = TreeTableRun

    population: int = 1000
    generations: int = 100
    max_size: int = 60
    functions: Any = None
    constraints: Any = None
    settings: Mapping[str, Any] | None = None
    random_state: Any = None
    n_jobs: int | None = None
