"""The selection methods that look at each case's error. Tournaments are held while breeding.

A method takes a generation's errors by [individual, case], and returns the indices of `count`
parents. `key` is its only source of chance. The settings list these methods, so each imports what
is slow to load itself.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from push.plumbing.workers import Workers

Errors = NDArray[np.float64]
Chosen = NDArray[np.int64]
Method = Callable[[Errors, int, int, Workers], Chosen]

SELECTIONS: dict[str, Method] = {}


def selection(method: Method) -> Method:
    """Make the function's name, with hyphens, a choice for the setting `selection`."""
    SELECTIONS[method.__name__.replace("_", "-")] = method
    return method


@selection
def lexicase(errors: Errors, count: int, key: int, workers: Workers) -> Chosen:
    from pushgp.core.selection.lexicase import Lexicase

    return Lexicase.of(errors).select(count, key, workers)


@selection
def epsilon_lexicase(errors: Errors, count: int, key: int, workers: Workers) -> Chosen:
    from pushgp.core.selection.lexicase import Lexicase

    return Lexicase.of(errors, epsilon=True).select(count, key, workers)
