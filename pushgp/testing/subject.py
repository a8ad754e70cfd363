"""An operator under test: a black box whose every call is checked."""

import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from push.dialects.parsing import parse
from push.errors import PushError
from push.language.program import Program
from pushgp.core.keys import Rng
from pushgp.trees.representation import count_parents

Operator = Callable[..., Any]

_brief = reprlib.Repr()
_brief.maxother = _brief.maxstring = 300


class Subject:
    """A function of `(parent, rng)` or of `(receiver, donor, rng)`."""

    def __init__(self, operator: Operator) -> None:
        if not callable(operator):
            raise PushError(f"an operator is a function, not {_brief.repr(operator)}")
        inner = getattr(operator, "func", operator)  # a partial has no name of its own
        self.name: str = getattr(inner, "__name__", type(inner).__name__)
        try:
            self._operator, self.arity = operator, count_parents(operator)
        except ValueError:
            raise PushError(f"operator {self.name} has no signature; wrap it in a def") from None

    def child(self, parents: Sequence[Any], rng: Rng) -> Any:
        """Give the operator's child, which is of its parent's kind.

        Text counts as a Push program.
        """
        first, before = parents[0], [*map(_contents, parents)]
        try:
            child = self._operator(*parents, rng)
        except Exception as error:
            raise self._fault(f"raised {type(error).__name__}: {error}", parents) from error
        if before != [*map(_contents, parents)]:
            raise self._fault("changed a parent, when it must work on a copy", parents)
        if isinstance(child, Program) and child.nodes["size"][:1].tolist() != [child.size]:
            raise self._fault("returned a program whose root has the wrong size", parents)
        if isinstance(child, type(first)):
            return child
        if isinstance(child, str) and isinstance(first, Program):
            try:
                return parse(child, first.dialect)
            except PushError as error:
                raise self._fault(f"returned text that is no program: {error}", parents) from error
        wanted = "program" if isinstance(first, Program) else type(first).__name__
        raise self._fault(f"returned {_brief.repr(child)}, not one {wanted}", parents)

    def _fault(self, what: str, parents: Sequence[Any]) -> PushError:
        shown = " and ".join(map(_brief.repr, parents))
        return PushError(f"operator {self.name} {what}; it was given {shown}")


def size_of(individual: Any) -> int:
    """Give a program's or tree's points, or a genome's length."""
    return individual.size if hasattr(individual, "size") else len(individual)


def _contents(parent: Any) -> Any:
    """Give a snapshot that differs once the parent has changed."""
    if isinstance(parent, Program):
        return parent.packed.tobytes()
    contents = getattr(parent, "nodes", parent)
    if isinstance(contents, np.ndarray):
        return contents.tobytes()
    return tuple(contents)
