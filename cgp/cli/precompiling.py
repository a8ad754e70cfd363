"""Tiny runs that between them meet every kernel of Constrained GP, for `push compile`."""

from collections.abc import Iterator, Sequence
from typing import Any

import cgp
from cgp.trees.functions import NUMERIC, OF_MAGNITUDE
from cgp.trees.lifting import jobs_for_functions
from push.native.parallel import Job
from pushgp.cli.precompiling import TINY


def jobs(dialects: Sequence[str]) -> Iterator[Job]:
    """List each function of trees, and a run for each operator and each kind of adaptation."""
    for name in cgp.Settings.operator_table():
        yield Job(_evolve, ({"operators": {name: 1}},))
    for adapt in ("acgp", "ams"):
        yield Job(_evolve, ({"adapt": adapt},))
    yield Job(_evolve, ({"selection": "lexicase"},))
    yield from jobs_for_functions([*NUMERIC.values(), *OF_MAGNITUDE.values()], boolean=False)


def _evolve(settings: dict[str, Any]) -> None:
    cgp.evolve("3-multiplexer", **TINY | settings)
