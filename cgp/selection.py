"""Choosing parents: PushGP's tournament, or one of Koza's roulette wheels."""

import numpy as np
from numpy.typing import NDArray

from cgp.operators.tables import spin
from cgp.settings import Settings
from push.language.rng import Stream
from push.native import inline, pointer
from pushgp.core.selection.tournaments import tournament

_FAVOURED_PICKS = 0.8  # over-selection's share of picks for the top group


def wheel_for(settings: Settings, errors: NDArray[np.float64]) -> NDArray[np.float64]:
    """Running totals of the chance to be picked, by Koza's adjusted fitness. Empty for none."""
    if settings.selection == "tournament":
        return np.empty(0)
    chances = 1 / (1 + errors.clip(max=1e100))
    if settings.selection == "over-selection":
        order = np.argsort(errors, kind="stable")
        share = min(0.32, 320 / len(errors))  # of all the fitness, held by the top group
        count = 1 + np.searchsorted(chances[order].cumsum(), share * chances.sum())
        for group, picks in (order[:count], _FAVOURED_PICKS), (order[count:], 1 - _FAVOURED_PICKS):
            chances[group] = picks * chances[group] / chances[group].sum()
    return chances.cumsum()


@inline
def select(
    stream: Stream, errors: NDArray[np.float64], wheel: NDArray[np.float64], tournament_size: int
) -> int:
    if not len(wheel):
        return tournament(stream, pointer(errors), len(errors), tournament_size)
    return spin(stream, pointer(wheel), len(wheel))
