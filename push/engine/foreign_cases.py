"""This module lifts a user's instruction that deals in more than numbers, a case at a time.

The function is compiled if its values and its code allow that. Otherwise, and wherever the
compiled code overflows or raises, Python is called.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import types

from push.engine.columns import Handles, Lifted, on_integers
from push.engine.declaration import Instruction
from push.engine.foreign import BLANKS, RESULT_TYPES, WIDEN, checked_number, results_of
from push.engine.foreign_values import (
    NUMBER_TYPES,
    VIEWED,
    accepts,
    numba_type,
    reader,
    record_limiter,
    writer,
)
from push.engine.groups import keep
from push.engine.heap import first_word, mark, shared, words
from push.engine.layout import LENGTH, LIMITED, MOST_LIVE, POINTS, UNDEFINED, Machine
from push.engine.memory import Memory, memory_at
from push.engine.per_case import lift_each
from push.engine.scalars import ENCODERS, encode_estimated, encode_exact
from push.errors import InstructionError, PushError
from push.language.datatype_words import check_fields
from push.language.datatypes import DATATYPES
from push.language.opcodes import BOOLEAN, CODE, EXEC, INTEGER, VECTOR_STRING
from push.language.rng import fraction, mix, subkey
from push.language.values import check_value, pack, stack_of, unpack
from push.native import inline
from push.native.loops import unrolled
from push.native.sequences import allocating
from push.native.user_functions import callback, compile_checked

_CODE = (CODE, EXEC)

_keys = on_integers(INTEGER)(lambda key, case: mix(key, case))


def lift_cases(instruction: Instruction, taken: Sequence[int], given: Sequence[int]) -> Lifted:
    """Return a compiled `compute(m, handles)` for a user's instruction.

    The body gets a word for each operand, and then a key from which it makes its random draws.
    """
    results = list(given) or [BOOLEAN]  # Without a result, one is made up and then dropped.
    blank = tuple(BLANKS.get(stack, 0) for stack in results)
    kinds = types.Tuple([RESULT_TYPES.get(stack, types.int64) for stack in results])
    call = _PythonCall(instruction, taken, given, blank)
    slow = callback(call.run, types.Tuple([types.int64, kinds]), f"{instruction.name} {taken}")
    fast = _compiled(instruction, taken, given, blank)
    limit = unrolled((_limiter(stack),) for stack in results)

    @inline
    def in_python(m: Machine, operands: Any) -> Any:
        m.reason, values = slow((m.heap, *operands))
        m.fuel -= 1000
        return values

    def with_fallback(m: Machine, operands: Any) -> Any:
        top = m.top
        try:
            return fast(m, operands)
        except Exception:
            pass
        m.top = top
        return in_python(m, operands)

    apply = allocating(with_fallback) if fast else in_python
    body = inline(lambda m, *operands: limit(m, apply(m, operands)))
    # A piece of code travels as an integer, which is the place of its root.
    operands = [INTEGER if stack in _CODE else stack for stack in (*taken, INTEGER)]
    stacks = [INTEGER if stack in _CODE else stack for stack in results]
    raw = [True] * len(operands)
    each = lift_each(body, operands, stacks, raw, [*map(_encoder, results)], notes_lane=True)
    wrap = unrolled((_as_integer if stack in _CODE else _unchanged,) for stack in taken)
    unwrap = unrolled((_as_code if stack in _CODE else _unchanged,) for stack in results)
    has_code = any(stack in _CODE for stack in (*taken, *given))
    is_random = instruction.random
    has_results = bool(given)

    @inline
    def compute(m: Machine, handles: Handles) -> Handles:
        if has_code:  # Code is the same for all the cases of a group.
            keep(m, m.lanes & -m.lanes)
        key = 0 if has_results else words(m)[m.inputs]  # The case numbers make it run for each.
        if is_random:
            m.used_random = True
            key = _keys(m, shared(m, mix(m.seed, m.steps)), words(m)[m.inputs])
        found = each(m, (*wrap(m, handles), key))
        if m.reason == LIMITED + POINTS:
            mark(m, POINTS, -1)
        return unwrap(m, found)

    return compute


_unchanged = inline(lambda _, value: value)
_as_integer = inline(lambda m, root: shared(m, root))
_as_code = inline(lambda m, handle: first_word(m, handle))


def _is_record(stack: int) -> bool:
    return stack in DATATYPES and bool(DATATYPES[stack].fields)


def _limiter(stack: int) -> Any:
    return record_limiter(DATATYPES[stack]) if _is_record(stack) else _unchanged


def _encoder(stack: int) -> Any:
    if _is_record(stack):
        return _unchanged  # Its limiter has done the work.
    return encode_estimated if stack == INTEGER else ENCODERS.get(stack, encode_exact)


def _compiled(
    instruction: Instruction, taken: Sequence[int], given: Sequence[int], blank: Any
) -> Any:
    """Return a compiled `call(m, words)`, or None if the instruction needs Python."""
    is_opaque = (s in _CODE or (s in DATATYPES and not _is_record(s)) for s in (*taken, *given))
    if instruction.python or any(is_opaque) or any(instruction.draws.values()):
        return None
    # A view is quicker than a list, but few operations compile for it.
    for as_view in (True, False) if set(taken) & set(VIEWED) else (False,):
        kinds = instruction.arguments([numba_type(s, as_view) for s in taken], types.float64)
        functions = [instruction.function, *filter(None, [instruction.when])]
        checked = [compile_checked(function, kinds, quiet=as_view) for function in functions]
        if all(checked) and _suits(checked[0][1], given):  # type: ignore[index]
            fast = [each[0] for each in checked if each]
            return _call(instruction, fast, taken, given, as_view, blank)
    return None  # Python then converts the results, or says what is wrong with them.


def _suits(returned: Any, given: Sequence[int]) -> bool:
    if not given:
        return bool(returned == types.none)
    if len(given) == 1:
        return accepts(given[0], returned)
    is_tuple = isinstance(returned, types.BaseAnonymousTuple) and len(returned) == len(given)
    return is_tuple and all(map(accepts, given, returned))


def _call(
    instruction: Instruction,
    functions: Sequence[Any],
    taken: Sequence[int],
    given: Sequence[int],
    as_view: bool,
    blank: Any,
) -> Any:
    function: Any
    when: Any
    function, when = (*functions, allocating(lambda *arguments: True))[:2]
    readers = [(_operand(reader(stack, as_view)), index) for index, stack in enumerate(taken)]
    draws = iter(instruction.draws)
    calls = [row or (_draw, next(draws)) for row in instruction.arguments(readers, None)]
    read = unrolled(calls)
    write = unrolled((WIDEN[s] if s in NUMBER_TYPES else writer(s),) for s in given)
    results: Any
    if not given:
        results = allocating(lambda m, returned: blank)
    elif len(given) == 1:
        results = allocating(lambda m, returned: write(m, (returned,)))
    else:
        results = allocating(lambda m, returned: write(m, returned))

    @allocating
    def call(m: Machine, operands: Any) -> Any:
        arguments = read((m, operands), None)
        if not when(*arguments):
            m.reason = UNDEFINED
            return blank
        return results(m, function(*arguments))

    return call


def _operand(read: Any) -> Any:
    return allocating(lambda context, index: read(context[0], context[1][index]))


@inline
def _draw(context: Any, position: int) -> float:
    return fraction(mix(context[1][-1], position))


class _PythonCall:
    """This calls a user's function from Python, on values that it reads from the heap."""

    def __init__(
        self, instruction: Instruction, taken: Sequence[int], given: Sequence[int], blank: Any
    ) -> None:
        self._instruction = instruction
        self._taken = taken
        self._given = given
        self._blank = blank

    def run(self, heap: int, *operands: int) -> tuple[int, Any]:
        """Return the reason why the instruction does nothing, or 0, and its results."""
        memory = memory_at(heap)
        instruction = self._instruction
        arguments = self._arguments(memory, operands)
        try:
            if instruction.when and not instruction.when(*self._arguments(memory, operands)):
                return UNDEFINED, self._blank
            values = results_of(instruction.function(*arguments), self._given)
            roots = dict(zip(map(id, self._operands(arguments)), operands, strict=False))
            results = [
                self._code(memory, value, roots)
                if stack in _CODE
                else self._data(memory, value, stack)
                for value, stack in zip(values, self._given, strict=True)
            ]
        except _Refused as refusal:
            return LIMITED + refusal.args[0], self._blank
        except Exception as error:
            shown = self._operands(self._arguments(memory, operands))  # It may have changed them.
            place = f"at step {memory.m['steps']:,}, on case {memory.case_number()} of those run"
            raise InstructionError(instruction.name, tuple(shown), error, place) from error
        return 0, tuple(results) or self._blank

    def _arguments(self, memory: Memory, operands: Sequence[int]) -> list[Any]:
        values = [
            memory.read_code(word)
            if stack in _CODE
            else unpack(np.array([word]), stack, memory.words)[0]
            for word, stack in zip(operands, self._taken, strict=False)
        ]
        arguments = self._instruction.arguments(values, None)
        for position, is_generator in self._instruction.draws.items():
            key = subkey(operands[-1], position)
            draw: Callable[[int], Any] = np.random.default_rng if is_generator else fraction
            arguments[position] = draw(key % 2**64)
        return arguments

    def _operands(self, arguments: Sequence[Any]) -> list[Any]:
        return [value for at, value in enumerate(arguments) if at not in self._instruction.draws]

    def _code(self, memory: Memory, value: Any, roots: dict[int, int]) -> int:
        nodes = memory.code_nodes(value)
        if id(value) in roots and not isinstance(value, str):
            return roots[id(value)]
        if len(nodes) > memory.m["point_limit"]:
            raise _Refused(POINTS)
        memory.m["top"] += memory.m["top"] % 2
        return self._put(memory, nodes.view(np.int64)) // 2

    def _data(self, memory: Memory, value: Any, stack: int) -> Any:
        if stack in NUMBER_TYPES:
            return checked_number(value, stack)
        if stack in DATATYPES:
            if stack_of(value) != stack:
                raise PushError(
                    f"it returned {value!r:.60}, which is not a {DATATYPES[stack].name}"
                )
            check_fields(value, DATATYPES[stack], "its result", must_fit=False)
        else:
            check_value(value, "its result", stack)
            strings = value if stack == VECTOR_STRING else ()
            if stack in ENCODERS and max(map(len, [value, *strings])) > memory.m["length_limit"]:
                raise _Refused(LENGTH)
        word, items = pack([value], stack, int(memory.m["top"]))
        self._put(memory, items)
        return int(word[0])

    def _put(self, memory: Memory, items: Any) -> int:
        top = int(memory.m["top"])
        if len(items) > MOST_LIVE // len(self._given):
            raise _Refused(LENGTH)
        memory.words[top : top + len(items)] = items
        memory.m["top"] += len(items)
        return top


class _Refused(Exception):
    """A result would pass the limit that is this exception's argument."""
