"""Selection methods that look only at each individual's total error."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from pushgp.core.user_functions import Errors

Method = TypeVar("Method", bound=Callable[..., Any])


def by_total(method: Method) -> Method:
    """Mark a selection method as one that needs no errors by case.

    A run then passes the totals as a table of one column, and saves the time of filling a wider
    one.
    """
    vars(method)["by_total"] = True
    return method


def totals_of(errors: Errors) -> Errors:
    """Give each individual's total error. NaN becomes infinity, so that it ranks worst."""
    errors = np.asarray(errors, float).reshape(len(errors), -1)
    return np.fmin(errors[:, 0] if errors.shape[1] == 1 else errors.sum(axis=1), np.inf)
