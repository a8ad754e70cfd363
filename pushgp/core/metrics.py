"""The built-in metrics. A metric is a function from a population to a number.

To add one, write it here and list it in `METRICS`.
"""

import numbers
from collections.abc import Callable, Mapping

import numpy as np

from push.errors import PushError
from pushgp.core.duplicates import first_equal_rows
from pushgp.core.population import Population
from pushgp.core.user_functions import call, name_of

Metric = Callable[[Population], float]


def error_diversity(population: Population) -> float:
    """Give the number of distinct rows of errors, as a share of the population."""
    return len(np.unique(first_equal_rows(population.errors))) / len(population)


def program_diversity(population: Population) -> float:
    """Give the number of distinct programs, as a share of the population."""
    firsts = population.representation.first_equals(population.program_batch)
    return len(np.unique(firsts)) / len(population)


def median_error(population: Population) -> float:
    """Give the median of the individuals' total errors, on the cases that the generation met."""
    return float(np.median(population.total_errors))


METRICS: dict[str, Metric] = {
    "error-diversity": error_diversity,
    "program-diversity": program_diversity,
    "median-error": median_error,
}


def measure(metrics: Mapping[str, str | Metric], population: Population) -> dict[str, float]:
    """Give each metric's value for a population, by the metric's name."""
    values = {}
    for name, metric in metrics.items():
        value = call("metric", METRICS[metric] if isinstance(metric, str) else metric, population)
        if not isinstance(value, numbers.Real | np.bool_):
            raise PushError(f"metric {name_of(metric)} gave {value!r:.60}; it must give a number")
        values[name] = float(value)
    return values
