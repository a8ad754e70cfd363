"""Testing genetic operators: is one size fair, and does each child keep to a bound?"""

from typing import TYPE_CHECKING

from push.plumbing.lazy import lazy_names

if TYPE_CHECKING:
    from pushgp.testing.bounds import Counterexample, find_counterexample
    from pushgp.testing.estimates import Estimate
    from pushgp.testing.fairness import check_fairness
    from pushgp.testing.parents import Parents, evolved_parents, random_genomes, random_parents
    from pushgp.testing.plots import plot_fairness
    from pushgp.testing.report import Report
    from pushgp.testing.strategies import programs

MAX_CALLS = 2_560_000  # by default, a check that is still undecided gives up here

__getattr__ = lazy_names(
    __name__,
    {
        "bounds": ["Counterexample", "find_counterexample"],
        "estimates": ["Estimate"],
        "fairness": ["check_fairness"],
        "parents": ["Parents", "evolved_parents", "random_genomes", "random_parents"],
        "plots": ["plot_fairness"],
        "report": ["Report"],
        "strategies": ["programs"],
    },
)

__all__ = [
    "Counterexample",
    "Estimate",
    "Parents",
    "Report",
    "check_fairness",
    "evolved_parents",
    "find_counterexample",
    "plot_fairness",
    "programs",
    "random_genomes",
    "random_parents",
]
