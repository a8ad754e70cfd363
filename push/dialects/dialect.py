"""What a dialect is: spellings for instructions and literals, and a style of printing."""

import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from push.dialects import vocabulary
from push.dialects.vocabulary import Word
from push.engine import pool
from push.engine.declaration import Instruction
from push.engine.layout import Machine
from push.language.display import FORMAL_DIALECT
from push.language.literals import read_number
from push.language.opcodes import (
    AFTER_DO,
    AFTER_MAP,
    BOOLEAN,
    FLOAT,
    INPUT,
    INTEGER,
    LITERAL,
    NAME,
    STACK_NAMES,
    TYPE,
)
from push.language.options import Options
from push.language.tree import Nodes

Atom = tuple[int, int]  # This is a node's opcode and its value.
TRUE, FALSE = (LITERAL + BOOLEAN, -1), (LITERAL + BOOLEAN, 0)

CLOJURE_LITERALS = '"', "\\", "["  # Strings, characters and vectors start with these.

INPUT_SPELLING = re.compile(r"in([1-9][0-9]{0,8})")
_CONTINUATIONS = {AFTER_DO: "<after-do>", AFTER_MAP: "<after-map>"}


def float_word(number: float) -> int:
    """Return a float's bits as an integer. Push has no negative zero."""
    return int(struct.unpack("q", struct.pack("d", number + 0.0))[0])


def word_float(word: int) -> float:
    """Return the float that has these bits."""
    return float(struct.unpack("d", struct.pack("q", word))[0])


def scalar_atom(value: float) -> Atom:
    """Return the atom for an integer, a float or a Boolean."""
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return (
        (LITERAL + INTEGER, value)
        if isinstance(value, int)
        else (LITERAL + FLOAT, float_word(value))
    )


def fold(symbol: str) -> str:
    """Put a symbol in lower case, such that it reads back when printed in either case."""
    return symbol.upper().casefold()


@dataclass(frozen=True, eq=False)
class Dialect:
    """One way to spell Push programs.

    Attributes:
        name: The name by which users choose it.
        stacks: The stacks that a state shows.
        literals: The atom for each symbol that is neither an instruction nor a name.
        words: The instructions, by their spellings in lower case.
        defaults: The options whose defaults differ from those of `Options`.
    """

    name: str
    stacks: tuple[int, ...]
    literals: Mapping[str, Atom]
    words: dict[str, Word] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)

    @property
    def formal(self) -> bool:
        """Whether code is printed in upper case, with spaces inside its parentheses."""
        return self.name == FORMAL_DIALECT

    def literals_in(self, nodes: Nodes) -> tuple[pool.Literal, ...]:
        """Find the strings and vectors that must stay alive for as long as these nodes do."""
        return pool.literals_in(nodes)

    def options(self, **given: Any) -> Options:
        """Make options from keywords as `Options.of` does, but with this dialect's defaults."""
        defaults = {key: value for key, value in self.defaults.items() if given.get(key) is None}
        return Options.of(**given | defaults)

    def prepare(self, m: Machine) -> None:
        """Set a machine up for this dialect."""
        m["clojush"] = m["spills"] = m["negligible_float"] = 0

    def add(
        self, spelling: str, variants: Mapping[int, Instruction], opcode: int | None = None
    ) -> None:
        """Add a spelling, with the instruction that it stands for on each of its types."""
        self.words[fold(spelling)] = vocabulary.add_word(fold(spelling), variants, opcode)

    def add_stack(self, stack: int) -> None:
        """Add the stack of a user's type."""
        object.__setattr__(self, "stacks", tuple(dict.fromkeys((*self.stacks, stack))))

    def cased(self, symbol: str) -> str:
        """Put a symbol in the case in which this dialect prints it."""
        return symbol.upper() if self.formal else symbol

    def read_atom(self, text: str, held: list[pool.Literal] | None = None) -> Atom:
        """Return an atom's opcode and value. A faulty atom is a ValueError.

        A string or vector stays in the pool for the life of the process, unless `held` is given.
        It is then added to that list, and stays only while something refers to it.
        """
        symbol = fold(text)
        if symbol in self.words:
            return self.words[symbol].opcode, 0
        if symbol in self.literals:
            return self.literals[symbol]
        if (number := read_number(symbol)) is not None:
            return scalar_atom(number)
        if text.startswith(CLOJURE_LITERALS):
            raise ValueError(f"unexpected character {text[0]!r}: {self.name} has no such literals")
        return self.read_input(symbol) or (LITERAL + NAME, vocabulary.name_number(symbol))

    def read_input(self, symbol: str) -> Atom | None:
        """Return the atom for a symbol such as `in1`, or None for any other."""
        match = INPUT_SPELLING.fullmatch(symbol)
        return (INPUT, int(match[1]) - 1) if match else None

    def input_opcodes(self) -> list[int]:
        """List the opcodes of the inputs. The value of such a node is its input's index."""
        return [INPUT]

    def atom_text(self, op: int, value: int) -> str:
        """Return the text of the atom that has this opcode and value."""
        if op == LITERAL + INTEGER:
            return str(value)
        if op == LITERAL + FLOAT:
            return repr(word_float(value))
        if op == LITERAL + BOOLEAN:
            return self.cased("true" if value else "false")
        if op == LITERAL + TYPE:
            return STACK_NAMES[value]
        if op == LITERAL + NAME:
            return self.cased(vocabulary.name_text(value))
        if op == INPUT:
            return self.cased(f"in{value + 1}")
        return _CONTINUATIONS.get(op) or self.cased(vocabulary.WORDS[op].spelling)
