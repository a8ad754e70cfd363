"""This module gives a user's type a stack, and that stack its instructions."""

import re
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar, get_type_hints, overload

from push.dialects import dialect_named, vocabulary
from push.engine import pool
from push.engine.declaration import Instruction, Kind
from push.errors import PushError
from push.instructions import points, printing, sequences
from push.instructions.datatypes import declared_literal
from push.language.datatype_text import CONTAINERS, same_value
from push.language.datatypes import DATATYPES, STACK_OF_CLASS, Datatype, datatype_named
from push.language.opcodes import (
    BOOLEAN,
    DECLARED,
    DEFERRED,
    FLOAT,
    INTEGER,
    LITERAL,
    OUTPUT,
    STACK_NAMES,
    STACKS,
    STRING,
)
from push.plumbing.importing import reference_to

Class = TypeVar("Class", bound=type)

_OPERATIONS = (
    *("pop", "dup", "dup_times", "dup_items", "swap", "rot", "flush"),
    *("stackdepth", "yank", "yankdup", "deepdup", "shove", "empty"),
)
_FIELD_STACKS = {int: INTEGER, float: FLOAT, bool: BOOLEAN}
_OUR_CLASSES = (object, int, float, bool, str, list, tuple, type(None))
_RESERVED = (*CONTAINERS, "printed", "print", "output", "inputs", "bound")


@overload
def datatype(
    kind: Class,
    /,
    *,
    name: str | None = None,
    write: Callable[[Any], str] | None = None,
    read: Callable[[str], Any] | None = None,
) -> Class: ...
@overload
def datatype(
    *,
    name: str | None = None,
    write: Callable[[Any], str] | None = None,
    read: Callable[[str], Any] | None = None,
) -> Callable[[Class], Class]: ...
def datatype(
    kind: Any = None,
    /,
    *,
    name: str | None = None,
    write: Callable[[Any], str] | None = None,
    read: Callable[[str], Any] | None = None,
) -> Any:
    """Give a class a stack in the clojush dialect, with `point_dup`, `point_eq` and the rest.

    A `NamedTuple` of numbers and Booleans runs compiled. Instructions on any other class are called
    in Python. Declaring a name again replaces its type.

    Args:
        kind: The class, which is returned unchanged.
        name: The stack's name. By default `UnitVector` gives `unit_vector`.
        write: A function that turns a value into text, for literals and saved files. It is needed
            only for values that hold more than numbers, text, lists, dicts and NumPy arrays.
        read: The function that turns that text back into the value.

    Raises:
        PushError: The name is taken, or the class is one that Push already has.
    """
    module = sys._getframe(1).f_globals.get("__name__", "__main__")
    if kind is None:
        return lambda kind: _declare(kind, name, write, read, module)
    return _declare(kind, name, write, read, module)


def _declare(kind: Any, name: str | None, write: Any, read: Any, module: str) -> Any:
    if not isinstance(kind, type):
        raise PushError(f"a type is a class, not {kind!r:.60}; its stack's name is name=")
    if kind in _OUR_CLASSES or kind.__module__.startswith("push."):
        raise PushError(f"`{kind.__name__}` cannot be declared; wrap it in a class of your own")
    if (write, read) != (None, None) and not (callable(write) and callable(read)):
        raise PushError(f"type `{kind.__name__}`: give both `write` and `read` as functions")
    if name is None:
        name = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", kind.__name__).lower()
    stack = _stack_for(kind, name)
    place: Any = SimpleNamespace(__module__=module, __qualname__=kind.__qualname__)
    declared = Datatype(name, stack, kind, reference_to(place), _fields(kind), write, read)
    STACK_NAMES[stack] = name
    DATATYPES[stack] = declared
    STACK_OF_CLASS[kind] = stack
    _add_words(declared)
    return kind


def _stack_for(kind: type, name: str) -> int:
    """Return the stack that the name has already, or a free one."""
    if not isinstance(name, str) or not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise PushError(
            f"{name!r} cannot name a stack; give name= with small letters, digits and underscores"
        )
    earlier = datatype_named(name)
    if kind in STACK_OF_CLASS and not (earlier and earlier.stack == STACK_OF_CLASS[kind]):
        raise PushError(f"`{kind.__name__}` has the stack {STACK_NAMES[STACK_OF_CLASS[kind]]}")
    if earlier:
        return earlier.stack
    words = dialect_named("clojush").words
    is_spelt = any(f"{name}_{operation}" in words for operation in (*_OPERATIONS, "eq"))
    if name in STACK_NAMES or name in _RESERVED or is_spelt:
        raise PushError(f"`{name}` already has a meaning in Push; give another with name=")
    if DECLARED + len(DATATYPES) == STACKS:
        raise PushError(f"cannot declare `{name}`: the limit is {STACKS - DECLARED} types")
    return DECLARED + len(DATATYPES)


def _fields(kind: Any) -> tuple[int, ...]:
    """Return the stacks of a record's fields, or none if the class is not a record of numbers."""
    if not (issubclass(kind, tuple) and hasattr(kind, "_fields")):
        return ()
    try:
        hints = get_type_hints(kind)
    except NameError:  # It names a class that is not yet defined, and so is not a number.
        return ()
    kinds = [hints.get(field) for field in kind._fields]
    if not all(isinstance(each, type) and each in _FIELD_STACKS for each in kinds):
        return ()
    return tuple(_FIELD_STACKS[each] for each in kinds)  # type: ignore[index]


def _add_words(declared: Datatype) -> None:
    dialect = dialect_named("clojush")
    name, stack = declared.name, declared.stack
    usual = {each: dialect.words[f"string_{each}"].variants[STRING] for each in _OPERATIONS}
    usual["eq"] = sequences.equal if declared.fields else _equality(declared)
    for operation, instruction in usual.items():
        earlier = dialect.words.get(f"{name}_{operation}")
        dialect.add(
            f"{name}_{operation}", {stack: instruction}, earlier.opcode if earlier else None
        )
    vocabulary.add_word("a literal", {stack: declared_literal}, LITERAL + stack)
    vocabulary.add_word("a literal", {stack: points.deferred}, DEFERRED + stack)
    vocabulary.add_word("an output", {stack: printing.write_register}, OUTPUT + stack)
    vocabulary.set_spelling(LITERAL + stack, pool.intern(name, STRING))
    vocabulary.set_spelling(OUTPUT + stack, pool.intern(f"output_{name}", STRING))
    dialect.add_stack(stack)


def _equality(declared: Datatype) -> Instruction:
    def equal(a: Any, b: Any) -> bool:
        """Tell whether the top two items are equal."""
        return same_value(a, b)

    operands = dict.fromkeys("ab", Kind(declared.stack, True))
    return Instruction(
        equal,
        operands,
        (Kind(BOOLEAN, True),),
        steers=False,
        takes_stack=False,
        takes_heap=False,
        foreign=True,
        python=True,
        spelling=f"{declared.name}_eq",
    )
