"""This module finds how likely growth is to make a tree of each size, so that we can draw one.

The chances are far too small for floats, and adding their logarithms is slow. So each is kept as a
fraction and a power of two until the end.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgp.constraints.sets import MutationSets
from push.native import Pointer, compiled, inline, kernel, pointer
from push.native.primitives import as_float, as_word

ONE, REST = range(2)

_OF_ZERO = -(2**29)  # This is the exponent of 0, which is below that of any chance.
_NEGLIGIBLE = -200  # A term that is this many powers of two below the greatest changes no sum.
_SIZES_AT_ONCE = 64  # Ctrl-C is noticed between these.
_FRACTION_BITS = 52
_BIAS = 1023  # A float stores its exponent with this added.


class _Chances(NamedTuple):
    """This is a table whose entries are `fractions * 2**exponents`."""

    fractions: NDArray[np.float64]
    exponents: NDArray[np.int32]

    @classmethod
    def of(cls, table: NDArray[np.float64]) -> "_Chances":
        fractions, exponents = np.frexp(np.ascontiguousarray(table))
        return cls(fractions, np.where(fractions, exponents, _OF_ZERO))

    def logarithms(self) -> NDArray[np.float64]:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.fractions) + self.exponents * np.log(2))


class _Counting(NamedTuple):
    """Places with the same odds are of one *kind*. A *run* is a kind and its later siblings."""

    runs: NDArray[np.int64]  # [run]: its first kind, and the run that follows it or else -1
    arguments: NDArray[np.int64]  # [instance]: the run of its arguments, or -1 for a terminal
    chances: _Chances  # [kind, instance]
    below: _Chances  # [0, instance]: that its arguments have all the nodes but one
    one: _Chances  # [kind, nodes]
    rest: _Chances  # [run, -1 - nodes]: backwards, so that a convolution reads forwards


def count_trees(sets: MutationSets, odds: NDArray[np.float64], largest: int) -> NDArray[np.float64]:
    """Return the logarithms of chances, by [ONE or REST, place, nodes].

    ONE is the chance that a tree grown for the place has that many nodes. REST is the chance that
    the trees for the place and its later siblings have that many in all. `odds` is by place and
    instance.
    """
    if not largest:
        return np.full((2, len(odds), 1), -np.inf)
    kind_numbers: dict[bytes, int] = {}
    kinds = [kind_numbers.setdefault(row.tobytes(), len(kind_numbers)) for row in odds]
    distinct = odds[np.unique(kinds, return_index=True)[1]]
    firsts = set(sets.first_place.tolist())
    run_numbers: dict[tuple[int, int], int] = {}
    runs = np.full(len(odds) + 1, -1)
    for place in reversed(range(len(odds))):
        later = -1 if place + 1 in firsts else int(runs[place + 1])
        runs[place] = run_numbers.setdefault((kinds[place], later), len(run_numbers))
    counting = _Counting(
        runs=np.array([*run_numbers]),
        arguments=np.where(sets.arity, runs[sets.first_place], -1),
        chances=_Chances.of(distinct / distinct.sum(axis=1, keepdims=True).clip(1e-300)),
        below=_Chances.of(np.zeros((1, len(sets.arity)))),
        one=_Chances.of(np.zeros((len(distinct), largest + 1))),
        rest=_Chances.of(np.zeros((len(run_numbers), largest + 1))),
    )
    for size in range(1, largest + 1, _SIZES_AT_ONCE):
        _count(counting, size, min(size + _SIZES_AT_ONCE, largest + 1))
    return np.array([counting.one.logarithms()[kinds], counting.rest.logarithms()[runs[:-1], ::-1]])


@kernel
def _count(counting: _Counting, start: int, stop: int) -> None:
    """Fill in the chances for a range of sizes, given those for all smaller sizes."""
    runs, arguments, chances, below, one, rest = counting
    for size in range(start, stop):
        column = rest.fractions.shape[1] - 1 - size
        for instance, run in enumerate(arguments):
            if run >= 0:
                _put(below, 0, instance, _get(rest, run, column + 1))
            else:
                _put(below, 0, instance, (1.0, 0) if size == 1 else (0.0, _OF_ZERO))
        for kind in range(len(one.fractions)):
            _put(one, kind, size, _dot(_row(chances, kind, 0), _row(below, 0, 0), len(arguments)))
        for run in range(len(runs)):
            kind, later = runs[run]
            if later >= 0:
                _put(rest, run, column, _dot(_row(one, kind, 0), _row(rest, later, column), size))
            else:
                _put(rest, run, column, _get(one, kind, size))


@inline
def _get(table: _Chances, row: int, column: int) -> tuple[float, int]:
    return table.fractions[row, column], table.exponents[row, column]


@inline
def _put(table: _Chances, row: int, column: int, chance: tuple[float, int]) -> None:
    table.fractions[row, column], table.exponents[row, column] = chance


@inline
def _row(table: _Chances, row: int, start: int) -> tuple[Pointer, Pointer]:
    return pointer(table.fractions[row, start:]), pointer(table.exponents[row, start:])


@partial(compiled, fastmath=True)  # The sum vectorises only if it may be taken in any order.
def _dot(
    left: tuple[Pointer, Pointer], right: tuple[Pointer, Pointer], count: int
) -> tuple[float, int]:
    """Return the sum of the products of two rows of chances."""
    left_fractions, left_exponents = left
    right_fractions, right_exponents = right
    greatest = np.int32(_OF_ZERO)
    for at in range(count):
        greatest = max(greatest, np.int32(left_exponents[at] + right_exponents[at]))
    total = 0.0
    for at in range(count):
        exponent = max(left_exponents[at] + right_exponents[at] - greatest, _NEGLIGIBLE)
        total += left_fractions[at] * right_fractions[at] * _power_of_two(exponent)
    if not total:
        return 0.0, _OF_ZERO
    excess = (as_word(total) >> _FRACTION_BITS) - _BIAS
    return total * _power_of_two(-excess), int(greatest + excess)


@inline
def _power_of_two(exponent: int) -> float:
    return float(as_float((exponent + _BIAS) << _FRACTION_BITS))
