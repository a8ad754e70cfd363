"""Starting a command. This imports next to nothing, so that Ctrl-C is quiet from the first."""

import sys
from importlib import import_module

INTERRUPTED = 130


def launch(module: str) -> None:
    """Import a module, and call its `main`."""
    try:
        import_module(module).main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
