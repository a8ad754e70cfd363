"""The built-in selection methods.

A method is a function of `(errors, count, rng)`. It takes a generation's errors by
[individual, case], and gives the indices of `count` parents. A keyword-only parameter that has the
name of a setting is given that setting's value. To add a method, write it in a file here and list
it in `SELECTIONS`.
"""

from collections.abc import Callable

from pushgp.core.selection.lexicase_selection import epsilon_lexicase, lexicase
from pushgp.core.selection.roulette_selection import over_selection, proportionate
from pushgp.core.selection.totals import by_total
from pushgp.core.selection.tournament_selection import tournament
from pushgp.core.user_functions import Indices

__all__ = [
    "by_total",
    "epsilon_lexicase",
    "lexicase",
    "over_selection",
    "proportionate",
    "tournament",
]

Selection = Callable[..., Indices]

SELECTIONS: dict[str, Selection] = {
    "tournament": tournament,
    "lexicase": lexicase,
    "epsilon-lexicase": epsilon_lexicase,
    "proportionate": proportionate,
    "over-selection": over_selection,
}
