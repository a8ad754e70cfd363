"""Libraries that come only with an extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from push.errors import PushError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap an import, so that a missing library gives an error that says which extra has it."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'run pip install ".[{extra}]" in the project\'s folder'
        raise PushError(f"this needs {error.name}, from the {extra} extra: {advice}") from None
