"""What a GP system must offer to be run, stored, resumed and reported on."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from push.errors import PushError
from pushgp.stored_names import find_stored

PUSHGP = "pushgp/run"


class System(Protocol):
    """One run, made by `System(problem, **settings)`, which refuses bad settings."""

    @property
    def problem(self) -> Any:
        """It has a `name`."""

    @property
    def settings(self) -> Any:
        """A `Configuration` that has `seed`, `population`, `generations` and `workers`."""

    @property
    def history(self) -> Sequence[Any]:
        """A dataclass of JSON values for each generation so far."""

    def __iter__(self) -> Iterator[Any]:
        """Add generations to the history until the run is over, and yield each."""

    def result(self) -> Any:
        """The outcome so far. Its `summary()` is the line that `--json` prints.

        Its `files()` gives the text of each file to save, such as `best.push`. It may also have
        `extras`, which is JSON that a study keeps.
        """

    def state(self) -> dict[str, Any]:
        """All that `restore` needs between generations: JSON values and NumPy arrays."""

    def restore(self, state: dict[str, Any]) -> None: ...


def import_system(reference: str) -> Any:
    if not hasattr(found := find_stored(reference), "restore"):
        raise PushError(f"{reference!r} is not a GP system")
    return found
