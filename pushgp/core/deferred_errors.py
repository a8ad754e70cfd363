"""A table of errors by case that is filled in only if somebody reads it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from pushgp.core.user_functions import Errors


class DeferredErrors(NDArrayOperatorsMixin):
    """It stands in for a NumPy array, and behaves as one.

    A Boolean tree is scored on 64 cases in each machine word, so writing a float for every case
    takes many times as long as the scoring does. A loop that passes the errors straight from
    `score` to `tell` need not pay for that.
    """

    def __init__(self, shape: tuple[int, int], fill: Callable[[], Errors]) -> None:
        self.shape = shape
        self._fill = fill

    @property
    def untouched(self) -> bool:
        """Whether nobody has read the errors, so that nobody can have changed them."""
        return "array" not in vars(self)

    @cached_property
    def array(self) -> Errors:
        """The errors, as a real array."""
        return self._fill()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Errors:
        return np.array(self.array, dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(map(_real, options["out"]))
        return getattr(ufunc, method)(*map(_real, inputs), **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "array":
            raise AttributeError(name)
        return getattr(self.array, name)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Errors]:
        return iter(self.array)

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.array[index] = value

    def __repr__(self) -> str:
        return repr(self.array)


def _real(value: Any) -> Any:
    return value.array if isinstance(value, DeferredErrors) else value
