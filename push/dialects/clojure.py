"""Reading and writing atoms as Clojure does: case matters, and there are no names."""

import math
import re
from dataclasses import dataclass, field

from push.dialects import vocabulary
from push.dialects.dialect import Atom, Dialect, scalar_atom
from push.engine import pool
from push.engine.layout import Machine
from push.errors import unknown
from push.language.char import Char
from push.language.literals import literal_text, read_literal
from push.language.opcodes import (
    CHAR,
    DATA,
    DEFERRED,
    FIRST_WORD,
    INPUT,
    LITERAL,
    OUTPUT,
    SEQUENCES,
    STACK_NAMES,
    STRING,
    TYPE_BITS,
    has_items,
    output_stack,
    register,
)
from push.language.outputs import output_name, register_named
from push.language.values import stack_of

_LEFT_OUT = {
    "zippers": r"zip_\S+|(code|exec)_fromzip[a-z]+|print_zip|return_(fromzip|zip_pop)"
    r"|(return_)?tag_zip_\d+",
    "genomes": r"(genome|gtm|autoconstructive)_\S+|\w+_autoconstructing|(transcribe_if|plushy)_\S+"
    r"|return_(fromgenome|genome_pop)|(return_)?tag_genome_\d+",
}
# An instruction that has a tag is listed once, with the tag 0, and its node's value is the tag.
_TAGGED = re.compile(r"((?:un|return_)?tag[a-z_]*_)(-?[0-9]+)")
_TAG = re.compile(r"0|[1-9][0-9]{0,14}")
_RENAMED = {"string_contains": "string_includes"}  # Older published programs have these.
_PROPELLER_KEYWORD = re.compile(
    rf":(in[0-9]+|output-(one|two)|({'|'.join(STACK_NAMES)}|print|output)_\S+)"
)


def is_propeller(symbol: str) -> bool:
    """Tell whether the symbol is written as Propeller's inputs and instructions are."""
    return bool(_PROPELLER_KEYWORD.fullmatch(symbol))


def has_tag(word: vocabulary.Word | None) -> bool:
    """Tell whether the word stands for an instruction with any tag, as `tagged_0` does."""
    return word is not None and word.spelling.endswith("_0") and not word.foreign


def listed_spelling(symbol: str) -> str:
    """Return the symbol with the tag 0 in place of any other, as a dialect's words have it."""
    return f"{match[1]}0" if (match := _TAGGED.fullmatch(symbol)) else symbol


def left_out(symbol: str) -> str | None:
    """Return the symbol's family, if it is a Clojush instruction that is not supported."""
    return next((name for name, words in _LEFT_OUT.items() if re.fullmatch(words, symbol)), None)


@dataclass(frozen=True, eq=False)
class ClojureDialect(Dialect):
    """A dialect that also has characters, strings, vectors and output registers.

    Attributes:
        negligible_float: A float result that is no larger than this becomes 0.
        spills: Whether an instruction still pops its operands when its result does not fit.
    """

    negligible_float: float = math.nextafter(1e-10, 0)
    spills: bool = False
    _spelt: set[int] = field(default_factory=set)  # Compiled code can print these opcodes.

    def read_atom(self, text: str, held: list[pool.Literal] | None = None) -> Atom:
        if text in self.words:
            return self.words[text].opcode, 0
        if _RENAMED.get(text) in self.words:
            return self.words[_RENAMED[text]].opcode, 0
        if text in self.literals:
            return self.literals[text]
        if (tagged := _TAGGED.fullmatch(text)) and has_tag(self.words.get(f"{tagged[1]}0")):
            if not _TAG.fullmatch(tagged[2]):
                rule = "a tag has at most 15 digits, with no sign and no leading zero"
                raise ValueError(f"`{text:.60}` is not valid: {rule}")
            return self.words[f"{tagged[1]}0"].opcode, int(tagged[2])
        if output := register_named(text):
            return OUTPUT + output_stack(output), output >> TYPE_BITS
        if (value := read_literal(text)) is not None:
            stack = stack_of(value)
            if stack is not None and has_items(stack):
                if stack in SEQUENCES and value == []:
                    return self.literals["[]"]
                if held is None:
                    return LITERAL + stack, pool.intern(value, stack)
                held.append(literal := pool.literal_for(value, stack))
                return LITERAL + stack, literal.word
            return (LITERAL + CHAR, ord(value)) if stack == CHAR else scalar_atom(value)
        if atom := self.read_input(text):
            return atom
        raise ValueError(self.unknown_symbol(text))

    def unknown_symbol(self, text: str) -> str:
        """Say what is wrong with a symbol that means nothing in this dialect."""
        if is_propeller(text):
            return f"`{text:.60}` is a keyword, which needs the propeller dialect, not clojush"
        if family := left_out(text):
            return f"`{text:.60}` is not supported: Clojush's {family} are left out"
        return str(unknown("clojush instruction", text[:60], self.words))

    def atom_text(self, op: int, value: int) -> str:
        if op < DEFERRED and has_items(op - LITERAL):
            return literal_text(pool.value_of(value, op - LITERAL))
        if op == LITERAL + CHAR:
            return literal_text(Char(chr(value)))
        if OUTPUT <= op < FIRST_WORD:
            return output_name(register(op - OUTPUT, value))
        if op < LITERAL and op != INPUT:
            return next(text for text, atom in self.literals.items() if atom[0] == op)
        if has_tag(vocabulary.WORDS.get(op)):
            return f"{vocabulary.WORDS[op].spelling[:-1]}{value}"
        return super().atom_text(op, value)

    def prepare(self, m: Machine) -> None:
        m["clojush"] = 1
        m["spills"] = self.spills
        m["negligible_float"] = self.negligible_float
        m["pool"] = pool.address()
        if len(self._spelt) < len(self.words):
            words = {word.opcode: spelling for spelling, word in self.words.items()}
            words |= {op: s[:-1] for op, s in words.items() if has_tag(self.words[s])}
            others = {op: text for text, (op, _) in self.literals.items()} | {INPUT: "in"}
            others |= {OUTPUT + stack: f"output_{STACK_NAMES[stack]}" for stack in DATA}
            for op, spelling in (words | others).items():
                vocabulary.set_spelling(op, pool.intern(spelling, STRING))
            self._spelt.update(words)
