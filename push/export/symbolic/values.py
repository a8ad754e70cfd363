"""The items that stand on a stack in place of values that are not known."""

from collections.abc import Callable
from typing import Any, NoReturn, Protocol

from push.export.residual.terms import Term, Variable, constant

DEPENDS_ON_DATA = "it builds or chooses code that depends on its inputs"


class Fork(Exception):
    """An instruction made a test whose outcome depends on the inputs."""

    def __init__(self, test: Term) -> None:
        self.test = test


class GiveUp(Exception):
    """The program has no readable form. The message says why, as a clause about the program."""


class NeedsStepLimit(GiveUp):
    """The program reaches the step limit, at a place that is not known."""


class Unknowable(GiveUp):
    """An instruction needs something that no term can stand for.

    If it `will_succeed`, it is sure to give its results, and does no harm unless they are used.
    """

    def __init__(self, reason: str = DEPENDS_ON_DATA, will_succeed: bool = False) -> None:
        super().__init__(reason)
        self.will_succeed = will_succeed


class Context(Protocol):
    """The path that is running."""

    def compute(self, stack: str, operator: Any, *values: Any) -> Any: ...

    def decide(self, test: Term) -> bool: ...


class Running(Protocol):
    @property
    def path(self) -> Context: ...


def _binary(operator: str, stack: str = "") -> Callable[["Symbol", Any], Any]:
    def method(self: "Symbol", other: Any) -> Any:
        return self.running.path.compute(stack or self.term.stack, operator, self, other)

    return method


class Symbol:
    """A value that depends on the inputs. Operators on it write code, and testing it forks.

    An `optional` one is None when the stack is not that deep.
    """

    __slots__ = ("optional", "running", "term")

    def __init__(self, running: Running, term: Variable, optional: bool = False) -> None:
        self.running = running
        self.term = term
        self.optional = optional

    __add__ = _binary("+")
    __sub__ = _binary("-")
    __mod__ = _binary("%")
    __eq__ = _binary("==", "boolean")
    __lt__ = _binary("<", "boolean")
    __le__ = _binary("<=", "boolean")
    __gt__ = _binary(">", "boolean")
    __ge__ = _binary(">=", "boolean")

    def __radd__(self, other: Any) -> Any:
        return self.running.path.compute(self.term.stack, "+", other, self)

    def __hash__(self) -> int:
        raise Unknowable

    def __bool__(self) -> bool:
        return self.running.path.decide(self.term)


class Opaque:
    """Code or a name that is not known. It can be moved about, but not looked at."""

    def __init__(self, reason: str = DEPENDS_ON_DATA) -> None:
        self.reason = reason

    def _refuse(self, *_: Any) -> NoReturn:
        raise Unknowable(self.reason)

    __len__ = __iter__ = __getitem__ = __eq__ = __hash__ = __format__ = _refuse


LOST = object()  # At the bottom of a stack, it stands for any number of items that were not kept.
UNKNOWN = "unknown"  # This operator's value cannot be computed. Its argument says why.


def term_of(value: Any) -> Term:
    return value.term if isinstance(value, Symbol) else constant(value)


def is_optional(value: Any) -> bool:
    return value is None or (isinstance(value, Symbol) and value.optional)
