"""This module turns a program and its options into the plain data that the plain machine runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from push.dialects import Dialect, dialect_named
from push.dialects.atoms import enabled_atoms
from push.dialects.dialect import word_float
from push.dialects.vocabulary import WORDS, name_text
from push.engine import pool
from push.engine.declaration import Instruction
from push.errors import PushError
from push.export.actions import action_of, form_of
from push.instructions import points, stack
from push.instructions.plain import code
from push.instructions.plain.forms import Form
from push.instructions.plain.machine import Action, Rules
from push.language import opcodes
from push.language.datatypes import DATATYPES
from push.language.opcodes import CONVERT, DEFERRED, FIRST_WORD, LITERAL, OUTPUT, STACK_NAMES
from push.language.options import Options
from push.language.program import Program, borrow_nodes

_TOO_LONG = "a literal past the length limit"
_UNSPELT = {
    opcodes.LIST: code.LIST,
    opcodes.INPUT: code.INPUT,
    opcodes.EMPTY_VECTOR: code.EMPTY_VECTOR,
    opcodes.AFTER_DO: code.AFTER_DO,
    opcodes.AFTER_MAP: code.AFTER_MAP,
}
_FIXED = "INTEGER_POP CODE_POP CODE_QUOTE CODE_RANGE EXEC_RANGE EXEC_WHILE CODE_WRAP CODE_CONS"
_FIXED_NAMES = {getattr(opcodes, name): name for name in _FIXED.split()}
_READERS: dict[int, Any] = {
    opcodes.INTEGER: int,
    opcodes.FLOAT: word_float,
    opcodes.BOOLEAN: bool,
    opcodes.TYPE: STACK_NAMES.__getitem__,
    opcodes.NAME: name_text,
    opcodes.CHAR: chr,
}


@dataclass(frozen=True)
class Task:
    """A program to export, in the terms of the plain machine."""

    code: code.Code
    rules: Rules
    declarations: dict[Action, tuple[Instruction, Form]]


def task_for(
    program: Program,
    inputs: Sequence[str],
    outputs: Sequence[str],
    options: Options,
    excused: Sequence[str],
) -> Task:
    """Translate a program, with every word that it has or can write into code."""
    dialect = dialect_named(program.dialect)
    settings: Any = {}
    dialect.prepare(settings)
    nodes = borrow_nodes([program]).tolist()
    table = _Table(dialect, options, opcodes.CLOJUSH_SPELLING * settings["clojush"])
    table.include([opcodes.LIST, *(op for op, _, _ in nodes)])
    # Any value can be written into code, and so be run.
    table.include(
        LITERAL + own for own in dialect.stacks if LITERAL + own in WORDS and own not in DATATYPES
    )
    lowest, highest, largest = options.number_range
    rules = Rules(
        tuple(inputs),
        tuple(outputs),
        bool(options.push_inputs),
        bool(options.push_code),
        options.step_limit,
        options.point_limit,
        options.depth_limit,
        options.length_limit,
        (lowest, highest),
        largest,
        0.0 if options.arithmetic else float(settings["negligible_float"]),
        bool(settings["spills"]),
        options.arithmetic == "strict",
        tuple(excused),
        table.spellings,
        table.atoms,
        table.words,
    )
    points = tuple(_point(op, size, value, options.length_limit) for op, size, value in nodes)
    return Task(points, rules, table.declarations)


def _refuse_users_types(ops: Iterable[int]) -> None:
    """Refuse the words that the plain machine would get wrong."""
    for word in (WORDS[op] for op in ops if op in WORDS and WORDS[op].foreign):
        if word.datatypes:
            problem = f"uses the type {word.datatypes[0].name}"
        elif word.random or word.stacks & {"code", "exec"} or not word.writes:
            problem = "draws random numbers, works on code, or has no result"
        else:
            continue
        if not word.variant(0)[0].entry:
            raise PushError(f"the program cannot be exported, since `{word.spelling}` {problem}")


class _Table:
    """This gathers the words that a run may meet."""

    def __init__(self, dialect: Dialect, options: Options, spelling_offset: int) -> None:
        self.dialect = dialect
        self.options = options
        self.spelling_offset = spelling_offset
        self.words: dict[str, dict[str, Action]] = {}
        self.declarations: dict[Action, tuple[Instruction, Form]] = {}
        self.spellings: dict[str, str] = {}
        self.atoms: tuple[Any, ...] = ()
        self._add(code.QUOTED, {opcodes.CODE: points.quoted})
        self._add(_TOO_LONG, {opcodes.CODE: stack.noop})

    def include(self, ops: Iterable[int]) -> None:
        for op in ops:
            if _word(op) not in self.words:
                _refuse_users_types([op])
                self._add(_word(op), WORDS[op].variants)

    def _add(self, word: str, variants: Any) -> None:
        plain, strict = self.options.arithmetic is not None, self.options.arithmetic == "strict"
        actions = self.words[word] = {}
        for own, instruction in variants.items():
            form = form_of(instruction, own, plain)
            action = actions[STACK_NAMES[own]] = action_of(instruction, own, plain, strict)
            self.declarations[action] = instruction, form
            for op in form.writes:
                written = op + self.spelling_offset * (op in _FIXED_NAMES)
                self.include([written])
                if op in _FIXED_NAMES:
                    self.spellings[_FIXED_NAMES[op]] = _word(written)
            self.include(self.dialect.words[spelling].opcode for spelling in form.spells)
            if opcodes.FIGURE_1_START in form.writes:
                self.spellings["FIGURE_1"] = " ".join(map(_word, form.writes))
            if form.draws_atoms and not self.atoms:
                rows = enabled_atoms(self.dialect.name, self.options.instructions).tolist()
                self.atoms = _atoms(tuple(rows), self.options.length_limit)
                self.include(op for op, *_ in rows)


@lru_cache(maxsize=8)
def _atoms(rows: tuple[Any, ...], length_limit: int) -> tuple[Any, ...]:
    atoms = []
    for op, low, high, chance in rows:
        word, value = _point(op, 1, low, length_limit)
        if low == high:
            low = high = value
        elif op == LITERAL + opcodes.FLOAT:
            low, high = word_float(low), word_float(high)
        atoms.append((word, low, high, chance))
    return tuple(atoms)


def _word(op: int) -> str:
    if LITERAL <= op < DEFERRED:
        return f"{STACK_NAMES[op - LITERAL]} literal"
    if CONVERT <= op < OUTPUT:
        return f"from {STACK_NAMES[op - CONVERT]}"
    if OUTPUT <= op < FIRST_WORD:
        return f"{STACK_NAMES[op - OUTPUT]} register"
    return _UNSPELT.get(op) or WORDS[op].spelling


def _point(op: int, size: int, value: int, length_limit: int) -> code.Point:
    own = op - LITERAL
    if own in opcodes.SEQUENCES:
        items = pool.value_of(value, own)
        strings = items if own == opcodes.VECTOR_STRING else ()
        return _TOO_LONG if max(map(len, [items, *strings])) > length_limit else _word(op), items
    if own in _READERS:
        return _word(op), _READERS[own](value)
    return _word(op), size if op == opcodes.LIST else value
