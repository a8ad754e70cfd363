"""The commands of `cgp`. They import Numba only when run."""
