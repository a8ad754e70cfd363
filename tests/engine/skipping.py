"""A switch for the search for cycles, which otherwise starts only after a process has run long."""

from contextlib import contextmanager
from unittest.mock import patch

from push.runtime.runner import Runner


@contextmanager
def cycle_skipping(wanted):
    """Within the block, every run searches for cycles, or none does."""
    load = Runner.load
    loaded = set()

    def load_and_switch(runner, *arguments):
        load(runner, *arguments)
        loaded.add(runner)
        if wanted:
            runner.skip_cycles()
        else:
            runner.m["search"] = 0
            runner.m["unsearched"] = -(2**62)

    try:
        with patch.object(Runner, "load", load_and_switch):
            yield
    finally:
        for runner in loaded:
            runner.m["unsearched"] = 0
