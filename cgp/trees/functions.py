"""The functions that label internal nodes. Each is plain Python for one case."""

import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from push.errors import PushError, unknown
from push.language.options import split_entries
from push.plumbing.importing import import_name, reference_to

MAX_ARITY = 6
PROTECTION = 1e-9  # a divisor, or a logarithm's argument, this close to 0 counts as 0


@dataclass(frozen=True)
class Function:
    name: str
    arity: int
    body: Callable[..., Any]

    @property
    def reference(self) -> str:
        """What `as_functions` takes back: a built-in's name, or a user's `module:name`."""
        return self.name if self.body.__module__ == __name__ else reference_to(self.body)


def _function(body: Callable[..., Any]) -> Function:
    name = getattr(body, "__name__", "")
    if not inspect.isfunction(body) or not name.isidentifier():
        raise PushError(f"a function of trees must be written with `def`, and {body!r} is not")
    parameters = inspect.signature(body).parameters.values()
    plain = all(p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters)
    if not plain or not 1 <= len(parameters) <= MAX_ARITY:
        raise PushError(f"function {name} must take 1 to {MAX_ARITY} positional arguments")
    return Function(name.removesuffix("_"), len(parameters), body)


BOOLEAN: dict[str, Function] = {}
NUMERIC: dict[str, Function] = {}


def _built_in(body: Callable[..., Any]) -> Callable[..., Any]:
    """The type that it returns says which kind it is."""
    function = _function(body)
    (BOOLEAN if body.__annotations__["return"] is bool else NUMERIC)[function.name] = function
    return body


@_built_in
def and_(a: bool, b: bool) -> bool:
    return a and b


@_built_in
def or_(a: bool, b: bool) -> bool:
    return a or b


@_built_in
def not_(a: bool) -> bool:
    return not a


@_built_in
def if_(condition: bool, then: bool, otherwise: bool) -> bool:
    return then if condition else otherwise


@_built_in
def nand(a: bool, b: bool) -> bool:
    return not (a and b)


@_built_in
def nor(a: bool, b: bool) -> bool:
    return not (a or b)


@_built_in
def xor(a: bool, b: bool) -> bool:
    return a != b


@_built_in
def add(a: float, b: float) -> float:
    return a + b


@_built_in
def sub(a: float, b: float) -> float:
    return a - b


@_built_in
def mul(a: float, b: float) -> float:
    return a * b


@_built_in
def div(a: float, b: float) -> float:
    return 1.0 if abs(b) <= PROTECTION else a / b


@_built_in
def neg(a: float) -> float:
    return -a


@_built_in
def abs_(a: float) -> float:
    return abs(a)


@_built_in
def min_(a: float, b: float) -> float:
    return b if b < a else a


@_built_in
def max_(a: float, b: float) -> float:
    return b if b > a else a


@_built_in
def sqrt(a: float) -> float:
    return math.sqrt(abs(a))


@_built_in
def log(a: float) -> float:
    return 0.0 if abs(a) <= PROTECTION else math.log(abs(a))


@_built_in
def exp(a: float) -> float:
    return math.exp(100.0 if a > 100 else a)


@_built_in
def sin(a: float) -> float:
    return math.sin(a)


@_built_in
def cos(a: float) -> float:
    return math.cos(a)


@_built_in
def less(a: float, b: float) -> float:
    return 1.0 if a < b else 0.0


@_built_in
def where(condition: float, then: float, otherwise: float) -> float:
    return then if condition > 0 else otherwise


SYMBOLS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}

Functions = str | Iterable[str | Function | Callable[..., Any]]


def as_functions(given: Functions, boolean: bool) -> tuple[Function, ...]:
    """Functions from built-in names, `module:name` references and Python functions."""
    known = BOOLEAN if boolean else NUMERIC

    def one(entry: Any) -> Function:
        if not isinstance(entry, str):
            return entry if isinstance(entry, Function) else _function(entry)
        if ":" in entry:
            return _function(import_name(entry))
        if (name := SYMBOLS.get(entry, entry.lower())) not in known:
            raise unknown("Boolean function" if boolean else "numeric function", entry, known)
        return known[name]

    if not isinstance(given, Iterable):
        raise PushError(f"functions must be a list, or names as text, not {given!r}")
    return tuple(map(one, split_entries(given) if isinstance(given, str) else given))
