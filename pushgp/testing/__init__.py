"""Testing genetic operators: is one size fair, and does each child keep to a bound?"""

import lazy_loader

# The stub beside this file lists the public names. Each is imported on first use, so that `--help`
# need not wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

MAX_CALLS = 2_560_000  # by default, a check that is still undecided gives up here
