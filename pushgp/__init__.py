"""PushGP: evolving Push programs."""

from typing import TYPE_CHECKING

from push.plumbing.lazy import lazy_names

if TYPE_CHECKING:
    from pushgp.estimators import PushClassifier as PushClassifier
    from pushgp.estimators import PushRegressor as PushRegressor
    from pushgp.evolution import Run
    from pushgp.evolving import evolve, resume
    from pushgp.learning.loading import load
    from pushgp.problems.problem import Problem
    from pushgp.results import Generation, Interrupted, Result
    from pushgp.settings import Settings
    from pushgp.studies.outcome import Outcome
    from pushgp.studies.report import report
    from pushgp.studies.study import Study

__getattr__ = lazy_names(
    __name__,
    {
        "estimators": ["PushClassifier", "PushRegressor"],  # not in __all__: they need an extra
        "evolution": ["Run"],
        "evolving": ["evolve", "resume"],
        "learning.loading": ["load"],
        "problems.problem": ["Problem"],
        "results": ["Generation", "Interrupted", "Result"],
        "settings": ["Settings"],
        "studies.outcome": ["Outcome"],
        "studies.report": ["report"],
        "studies.study": ["Study"],
    },
)

__all__ = [
    "Generation",
    "Interrupted",
    "Outcome",
    "Problem",
    "Result",
    "Run",
    "Settings",
    "Study",
    "evolve",
    "load",
    "report",
    "resume",
]
