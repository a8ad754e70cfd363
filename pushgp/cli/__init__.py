"""The commands of `pushgp`, and the parts that `cgp` shares. They import Numba only when run."""
