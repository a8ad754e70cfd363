"""The options of a run: how it starts, and its limits."""

import math
import numbers
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from push.errors import PushError, unknown, whole_number
from push.language.datatypes import datatype_of
from push.language.generators import entry_for
from push.language.literals import STRING, literal_text

# A string, a vector or a character may hold a blank or a comma.
_ENTRY = re.compile(rf'(?:{STRING}|\[(?:{STRING}|[^\]\["])*\]|\\\S|[^\s,])+')

LIMIT_RANGES = {
    "step_limit": (0, 2**62),
    "point_limit": (1, 1_000_000),
    "depth_limit": (0, 10_000_000),
    "length_limit": (0, 1_000_000),
}
ARITHMETICS = ("plain", "strict")
_WORK_PER_STEP = 10_000


@dataclass(frozen=True)
class Options:
    """How a run starts, and its limits. An impossible value is refused when they are made.

    `arithmetic` is the dialect's own if it is `None`. With "plain", numbers are ordinary 64-bit
    integers and floats: no small result becomes 0, nothing is rounded to 32 bits, and
    `number_limit` does not apply. "strict" is the same, except that a case which meets an overflow
    or an undefined operation gives no answer.
    """

    push_inputs: bool = True
    push_code: bool = True
    number_limit: float | None = None  # None: each type's 64-bit range
    step_limit: int = 100_000
    point_limit: int = 10_000
    depth_limit: int = 100_000
    length_limit: int = 5_000
    instructions: tuple[str, ...] | None = None  # those enabled; None: all that are built in
    arithmetic: str | None = None

    def __post_init__(self) -> None:
        for name, bounds in LIMIT_RANGES.items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), *bounds))
        for name in ("push_inputs", "push_code"):
            if getattr(self, name) not in (True, False):
                raise PushError(f"{name} must be true or false, not {getattr(self, name)!r}")
        limit = self.number_limit
        if limit is not None and (isinstance(limit, bool) or not _is_positive(limit)):
            raise PushError(f"number_limit must be a positive number, not {limit!r}")
        if self.arithmetic is not None and self.arithmetic not in ARITHMETICS:
            raise unknown("arithmetic", self.arithmetic, ARITHMETICS)
        if self.instructions is not None:
            object.__setattr__(self, "instructions", split_entries(self.instructions))

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Make options from keywords. `None` means the default, and an unknown name is refused."""
        if not given:
            return _DEFAULTS
        for name in given:
            if name not in OPTION_NAMES:
                raise unknown("option", name, OPTION_NAMES)
        return cls(**{name: value for name, value in given.items() if value is not None})

    @property
    def work_limit(self) -> int:
        """How many points or elements of large values a run may work through.

        A run that passes it is cut off, as at the step limit. Raising that limit raises this one.
        """
        return min(max(self.step_limit, Options.step_limit) * _WORK_PER_STEP, 2**62)

    @property
    def number_range(self) -> tuple[int, int, float]:
        """The lowest and highest integer, and the largest magnitude of a float."""
        limit = math.inf if self.number_limit is None or self.arithmetic else self.number_limit
        largest = float(limit) if limit < 2**1023 else math.inf
        return -int(min(limit, 2**63)), int(min(limit, 2**63 - 1)), largest


def split_entries(entries: str | Iterable[object]) -> tuple[str, ...]:
    """Read entries from text with blanks or commas between them, or from a list."""
    if isinstance(entries, str):
        return tuple(_ENTRY.findall(entries))
    if not isinstance(entries, Iterable):
        raise PushError(f"expected a list of instructions or their names as text, not {entries!r}")
    return tuple(map(_entry_text, entries))


def _entry_text(entry: Any) -> str:
    """Write an instruction as its spelling, a value as its literal, and a function as its name."""
    if hasattr(entry, "spelling"):
        return str(entry.spelling)
    if datatype_of(entry):
        return literal_text(entry)
    return entry_for(entry) if callable(entry) else str(entry)


def _is_positive(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not (value <= 0 or value != value)


OPTION_NAMES = tuple(field.name for field in fields(Options))
_DEFAULTS = Options()
