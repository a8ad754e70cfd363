"""The Push language: parse programs, run them on one case or many, and add instructions."""

import lazy_loader

# The stub beside this file lists the public names. Each is imported on first use, so that `--help`
# need not wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
