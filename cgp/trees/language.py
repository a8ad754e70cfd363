"""The labels that a problem's trees may carry."""

import json
import math
import numbers
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cgp.trees.functions import Function
from push.errors import PushError

CONSTANT = "const"  # the label of every ephemeral constant
MAX_LABELS = 10_000
_LARGEST_CONSTANT = 1e12
# Saved formulas and constraints files depend on this list, so a new built-in does not join it.
_RESERVED = {
    *"and or not if nand nor xor add sub mul div neg abs min max".split(),
    *("sqrt", "log", "exp", "sin", "cos", "less", "where", CONSTANT),
}
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_CATEGORY = re.compile(rf"(\w+|{_QUOTED}) == ({_QUOTED})")


@dataclass(frozen=True)
class Language:
    """Labels are numbered in this order: functions, inputs, then the ephemeral constant.

    A formula tells a call from an input, so here the two may share a name. In a problem they may
    not, as constraints could not tell them apart.
    """

    functions: tuple[Function, ...]
    inputs: tuple[str, ...]
    constants: tuple[float, float] | None = None  # their range; two ints give whole numbers
    boolean: bool = False

    def __post_init__(self) -> None:
        if len(self.labels) > MAX_LABELS:
            raise PushError(f"trees have at most {MAX_LABELS:,} labels, not {len(self.labels):,}")
        check_distinct(self.inputs)
        check_distinct(function.name for function in self.functions)
        if self.constants is not None and not _is_range(self.constants):
            raise PushError(
                f"constants must be (low, high), within ±{_LARGEST_CONSTANT:g}, "
                f"not {self.constants!r}"
            )

    @cached_property
    def labels(self) -> tuple[str, ...]:
        constant = [CONSTANT] if self.constants is not None else []
        return (*(function.name for function in self.functions), *self.inputs, *constant)

    @cached_property
    def arities(self) -> tuple[int, ...]:
        arities = tuple(function.arity for function in self.functions)
        return arities + (0,) * (len(self.labels) - len(arities))

    @property
    def constant(self) -> int:
        """The number of the constants' label, which follows the inputs."""
        return len(self.functions) + len(self.inputs)

    def constant_grid(self) -> tuple[int, int, float]:
        """A constant is a whole number in low..high over this scale, so it prints briefly."""
        low, high = self.constants or (0, 0)
        if isinstance(low, numbers.Integral) and isinstance(high, numbers.Integral):
            return int(low), int(high), 1.0
        width = max(high - low, abs(low) * 1e-11, 1e-100)
        scale = 10.0 ** max(0, 3 - math.floor(math.log10(width)))
        return round(low * scale), round(high * scale), scale


def check_distinct(labels: Iterable[str]) -> None:
    """Refuse labels of which two are the same."""
    if twice := [name for name, count in Counter(labels).items() if count > 1]:
        raise PushError(f"two labels are named {twice[0]!r}; rename the input or function")


def labels_for(names: Iterable[str]) -> list[str]:
    """Columns' names as a tree spells them. One that a function has gets an underscore."""
    labels = list(names)
    for at, name in enumerate(labels):
        if name in _RESERVED:
            while name in labels:
                name += "_"
            labels[at] = name
    return labels


def category_label(column: str, category: str) -> str:
    """Give the label of the input that is 1 where a text column holds that category, and otherwise
    0.
    """
    return f"{quoted(column)} == {json.dumps(category, ensure_ascii=not category.isprintable())}"


def category_of(label: str) -> tuple[str, str] | None:
    """Give the column and the category that `category_label` was given, if it made this label."""
    if found := _CATEGORY.fullmatch(label):
        column, category = map(unquoted, found.groups())
        if category_label(column, category) == label:
            return column, category
    return None


def _is_range(bounds: tuple[float, ...]) -> bool:
    numeric = np.shape(bounds) == (2,) and all(isinstance(bound, numbers.Real) for bound in bounds)
    return numeric and -_LARGEST_CONSTANT <= bounds[0] <= bounds[1] <= _LARGEST_CONSTANT


def quoted(name: str) -> str:
    """Give a name as formulas and constraints files spell it."""
    plain = name.isidentifier() and name.replace("_", "a").isalnum()
    return name if plain else json.dumps(name, ensure_ascii=not name.isprintable())


def unquoted(spelling: str) -> str:
    """Undo what `quoted` does."""
    try:
        return json.loads(spelling) if spelling.startswith('"') else str(spelling)
    except json.JSONDecodeError:
        return spelling[1:-1]
