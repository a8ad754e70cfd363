"""Starting a compiled random stream from a NumPy generator."""

import numpy as np

from push.errors import PushError

Rng = np.random.Generator


def key_from(rng: Rng) -> int:
    """Draw a key for compiled code, which derives a stream from it for each piece of work."""
    try:
        return int(np.random.default_rng(rng).random() * 2**53)
    except (TypeError, ValueError):
        raise PushError(f"rng must be a NumPy generator, not {rng!r:.60}") from None
