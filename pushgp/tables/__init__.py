"""This package reads users' files and spreadsheets as a `Table` of typed columns."""

import lazy_loader

# The stub beside this file lists the public names. Each is imported on first use, so that `--help`
# need not wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
